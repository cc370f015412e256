# The models of MLPerf Inference. The figures are those of MLCommons' submission checker and of LoadGen's mlperf.conf
# (mlcommons/inference at b66003e1). docs/development/extending.md explains the fields.
#
# Any field may be a mapping from ranges of rounds to values, as in {..6.0: 10, 6.1..: 20}.

resnet:
  loadgen_name: resnet50
  aliases: [resnet50, mobilenet]
  edge: [SingleStream, MultiStream, Offline]
  datacenter,edge: [SingleStream, MultiStream, Offline, Server]
  dataset: 50000
  performance_samples: 1024
  offline_samples: 24576
  latency_ms: {Server: 15}
  accuracy: {acc: {min: 76.46 * 0.99}}
  tests: [TEST01, TEST04]

retinanet:
  test_settings: {TEST01: {accuracy_log_sampling_target: 256}}
  rounds: ..6.0
  aliases: [ssd-resnet34]
  datacenter: {5.1: [Offline, Server]}
  edge: {5.1: [SingleStream, MultiStream, Offline]}
  datacenter,edge: [SingleStream, MultiStream, Offline, Server]
  dataset: 24781
  performance_samples: 64
  offline_samples: 24576
  latency_ms: {Server: 100}
  accuracy: {mAP: {min: 37.55 * 0.99}}
  tests: [TEST01]

bert-99:
  loadgen_name: bert
  edge: [SingleStream, Offline]
  datacenter,edge: [SingleStream, Offline]
  dataset: 10833
  accuracy: {F1: {min: 90.874 * 0.99}}
  tests: [TEST01]

bert-99.9:
  like: bert-99
  accuracy: {F1: {min: 90.874 * 0.999, test01_percent: 0.1}}

dlrm-v2-99:
  loadgen_name: dlrm-v2
  rounds: ..6.0
  datacenter: {5.1: [Offline, Server]}
  datacenter,edge: {5.1: [Offline, Server]}
  dataset: 330067
  performance_samples: 204800
  offline_samples: 24576
  latency_ms: {Server: 60}
  accuracy: {AUC: {min: 80.31 * 0.99}}
  tests: [TEST01]

dlrm-v2-99.9:
  like: dlrm-v2-99
  accuracy: {AUC: {min: 80.31 * 0.999, test01_percent: 0.1}}

dlrm-v3:
  rounds: 6.0..
  datacenter: [Offline, Server]
  datacenter,edge: [Offline, Server]
  dataset: 349823
  latency_ms: {Server: 60000}
  written_latency_ms: 80
  accuracy:
    DLRM_NE: {min: 0.86687 * 0.999}
    DLRM_ACC: {min: 0.69651 * 0.999}
    DLRM_AUC: {min: 0.78663 * 0.999}
  tests: [TEST08]

3d-unet-99:
  loadgen_name: 3d-unet
  test_settings: {TEST01: {accuracy_log_sampling_target: 64}}
  datacenter: [Offline]
  edge: [SingleStream, Offline]
  datacenter,edge: [SingleStream, Offline]
  dataset: 43
  equal_issue: true
  accuracy: {DICE: {min: 0.8617 * 0.99}}
  tests: [TEST01]

3d-unet-99.9:
  like: 3d-unet-99
  accuracy: {DICE: {min: 0.8617 * 0.999, test01_percent: 0.1}}

llama3.1-8b:
  loadgen_name: llama3_1-8b
  eos_tokens: [128001, 128009]
  aliases: [llama3_1-8b]
  datacenter: [Offline, Server or Interactive]
  datacenter,edge: [Offline, Server or Interactive]
  dataset: 13368
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline, Server]
  latency_ms: {Server: 20000}
  first_token_ms: {Server: 2000, Interactive: 500}
  output_token_ms: {Server: 100, Interactive: 30}
  accuracy:
    ROUGE1: {min: 38.7792 * 0.99}
    ROUGE2: {min: 15.9075 * 0.99}
    ROUGEL: {min: 24.4957 * 0.99}
    ROUGELSUM: {min: 35.793 * 0.99}
    GEN_LEN: {min: 8167644 * 0.9, max: 8167644 * 1.1}
  tests: [TEST06]
  endpoints: {6.1..: true}

llama3.1-8b-edge:
  loadgen_name: llama3_1-8b-edge
  aliases: [llama3_1-8b-edge]
  edge: [SingleStream, Offline]
  datacenter,edge: [SingleStream, Offline]
  dataset: 5000
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline]
  single_stream_key: result_90.00_percentile_latency_ns
  accuracy:
    ROUGE1: {min: 39.06 * 0.99}
    ROUGE2: {min: 16.1147 * 0.99}
    ROUGEL: {min: 24.6375 * 0.99}
    ROUGELSUM: {min: 36.124 * 0.99}
    GEN_LEN: {min: 3051113 * 0.9, max: 3051113 * 1.1}
  endpoints: {6.1..: true}

