benchmark: qwen35_397b_grpo
rounds: 6.1.0..
runs: 3
progress: samples_count

rules:
  - {key: eval_accuracy, count: at-least-once, has: metadata.samples_count, min: 0, max: 1, target: {above: 0.69}}
  - {key: [global_batch_size, num_prompts_per_step, num_generations_per_prompt], count: once, multiple_of: 1, above: 0}
  - {key: eval_samples, count: once, equals: 251}
  - {key: init_checkpoint_step, count: once, equals: 0}
  - {key: max_sequence_length, count: once, equals: 65536}
  - {key: opt_name, count: once, equals: adamw}
  - count: once
    key: [opt_adamw_beta_1, opt_adamw_beta_2, opt_adamw_epsilon, opt_adamw_weight_decay, opt_gradient_clip_norm,
          opt_base_learning_rate, opt_learning_rate_warmup_steps, opt_learning_rate_decay_schedule, max_steps,
          generation_training_rollout_temperature, generation_training_rollout_top_p,
          generation_validation_rollout_temperature, generation_validation_rollout_top_p]

closed:
  - {key: [generation_training_rollout_temperature, generation_training_rollout_top_p], equals: 1}
  - {key: generation_validation_rollout_temperature, equals: 0.1}
  - {key: generation_validation_rollout_top_p, equals: 0.95}
  - {key: num_generations_per_prompt, equals: 16}
  - {key: num_generations_per_prompt, equals: {formula: global_batch_size / num_prompts_per_step},
     help: "make global_batch_size 16 times num_prompts_per_step, and log both before this record"}
  - {key: opt_adamw_beta_1, equals: 0.9}
  - {key: opt_adamw_beta_2, equals: 0.999}
  - {key: opt_adamw_epsilon, equals: 1e-8}
  - {key: [opt_adamw_weight_decay, opt_learning_rate_warmup_steps], equals: 0}
  - {key: opt_learning_rate_decay_schedule, equals: constant}
  - {key: opt_base_learning_rate, equals: {formula: 1e-6 * sqrt(global_batch_size / 256)}, within: 1e-9}
  - {key: opt_gradient_clip_norm, equals: {formula: 0.125 * sqrt(256 / global_batch_size)}, within: 1e-9}
  # After a start that depends on the batch, every step is evaluated.
  - key: eval_accuracy
    if_has: metadata.samples_count
    help: "the written rules allow checkpoints to be evaluated in any order, but the official checker wants an evaluation
      for each step from samples_count {formula: global_batch_size * ceil(2.5 + 3840 / global_batch_size)} on, in order"
    of: metadata.samples_count
    equals:
      formula: if(place(eval_accuracy) > place(global_batch_size), eval_accuracy.samples_count + global_batch_size,
                  global_batch_size * ceil(2.5 + 3840 / global_batch_size))
  - key: eval_accuracy
    advice: eval-schedule
    schedule:
      of: metadata.samples_count
      every: {formula: global_batch_size}
      first: {formula: global_batch_size * ceil(2.5 + 3840 / global_batch_size)}
