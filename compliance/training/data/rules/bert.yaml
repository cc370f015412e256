benchmark: bert
rounds: 0.7.0..5.0.0
runs: 10
progress: epoch_num
epoch_unit: samples

rules:
  - {key: eval_accuracy, count: at-least-once, has: metadata.epoch_num}

closed:
  - {key: eval_accuracy, rounds: 0.7.0, target: {min: {formula: "if(global_batch_size < 8192, 0.712, 0.706)"}, below: 1}}
  - {key: eval_accuracy, rounds: 1.0.0.., target: {min: 0.72, below: 1}}
  - count: once
    key: [global_batch_size, opt_base_learning_rate, opt_lamb_beta_1, opt_lamb_beta_2, opt_lamb_weight_decay_rate,
          opt_learning_rate_training_steps, opt_learning_rate_warmup_steps, num_warmup_steps, start_warmup_step]
  - {key: opt_epsilon, rounds: ..2.0.0, count: once}
  - {key: opt_lamb_epsilon, rounds: 2.1.0.., count: once, younger_than: 2.1.0}
  - key: weights_initialization
    rounds: 1.1.0..2.1.0
    younger_than: 1.1.0
    count: at-least-once
    has: metadata.tensor
    each_once:
      of: metadata.tensor
      names:
        - bert/embeddings/{{word,position,token_type}_embeddings,LayerNorm/{gamma,beta}}
        - bert/encoder/layer_{0..23}/attention/self/{query,key,value}/{kernel,bias}
        - bert/encoder/layer_{0..23}/{attention/,}output/{dense/{kernel,bias},LayerNorm/{gamma,beta}}
        - bert/encoder/layer_{0..23}/intermediate/dense/{kernel,bias}
        - bert/pooler/dense/{kernel,bias}
        - cls/predictions/{output_bias,transform/{dense/{kernel,bias},LayerNorm/{gamma,beta}}}
        - cls/seq_relationship/output_{weights,bias}

open:
  - {key: eval_accuracy, rounds: 0.7.0, target: {min: 0.712, below: 1}}
  - {key: eval_accuracy, rounds: 1.0.0.., target: {below: 1}}
