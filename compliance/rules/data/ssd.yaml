benchmark: ssd
rounds: 0.5.0
runs: 5
progress: epoch_num

rules:
  - {key: backbone, level: 2, count: at-least-once}
  - {key: feature_sizes, level: 2, count: at-least-once}
  - {key: steps, level: 2, count: at-least-once}
  - {key: scales, level: 2, count: at-least-once}
  - {key: aspect_ratios, level: 2, count: at-least-once}
  - {key: num_defaults_per_cell, level: 2, count: at-least-once}
  - {key: loc_conf_out_channels, level: 2, count: at-least-once}
  - {key: num_default_boxes, level: 2, count: at-least-once}
  - {key: nms_threshold, level: 2, count: at-least-once}
  - {key: nms_max_detections, level: 2, count: at-least-once}
  - {key: num_cropping_iterations, level: 2, count: at-least-once}
  - {key: random_flip_probability, level: 2, count: at-least-once}
  - {key: data_normalization_mean, level: 2, count: at-least-once}
  - {key: data_normalization_std, level: 2, count: at-least-once}
