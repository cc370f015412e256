benchmark: resnet
rounds: 0.5.0
runs: 5
progress: epoch_num

rules:
  - {key: eval_offset, level: 2, count: at-least-once}
  - {key: model_hp_initial_max_pool, level: 2, count: at-least-once}
  - {key: model_hp_begin_block, level: 2, count: at-least-once}
  - {key: model_hp_end_block, level: 2, count: at-least-once}
  - {key: model_hp_block_type, level: 2, count: at-least-once}
  - {key: model_hp_projection_shortcut, level: 2, count: at-least-once}
  - {key: model_hp_shorcut_add, level: 2, count: at-least-once}
  - {key: model_hp_resnet_topology, level: 2, count: at-least-once}
