# What holds for all models of a round, as MLCommons' submission checker has it (mlcommons/inference at b66003e1).
#
# Any field may be a mapping from ranges of rounds to values.

seeds:
  5.1: {qsl: 1780908523862526354, sample_index: 14771362308971278857, schedule: 18209322760996052031}
  6.0: {qsl: 2465351861681999779, sample_index: 14276810075590677512, schedule: 3936089224930324775}
  6.1: {qsl: 2085463073848966840, sample_index: 2747215439041700203, schedule: 16159082839903944936}

# A log whose seeds are of no round belongs to the first round that was not yet published in the month of its test.
published: {5.1: 2025-09, 6.0: 2026-04}

# A round is run with the LoadGen of the round before it, or with a later one.
oldest_loadgen: {5.1: 5.0, 6.0: 5.1, 6.1: 6.0}

min_duration_ms: 600000
max_accuracy_log_bytes: 10240

# Whether measurements/ and compliance/ are trees beside results/.
separate_trees: {5.1: true}
source_folder: {5.1: code, 6.0..: src}
nameplate_power: {6.1..: true}
interactive_logs: {6.1..: true}

# A folder that is no model's name or alias stands for the first model here whose text it contains.
name_parts:
  mobilenet: resnet
  efficientnet: resnet
  resnet50: resnet
  bert-99.9: bert-99.9
  bert-99: bert-99
  llama3_1-405b: llama3.1-405b

# How each metric stands in accuracy.txt: a regular expression that matches from a line's beginning and captures the number.
metrics:
  acc: '(?:\{")?accuracy[": ]*+=?\s*+([\d.]+)'
  AUC: 'AUC=([\d.]+)'
  DLRM_NE: '.*metric/lifetime_ne/rating:\s*([\d.]+)'
  DLRM_ACC: '.*metric/lifetime_accuracy/rating:\s*([\d.]+)'
  DLRM_AUC: '.*metric/lifetime_gauc/rating:\s*([\d.]+)'
  mAP: '.*(?:mAP=|\x27Total\x27:)\s*([\d.]+)'
  F1: '\{["\x27]exact_match["\x27]:\s*[\d.]+,\s*["\x27]f1["\x27]:\s*([\d.]+)\}'
  ACCURACY: 'Word Error Rate:.*, accuracy=([\d.]+)%'
  DICE: 'Accuracy:\s*mean\s*=\s*([\d.]+)'
  ROUGE1: .*'rouge1':\s+'?([\d.]+)
  ROUGE2: .*'rouge2':\s+'?([\d.]+)
  ROUGEL: .*'rougeL':\s+'?([\d.]+)
  ROUGELSUM: .*'rougeLsum':\s+'?([\d.]+)
  GEN_LEN: .*'gen_len':\s([\d.]+)
  TOKENS_PER_SAMPLE: .*'tokens_per_sample':\s([\d.]+)
  CLIP_SCORE: .*'CLIP_SCORE':\s+'?([\d.]+)
  FID_SCORE: .*'FID_SCORE':\s+'?([\d.]+)
  gsm8k_accuracy: .*'gsm8k':\s([\d.]+)
  mbxp_accuracy: .*'mbxp':\s([\d.]+)
  exact_match: .*'exact_match':\s([\d.]+)
  vbench_score: .*'vbench_score':\s([\d.]+)
  F1_HIERARCHICAL: '\{.*"f1":\s*([\d.]+).*\}'
  E2E_ACCURACY: 'Accuracy:\s*([\d.]+)'

