benchmark: dlrmv4
rounds: 6.1.0..
runs: 10
progress: samples_count

rules:
  - {key: eval_accuracy, count: at-least-once, has: metadata.samples_count, min: 0, max: 1, target: {min: 0.75}}
  - {key: global_batch_size, count: once, multiple_of: 1, above: 0}
  - {key: train_samples, count: once, equals: 2290835423}
  - {key: eval_samples, count: once, equals: 2058204}
  - count: once
    key: [opt_name, opt_sparse_name, opt_base_learning_rate, opt_sparse_base_learning_rate, opt_adam_beta_1,
          opt_adam_beta_2, opt_adam_epsilon, opt_weight_decay, opt_gradient_clip_norm, opt_learning_rate_warmup_steps,
          opt_learning_rate_warmup_start_lr, max_sequence_length, eval_every_data_pct]
  - key: opt_base_learning_rate
    min: &slowest {formula: 0.5e-6 * global_batch_size / 8192 * (1 - 1e-9)}
    max: &fastest {formula: 1.5e-6 * global_batch_size / 8192 * (1 + 1e-9)}

closed:
  - {key: opt_name, equals: Adam}
  - {key: opt_sparse_name, equals: RowWiseAdagrad}
  - {key: opt_sparse_base_learning_rate, equals: {formula: opt_base_learning_rate}}
  - {key: opt_adam_beta_1, equals: 0.95}
  - {key: opt_adam_beta_2, equals: 0.999}
  - {key: opt_adam_epsilon, equals: 1e-8}
  - {key: [opt_weight_decay, opt_learning_rate_warmup_start_lr], equals: 0}
  - {key: opt_gradient_clip_norm, equals: 1}
  - {key: opt_learning_rate_warmup_steps, equals: 24000}
  - {key: max_sequence_length, equals: 4096}
  - {key: eval_every_data_pct, equals: 0.001}
  # Evaluations lie on a grid of a thousandth of the data, and begin at a point that grows with the batch.
  - key: eval_accuracy
    if_has: metadata.samples_count
    of: metadata.samples_count
    multiple_of: &interval {formula: ceil(0.001 * 2290835423 / global_batch_size) * global_batch_size}
    within: 0
  - key: eval_accuracy
    first_only: true
    if_has: metadata.samples_count
    of: metadata.samples_count
    truncated: true
    equals: &first
      formula: ceil(floor((4480 * global_batch_size + 135331840) / 3)
                    / (ceil(0.001 * 2290835423 / global_batch_size) * global_batch_size))
               * ceil(0.001 * 2290835423 / global_batch_size) * global_batch_size
  - {key: eval_accuracy, advice: eval-schedule, schedule: {of: metadata.samples_count, every: *interval, first: *first}}

open:
  - {key: gradient_accumulation_steps, count: once}
  - {key: [gradient_accumulation_steps, max_sequence_length], multiple_of: 1, above: 0}
  - {key: opt_sparse_base_learning_rate, min: *slowest, max: *fastest}
