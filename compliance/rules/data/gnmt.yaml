benchmark: gnmt
rounds: 0.5.0
runs: 10
progress: epoch_num

rules:
  - {key: model_hp_loss_smoothing, level: 2, count: at-least-once}
  - {key: model_hp_num_layers, level: 2, count: at-least-once}
  - {key: model_hp_hidden_size, level: 2, count: at-least-once}
  - {key: model_hp_dropout, level: 2, count: at-least-once}
  - {key: train_hp_max_sequence_length, level: 2, count: at-least-once}
  - {key: eval_hp_beam_size, level: 2, count: at-least-once}
  - {key: eval_hp_max_sequence_length, level: 2, count: at-least-once}
  - {key: eval_hp_length_normalization_constant, level: 2, count: at-least-once}
  - {key: eval_hp_length_normalization_factor, level: 2, count: at-least-once}
  - {key: eval_hp_coverage_penalty_factor, level: 2, count: at-least-once}
