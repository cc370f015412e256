# The benchmark of fine_tuning.py.
benchmark: fine_tuning
rounds: 5.1.0
progress: samples_count
rules:
  - {key: eval_accuracy, count: at-least-once, has: metadata.samples_count, target: {above: 0, max: 3}}
  - {key: train_samples, count: once, equals: 64}
  - {key: eval_samples, count: once, equals: 8}
closed:
  - {key: opt_name, count: once, equals: adamw}
  - count: once
    key: [global_batch_size, max_steps, opt_adamw_beta_1, opt_adamw_beta_2, opt_adamw_epsilon, opt_adamw_weight_decay,
          opt_gradient_clip_norm, opt_base_learning_rate, opt_end_learning_rate, opt_learning_rate_warmup_steps,
          opt_learning_rate_decay_steps, opt_learning_rate_decay_schedule]