# What each compliance test's audit.config sets. A model's test_settings add to it.
test_settings:
  TEST01: {accuracy_log_rng_seed: &seed 720381539243781796, accuracy_log_sampling_target: 4096}
  TEST04: {performance_issue_unique: 0, performance_issue_same: 1, performance_issue_same_index: 3}
  TEST06:
    {accuracy_log_rng_seed: *seed, accuracy_log_sampling_target: 100, min_query_count: 100, min_duration: 0,
     sample_concatenate_permutation: 0}
  TEST07: {accuracy_log_rng_seed: *seed, min_duration: 0, performance_issue_unique: 1, sample_concatenate_permutation: 0}
  TEST08: {accuracy_log_rng_seed: *seed, accuracy_log_sampling_target: 4096}
  TEST09:
    {accuracy_log_rng_seed: *seed, accuracy_log_sampling_target: 10000, min_duration: 0, sample_concatenate_permutation: 0}

statuses: [available, preview, rdi]

# The fields of a system's description that must not be empty, and those that need only exist.
system_fields: [
  division, submitter, system_type, status, system_name, number_of_nodes, host_processor_model_name,
  host_processors_per_node, host_processor_core_count, host_memory_capacity, host_memory_configuration,
  host_storage_capacity, host_storage_type, host_networking, host_network_card_count, host_networking_topology,
  accelerators_per_node, accelerator_model_name, accelerator_memory_capacity, accelerator_host_interconnect,
  accelerator_memory_configuration, accelerator_interconnect, cooling, framework, operating_system, other_software_stack]
system_fields_may_be_empty: [
  host_processor_frequency, host_processor_caches, host_processor_interconnect, accelerator_frequency,
  accelerator_interconnect_topology, accelerator_on-chip_memories, hw_notes, sw_notes, system_type_detail]
network_fields: [
  network_type, network_media, network_rate, nic_loadgen, number_nic_loadgen, net_software_stack_loadgen,
  network_protocol, number_connections, nic_sut, number_nic_sut, net_software_stack_sut, network_topology]
power_fields: [
  power_management, filesystem, boot_firmware_version, management_firmware_version, other_hardware,
  number_of_type_nics_installed, nics_enabled_firmware, nics_enabled_os, nics_enabled_connected, network_speed_mbit,
  power_supply_quantity_and_rating_watts, power_supply_details, disk_drives, disk_controllers, system_power_only]
measurement_fields: [input_data_types, retraining, starting_weights_filename, weight_data_types, weight_transformations]

# Endpoints results: the name of each compliance test's file in audit/, and the mean output length that TEST09 allows.
endpoints_audits:
  TEST01: accuracy_in_performance_test
  TEST04: output_caching_test
  TEST06: consistency_output_test
  TEST07: accuracy_in_performance_full_test
  TEST08: accuracy_in_performance_dlrmv3_test
endpoints_output_tokens: [1150.38, 1406.02]

# For each of LoadGen's keys, where an endpoints result has its value: the first of these paths in the run's JSON
# file, or else in config.yaml.
endpoints_keys:
  effective_scenario: {json: [effective_scenario], yaml: [type, effective_scenario]}
  effective_min_duration_ms: {json: [min_duration_ms], yaml: [settings.runtime.min_duration_ms, min_duration_ms]}
  effective_sample_index_rng_seed:
    json: [effective_sample_index_rng_seed]
    yaml: [settings.runtime.dataloader_random_seed, effective_sample_index_rng_seed]
  effective_schedule_rng_seed:
    json: [effective_schedule_rng_seed]
    yaml: [settings.runtime.scheduler_random_seed, effective_schedule_rng_seed]
  qsl_reported_total_count: {json: [n_samples_issued], yaml: [n_samples_issued]}
  generated_query_count: {json: [generated_query_count, n_samples_issued], yaml: [generated_query_count, n_samples_issued]}
  generated_query_duration: {json: [duration_ns], yaml: [duration_ns]}
  result_completed_samples_per_sec: {json: [qps], yaml: [qps]}
  result_completed_tokens_per_second: {json: [tps], yaml: [tps]}
  result_tokens_per_second: {json: [tps], yaml: [tps]}
  result_mean_latency_ns: {json: [latency.avg]}
  result_90.00_percentile_latency_ns: {json: [latency.early_stopping_percentiles.90.0]}
  result_99.00_percentile_latency_ns: {json: [latency.early_stopping_percentiles.99.0]}
  result_first_token_99.00_percentile_latency_ns: {json: [ttft.early_stopping_percentiles.99.0]}
  result_time_per_output_token_99.00_percentile_ns: {json: [tpot.early_stopping_percentiles.99.0]}
  num_errors: {json: [result.failed, n_samples_failed]}
  complete: {json: [complete]}
  state: {json: [state]}
  mean_output_tokens: {json: [output_sequence_lengths.avg]}