llama2-70b-99.9:
  loadgen_name: llama2-70b
  datacenter: [Offline, Server or Interactive]
  datacenter,edge: [Offline, Server or Interactive]
  dataset: 24576
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline, Server]
  latency_ms: {Server: 20000}
  first_token_ms: {Server: 2000, Interactive: 450}
  output_token_ms: {Server: 200, Interactive: 40}
  accuracy:
    ROUGE1: {min: 44.4312 * 0.999}
    ROUGE2: {min: 22.0352 * 0.999}
    ROUGEL: {min: 28.6162 * 0.999}
    TOKENS_PER_SAMPLE: {min: 294.45 * 0.9, max: 294.45 * 1.1}
  tests: [TEST06]

llama2-70b-99:
  like: llama2-70b-99.9
  rounds: ..6.0
  accuracy:
    ROUGE1: {min: 44.4312 * 0.99}
    ROUGE2: {min: 22.0352 * 0.99}
    ROUGEL: {min: 28.6162 * 0.99}
    TOKENS_PER_SAMPLE: {min: 294.45 * 0.9, max: 294.45 * 1.1}

llama3.1-405b:
  loadgen_name: llama3_1-405b
  eos_tokens: [128001, 128009]
  rounds: ..6.0
  aliases: [llama3_1-405b]
  datacenter: [Offline, Server or Interactive]
  datacenter,edge: [Offline, Server or Interactive]
  dataset: 8313
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline, Server]
  latency_ms: {Server: 60000}
  first_token_ms: {Server: 6000, Interactive: 4500}
  output_token_ms: {Server: 175, Interactive: 80}
  accuracy:
    ROUGEL: {min: 21.6666 * 0.99}
    exact_match: {min: 90.1335 * 0.99}
    TOKENS_PER_SAMPLE: {min: 684.68 * 0.9, max: 684.68 * 1.1}
  tests: [TEST06]

mixtral-8x7b:
  rounds: ..6.0
  datacenter: [Offline, Server]
  datacenter,edge: [Offline, Server]
  dataset: 15000
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline, Server]
  latency_ms: {Server: 20000}
  first_token_ms: {Server: 2000}
  output_token_ms: {Server: 200}
  accuracy:
    ROUGE1: {min: 45.5989 * 0.99}
    ROUGE2: {min: 23.3526 * 0.99}
    ROUGEL: {min: 30.4608 * 0.99}
    TOKENS_PER_SAMPLE: {min: 144.84 * 0.9, max: 145.9 * 1.1}
    gsm8k_accuracy: {min: 73.66 * 0.99}
    mbxp_accuracy: {min: 60.16 * 0.99}
  tests: [TEST06]

deepseek-r1:
  eos_tokens: [1]
  datacenter: {5.1: [Offline, Server], 6.0..: [Offline, Server or Interactive]}
  datacenter,edge: {5.1: [SingleStream, Offline, Server], 6.0..: [Offline, Server or Interactive]}
  dataset: 4388
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline, Server]
  latency_ms: {Server: 60000}
  first_token_ms: {Server: 2000, Interactive: 1500}
  output_token_ms: {Server: 80, Interactive: 15}
  accuracy:
    exact_match: {min: 81.3582 * 0.99}
    TOKENS_PER_SAMPLE: {min: 3886.2274 * 0.9, max: 3886.2274 * 1.1}
  tests: [TEST06]
  endpoints: {6.1..: true}

gpt-oss-120b:
  rounds: 6.0..
  datacenter: [Offline, Server or Interactive]
  datacenter,edge: [Offline, Server or Interactive]
  dataset: 6396
  accuracy_samples: 4395
  equal_issue: true
  token_latencies: true
  counts_tokens: [Offline, Server]
  latency_ms: {Server: 60000}
  first_token_ms: {Server: 3000, Interactive: 2000}
  output_token_ms: {Server: 80, Interactive: 15}
  accuracy:
    exact_match: {min: 83.13 * 0.99}
    TOKENS_PER_SAMPLE: {max: 9999 * 1.1}
  tests: [TEST07, TEST09]
  test_settings:
    TEST07: {accuracy_log_sampling_target: 990, min_query_count: 990, test07_accuracy_threshold: 60.698}
    TEST09:
      {min_query_count: 6396, performance_issue_unique: 1, test09_min_output_tokens: 1150.38, test09_max_output_tokens: 1406.02}
  endpoints: {6.1..: true}

