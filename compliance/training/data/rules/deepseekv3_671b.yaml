benchmark: deepseekv3_671b
rounds: 6.0.0..
runs: 3
progress: samples_count

rules:
  - {key: eval_accuracy, count: at-least-once, has: metadata.samples_count, target: {above: 0, max: 3.6}}
  - {key: global_batch_size, count: once, min: 15360}
  - {key: gradient_accumulation_steps, count: once, above: 0}
  - {key: eval_samples, count: once, equals: 1024}
  - {key: max_sequence_length, count: once, equals: 4096}
  - {key: opt_name, count: once, equals: adamw}
  - count: once
    key: [opt_adamw_beta_1, opt_adamw_beta_2, opt_adamw_epsilon, opt_adamw_weight_decay, opt_gradient_clip_norm,
          opt_base_learning_rate, opt_learning_rate_warmup_steps, opt_learning_rate_decay_schedule,
          opt_learning_rate_decay_steps, max_steps, moe_aux_loss_coeff]

closed:
  - {key: moe_aux_loss_coeff, equals: 0.01}
  - {key: opt_adamw_beta_1, equals: 0.9}
  - {key: opt_adamw_beta_2, equals: 0.95}
  - {key: opt_adamw_epsilon, equals: 1e-8}
  - {key: opt_adamw_weight_decay, equals: 0.1}
  - {key: opt_gradient_clip_norm, equals: 1}
  - {key: opt_learning_rate_warmup_steps, equals: 4}
  - {key: opt_learning_rate_decay_steps, equals: {formula: 12000 - opt_learning_rate_warmup_steps}}
  - {key: opt_learning_rate_decay_schedule, equals: cosine with linear warmup}
  - {key: opt_base_learning_rate, equals: {formula: 2.4e-5 * sqrt(global_batch_size / 16384)}, within: 1e-9}
  - key: eval_accuracy
    rounds: 6.1.0..
    first_only: true
    if_has: metadata.samples_count
    of: metadata.samples_count
    truncated: true
    equals: &first {formula: global_batch_size * floor(42 + 24576 / global_batch_size)}
  - key: eval_accuracy
    rounds: ..6.0.0
    advice: eval-schedule
    schedule: {of: metadata.samples_count, every: {formula: global_batch_size}}
  - key: eval_accuracy
    rounds: 6.1.0..
    advice: eval-schedule
    schedule: {of: metadata.samples_count, every: {formula: global_batch_size}, first: *first}
