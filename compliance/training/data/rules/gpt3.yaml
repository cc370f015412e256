benchmark: gpt3
rounds: 3.0.0..4.1.0
runs: 3
progress: epoch_num
epoch_unit: tokens

rules:
  - {key: eval_accuracy, count: at-least-once, has: metadata.epoch_num, target: {above: 2.6, max: 2.69}}
  - count: once
    key: [global_batch_size, eval_samples, opt_end_learning_rate, opt_learning_rate_warmup_steps, opt_learning_rate_decay_steps]
  - {key: [gradient_accumulation_steps, init_checkpoint_step], count: once, above: 0}
  - {key: opt_base_learning_rate, count: once, one_of: [2e-5, 3e-5]}
  - {key: max_sequence_length, count: once, equals: 2048}
  - {key: opt_name, count: once, equals: adam}
  - {key: opt_adam_beta_1, count: once, equals: 0.9}
  - {key: opt_adam_beta_2, count: once, equals: 0.95}
  - {key: opt_adam_epsilon, count: once, equals: 1e-8}
  - {key: opt_gradient_clip_norm, count: once, equals: 1}
  - {key: opt_learning_rate_decay_schedule, count: once, equals: cosine with linear warmup}

closed:
  - advice: unchecked-value
    rules:
      - {key: opt_weight_decay, equals: 0.1}
      - {key: dropout, equals: 0}
  - key: eval_accuracy
    advice: eval-schedule
    schedule:
      of: metadata.epoch_num
      every: &interval {formula: ceil(24576 / global_batch_size) * global_batch_size * 2048}
      first: *interval

open:
  - rounds: ..3.1.0
    refuse: the official checker has no rules for gpt3 in this round's open division, and stops with an error
    help: check it with --ruleset 4.0.0
