# What every log of a round must hold. The demo follows the newest training round here.
rounds: [5.1.0, demo 1.0.0]

rules:
  - {key: submission_benchmark, count: once}
  - {key: submission_org, count: once, first_only: true, not: ""}
  - {key: submission_platform, count: once, first_only: true, not: ""}
  - {key: submission_division, count: once, first_only: true, one_of: [closed, open]}

  - {key: cache_clear, count: at-least-once}
  - {key: init_start, count: at-least-once, before: [init_stop, run_start]}
  - {key: init_stop, count: once, after: init_start, before: run_start}
  - {key: init_stop, of: minutes_since.init_start, below: {by: submission_division, closed: 30, open: 240}}
  - {key: run_start, count: once, after: init_stop}
  - {key: run_stop, count: once, after: run_start, has: metadata.status}

  # A run is divided into blocks, epochs or both. With blocks, evaluations need no interval.
  - {key: block_start, count: at-least-once, or: epoch_start}
  - {key: block_stop, count: at-least-once, or: epoch_stop}
  - {key: eval_start, count: at-least-once, or: block_start}
  - {key: eval_stop, count: at-least-once, or: block_stop}

  - {key: block_start, after: run_start, has_any: [metadata.epoch_count, metadata.samples_count]}
  - {key: block_start, if_has: metadata.epoch_count, has: metadata.first_epoch_num, of: metadata.epoch_count, above: 0}
  - {key: block_start, if_has: metadata.samples_count, of: metadata.samples_count, min: 0}
  - {key: block_stop, has_any: [metadata.first_epoch_num, metadata.samples_count]}
  - {key: epoch_start, has_any: &progress [metadata.epoch_num, metadata.samples_count]}
  - {key: epoch_stop, has_any: *progress}
  - {key: eval_start, has_any: *progress}
  - {key: eval_stop, has_any: *progress}
  - {key: eval_accuracy, count: at-least-once, has_any: *progress}

  - {key: train_samples, count: once, not: ""}
  - {key: eval_samples, count: once, not: ""}

closed:
  - {key: gradient_accumulation_steps, count: once, above: 0}
