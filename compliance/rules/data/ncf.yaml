benchmark: ncf
rounds: 0.5.0
runs: 10
progress: epoch_num

rules:
  - {key: preproc_hp_min_ratings, level: 2, count: at-least-once}
  - {key: preproc_hp_num_eval, level: 2, count: at-least-once}
  - {key: preproc_hp_sample_eval_replacement, level: 2, count: at-least-once}
  - {key: input_hp_num_neg, level: 2, count: at-least-once}
  - {key: input_hp_sample_train_replacement, level: 2, count: at-least-once}
  - {key: input_step_train_neg_gen, level: 2, count: at-least-once}
  - {key: input_step_eval_neg_gen, level: 2, count: at-least-once}
  - {key: eval_hp_num_users, level: 2, count: at-least-once}
  - {key: eval_hp_num_neg, level: 2, count: at-least-once}
  - {key: model_hp_mf_dim, level: 2, count: at-least-once}
  - {key: model_hp_mlp_layer_sizes, level: 2, count: at-least-once}