qwen3-vl-235b-a22b:
  rounds: 6.0..
  datacenter: {6.0: [Offline, Server], 6.1..: [Offline, Server or Interactive]}
  datacenter,edge: [Offline, Server or Interactive]
  dataset: 48289
  interactive_accuracy_samples: {6.1..: 8000}
  equal_issue: true
  latency_ms: {6.0: {Server: 12000}, 6.1..: {Server: 12000, Interactive: 1500}}
  accuracy: {F1_HIERARCHICAL: {min: 0.7903 * 0.99}}
  interactive_accuracy: {6.1..: {F1_HIERARCHICAL: {min: 0.7878 * 0.99}}}
  endpoints: {6.1..: true}
  endpoints_score_is_tested: true

qwen3.6-27b:
  rounds: 6.1..
  edge: [SingleStream]
  datacenter,edge: [SingleStream]
  dataset: 995
  offline_samples: none
  accuracy: {mAP: {min: 86.23 * 0.99}}
  endpoints: true

stable-diffusion-xl:
  test_settings: {TEST01: {accuracy_log_sampling_target: 128}}
  datacenter: {5.1: [Offline, Server]}
  edge: [SingleStream, Offline]
  datacenter,edge: [SingleStream, Offline, Server]
  dataset: 5000
  latency_ms: {Server: 20000}
  accuracy:
    CLIP_SCORE: {min: 31.68631873, max: 31.81331801}
    FID_SCORE: {min: 23.01085758, max: 23.95007626, test01_percent: 2}
  tests: [TEST01, TEST04]
  samples_shown:
    5.1: {images: [2747, 2235, 2165, 1515, 1538, 1367, 2419, 4629, 3657, 4532]}
    6.0: {images: [1311, 2476, 3644, 2188, 4114, 52, 388, 1195, 3427, 2289]}

wan-2.2-t2v-a14b:
  rounds: 6.0..
  datacenter: [Offline, SingleStream]
  dataset: 248
  performance_samples: 50
  offline_samples: 50
  latency_in_seconds: true
  accuracy: {vbench_score: {min: 70.48 * 0.99}}
  tests: [TEST04]
  samples_shown:
    6.0: {videos: [130, 106, 84, 59, 12, 31, 86, 122, 233, 96]}
    6.1..: {videos: [130, 106, 84, 59, 12, 123, 43, 22, 238, 32]}
  endpoints: {6.1..: true}

rgat:
  datacenter: [Offline]
  datacenter,edge: [Offline]
  dataset: 788379
  equal_issue: true
  accuracy: {acc: {min: 0.7286 * 0.99}}
  tests: [TEST01]

pointpainting:
  test_settings: {TEST01: {accuracy_log_sampling_target: 256}}
  rounds: ..6.0
  edge: [SingleStream]
  datacenter,edge: [SingleStream]
  dataset: 39987
  performance_samples: 1024
  offline_samples: 6636
  offline_queries: 0
  single_stream_percentile: 0.999
  accuracy: {mAP: {min: 0.5425 * 0.999}}
  tests: [TEST01, TEST04]

whisper:
  datacenter: [Offline]
  edge: [Offline]
  datacenter,edge: [Offline]
  dataset: 1633
  equal_issue: true
  counts_tokens: [Offline]
  offline_label: Samples/s
  accuracy: {ACCURACY: {min: 97.9329 * 0.99}}
  tests: [TEST01]

yolo-99:
  loadgen_name: yolo
  test_settings: {TEST01: {accuracy_log_sampling_target: 64}}
  rounds: 6.0..
  edge: [SingleStream, MultiStream, Offline]
  datacenter,edge: [SingleStream, MultiStream, Offline]
  dataset: 1525
  performance_samples: 64
  accuracy: {mAP: {min: 53.4 * 0.99}}
  tests: [TEST01]

yolo-95:
  like: yolo-99
  accuracy: {mAP: {min: 53.4 * 0.95}}

e2e-rag-qna:
  rounds: 6.1..
  datacenter: [Offline]
  dataset: 824
  min_duration_ms: 0
  offline_label: Tasks/s
  accuracy: {E2E_ACCURACY: {min: 33.95}}
  tests: [TEST09]
  test_settings: {TEST09: {min_query_count: 824, test09_min_output_tokens: 246.43, test09_max_output_tokens: 301.19}}

e2e-rag-db:
  rounds: 6.1..
  datacenter: [Offline]
  dataset: 2515
  min_duration_ms: 0
  accuracy: {E2E_ACCURACY: {min: 98}}
