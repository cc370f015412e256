benchmark: transformer
rounds: 0.5.0
runs: 10
progress: epoch_num

rules:
  - {key: input_max_length, level: 2, count: at-least-once}
  - {key: model_hp_initializer_gain, level: 2, count: at-least-once}
  - {key: model_hp_hidden_layers, level: 2, count: at-least-once}
  - {key: model_hp_embedding_shared_weights, level: 2, count: at-least-once}
  - {key: model_hp_attention_dense, level: 2, count: at-least-once}
  - {key: model_hp_attention_dropout, level: 2, count: at-least-once}
  - {key: model_hp_ffn_output_dense, level: 2, count: at-least-once}
  - {key: model_hp_ffn_filter_dense, level: 2, count: at-least-once}
  - {key: model_hp_relu_dropout, level: 2, count: at-least-once}
  - {key: model_hp_layer_postprocess_dropout, level: 2, count: at-least-once}
  - {key: model_hp_norm, level: 2, count: at-least-once}
  - {key: model_hp_sequence_beam_search, level: 2, count: at-least-once}
