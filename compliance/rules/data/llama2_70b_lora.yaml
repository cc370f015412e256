benchmark: llama2_70b_lora
rounds: 5.1.0
runs: 10
progress: samples_count

closed:
  - {key: eval_accuracy, count: at-least-once, has: metadata.samples_count, target: {above: 0, max: 0.925}}
  - {key: global_batch_size, count: once}
  - {key: gradient_accumulation_steps, count: once}
  - {key: lora_alpha, count: once}
  - {key: lora_rank, count: once, equals: 16}
  - {key: opt_adamw_weight_decay, count: once}
  - {key: opt_gradient_clip_norm, count: once}
  - {key: opt_base_learning_rate, count: once}
  - {key: opt_learning_rate_training_steps, count: once}

open:
  - {key: eval_accuracy, count: at-least-once, has: metadata.epoch_num, target: {below: 1}}