# The power measurement. Each meter has PTDaemon's number for it.
daemon_versions: [1.11.1]
meters:
  YokogawaWT210: 8
  YokogawaWT500: 35
  YokogawaWT500_multichannel: 48
  YokogawaWT310: 49
  YokogawaWT310E: 49
  YokogawaWT330: 52
  YokogawaWT330E: 52
  YokogawaWT330_multichannel: 77
  YokogawaWT210_DC: 508
  YokogawaWT310_DC: 549
  YokogawaWT330_DC: 586
two_channel_meter: 77
# The meter's errors that are usual while it seeks its range.
ranging_errors:
  - Can't evaluate uncertainty of this sample!
  - 'Bad watts reading nan from '
  - 'Bad amps reading nan from '
  - 'Bad pf reading nan from '
  - 'Bad volts reading nan from '
  - Current appears to be too high for set range
# The SHA-1 of each source file of MLCommons' power tool.
power_tool_sources:
  __init__.py: "da39a3ee5e6b4b0d3255bfef95601890afd80709"
  client.py: "33ca4f26368777ac06e01f9567b714a4b8063886"
  lib/__init__.py: "da39a3ee5e6b4b0d3255bfef95601890afd80709"
  lib/client.py: "ac2aa093c8e8bbc9569b9e2a3471bc64e58a2258"
  lib/common.py: "611d8b29633d331eb19c9455ea3b5fa3284ed6df"
  lib/external/__init__.py: "da39a3ee5e6b4b0d3255bfef95601890afd80709"
  lib/external/ntplib.py: "4da8f970656505a40483206ef2b5d3dd5e81711d"
  lib/server.py: "9bc9a3b6b9b716520658ac175913bcbbdb354336"
  lib/source_hashes.py: "60a2e02193209e8d392803326208d5466342da18"
  lib/summary.py: "602a9fedfa503e5544d27ab3b0067f235047efc3"
  lib/time_sync.py: "80894ef2389e540781ff78de94db16aa4203a14e"
  server.py: "c3f90f2f7eeb4db30727556d0c815ebc89b3d28b"
  tests/unit/__init__.py: "da39a3ee5e6b4b0d3255bfef95601890afd80709"
  tests/unit/test_server.py: "948c1995d4008bc2aa6c4046a34ffa3858d6d671"
  tests/unit/test_source_hashes.py: "00468a2907583c593e6574a1f6b404e4651c221a"

# A system's private id takes one word from each list, by the SHA-256 of its name.
id_adjectives: [
  amber, azure, bold, brave, calm, clear, cool, crisp, dark, deep, deft, epic, fair, fast, firm, flat, free, full, gold,
  gray, hard, high, keen, kind, lean, light, long, loud, mild, mint, neat, noble, open, pale, pure, quick, quiet, rare,
  rich, safe, sage, slim, slow, soft, star, still, stone, sure, swift, teal, trim, "true", vast, warm, wide, wise, wood,
  worn, young, zeal, zinc, zest, blue, core]
id_nouns: [
  apex, arch, atom, bay, beam, blade, bloom, bolt, bridge, brook, bud, cap, cedar, cloud, coral, core, crest, dawn,
  delta, dome, dune, echo, edge, elm, ember, fern, field, flame, flare, fleet, flow, foam, ford, forge, frost, gate,
  glade, glow, grove, helm, hill, horn, iris, isle, jade, lake, lark, leaf, ledge, lens, lime, lynx, mast, mesa, mill,
  moon, moor, moss, nook, opal, peak, pine, reef, vale]
