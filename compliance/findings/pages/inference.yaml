# The pages of table/inference.def. Their inputs start from the files of tests/compliance/inference/made_up_inference.py.

pages:
  wrong-seed:
    summary: A seed is not the round's
    meaning: |
      LoadGen draws its samples and its schedule from three seeds, and each round of Inference has its own.
      The help names the round to which a wrong seed belongs. In an accuracy run this is advice.
    why: |
      With other seeds, two systems would answer different queries at different times.
    source: |
      Inference Rules 5.1, "LoadGen Operation", and 2.4, "Non-determinism is restricted".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_qsl_rng_seed", "value": 2465351861681999779, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_qsl_rng_seed", "value": 2085463073848966840, "metadata": {"is_error": false}}
    cure: |
      Build the round's LoadGen, which has the seeds built in. `mlcomply rules --usage inference` prints them.

  short-run:
    summary: A performance run is set to last less than ten minutes
    meaning: |
      `effective_min_duration_ms` is below 600,000. The runs of TEST01 and TEST04 are held to it too.
      For an endpoints run that has ended sooner, this is advice.
    why: |
      A short run ends before the system has reached its steady temperature and clock rate.
    source: |
      Inference Rules 3, "Scenarios".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_min_duration_ms", "value": 60000, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_min_duration_ms", "value": 600000, "metadata": {"is_error": false}}
    cure: |
      Take `min_duration` out of `user.conf`, or set it to 600000 or more.

  sample-count:
    summary: A run has too few samples or queries
    meaning: |
      A performance run draws from fewer samples than the model needs, or its Offline query is too small.
      Or an accuracy run does not have exactly the samples of the data set.
    why: |
      A small set of samples fits into caches, and accuracy on a part of the data set is another figure.
    source: |
      Inference Rules 4, "Benchmarks", and 3, "Scenarios".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_performance_sample_count", "value": 256, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_performance_sample_count", "value": 1024, "metadata": {"is_error": false}}
    cure: |
      Give `FromConfig` the model's name as `mlperf.conf` spells it, and remove overrides from `user.conf`.

  latency-limit:
    summary: A latency, or a latency target, is over the model's limit
    meaning: |
      The Server target is too lax, a token latency is too long, or a language model's run measures no token latencies.
      It is advice where the official checker does not look: at Interactive's own limits, and at the targets for tokens.
      The live check takes a lax target for an error.
    why: |
      Server's figure is the rate that a system sustains within a fixed latency.
    source: |
      Inference Rules 4.1.1, "Constraints for the Closed division".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_target_latency_ns", "value": 20000000, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_target_latency_ns", "value": 15000000, "metadata": {"is_error": false}}
    cure: |
      Keep the targets of `mlperf.conf`, and lower `target_qps`. The help gives a value to try.

  early-stopping:
    summary: The run does not prove its latency percentile
    meaning: |
      LoadGen reports that too many queries were slow for the number that it has issued.
      It is advice if LoadGen reports success, and the log's own counts do not bear that out.
    why: |
      A percentile that is measured on few queries may be luck.
    source: |
      Inference Rules, appendix "Early Stopping Criterion".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "early_stopping_met", "value": false, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "early_stopping_met", "value": true, "metadata": {"is_error": false}}
    cure: |
      In Server, lower `target_qps` or run for longer. In the stream scenarios, raise `min_query_count`.
      The help names the setting and a value.

  wrong-scenario:
    summary: A scenario is missing, unknown, or not that of the run
    meaning: |
      Outside the open division, a model needs each scenario of its system type, and may have no other.
      A miss fails all of the model's results on that system. A result's log must also be of its folder's scenario.
      Only an edge system may derive Offline or MultiStream from a stream run. Two folders for one scenario get advice.
    why: |
      Each scenario measures something else, and a system is shown by all of them.
    source: |
      Inference Rules 3, "Scenarios", and 4, "Benchmarks".
    command: mlcomply audit closed/Org
    bad: |
      $ cp -r closed/Org/results/box/whisper/Offline closed/Org/results/box/whisper/Server
    good: |
      $ rm -rf closed/Org/results/box/whisper/Server
    cure: |
      Run the scenarios that `mlcomply rules MODEL --usage inference` lists, each into the folder of its name.

  no-figure:
    summary: The result's figure is 0
    meaning: |
      The record that gives the headline figure is 0. LoadGen logs that when a run is too short to estimate a percentile.
    why: |
      A result without a figure cannot be published, and it fails the official checker's whole run.
    source: |
      Inference Rules 3, "Scenarios".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "result_completed_samples_per_sec", "value": 0, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "result_completed_samples_per_sec", "value": 1000.5, "metadata": {"is_error": false}}
    cure: |
      Run again. A SingleStream run from which MultiStream is derived needs at least 662 queries.

  loadgen-error:
    summary: LoadGen has reported an error
    meaning: |
      A record has `is_error`. In an accuracy run that is an error, and in a performance run it is advice.
      `--submission-exceptions` excuses a LoadGen with uncommitted changes. As in the official checker, it also makes
      the other errors of a performance run fail it.
    why: |
      After an error, LoadGen's figures may not be those of the run that was asked for.
    source: |
      Inference Rules 5.1, "LoadGen Operation".
    command: mlcomply audit closed/Org
    bad: |
      $ sed -i '$s/"is_error": false/"is_error": true/' closed/Org/results/box/whisper/Offline/accuracy/mlperf_log_detail.txt
    good: |
      $ ! grep '"is_error": true' closed/Org/results/box/whisper/Offline/accuracy/mlperf_log_detail.txt
    cure: |
      Read the record, remove its cause, and run again.

  accuracy-missed:
    summary: A metric in accuracy.txt is outside its limits, or absent
    meaning: |
      Each of the model's metrics must be there, and within its limits. The open division has no limits.
      Reading stops once the hash and all metrics have been seen, as it does in the official checker.
    why: |
      Speed can be compared only at equal quality.
    source: |
      Inference Rules 4.1.1, "Constraints for the Closed division".
    command: mlcomply audit closed/Org
    bad: |
      $ sed -i 's/accuracy=.*%/accuracy=95.1%/' closed/Org/results/box/whisper/Offline/accuracy/accuracy.txt
    good: |
      $ sed -i 's/accuracy=.*%/accuracy=97.2%/' closed/Org/results/box/whisper/Offline/accuracy/accuracy.txt
    cure: |
      Make the model more accurate, or submit it in the open division. Keep the accuracy script's output unchanged.
      If the answers are too long or too short, use the reference's EOS tokens and its limit on their length.

  accuracy-log:
    summary: The accuracy log has not been truncated and hashed
    meaning: |
      `mlperf_log_accuracy.json` has more than 10,240 bytes, or `accuracy.txt` has no `hash=` line.
      In `assemble`, the whole log cannot be read.
    why: |
      The whole log can have gigabytes. Its hash lets a reviewer ask for it later.
    source: |
      The official checker asks for both; `truncate_accuracy_log.py` in mlcommons/inference provides them.
    command: mlcomply audit closed/Org
    bad: |
      $ truncate --size 1M closed/Org/results/box/whisper/Offline/accuracy/mlperf_log_accuracy.json
    good: |
      $ truncate --size 8K closed/Org/results/box/whisper/Offline/accuracy/mlperf_log_accuracy.json
    cure: |
      Build the submission with `mlcomply assemble`, which truncates and hashes a copy. Keep the raw run for the review.

  missing-file:
    summary: A file or folder that an Inference result needs is missing
    meaning: |
      It may be a log, `accuracy.txt`, `user.conf`, `README.md`, the measurements, a test's output or the source code.
      The official checker crashes on some of these. Here only the results that need the file fail.
    why: |
      Reviewers need these files to verify and to reproduce a result.
    source: |
      The official checker asks for them.
    command: mlcomply audit closed/Org
    bad: |
      $ rm closed/Org/results/box/whisper/Offline/user.conf
    good: |
      $ echo '*.Offline.target_qps = 50' > closed/Org/results/box/whisper/Offline/user.conf
    cure: |
      Add the file at the path that the finding gives.

  description-field:
    summary: A field of a system's or a result's description is missing or wrong
    meaning: |
      The file is `systems/<system>.json`, or a result's measurements. The number 0 counts as empty, and the text "0" does not.
      `submitter` and `division` must match the folders.
    why: |
      The published table is made from these fields.
    source: |
      The official checker lists the fields.
    command: mlcomply audit closed/Org
    bad: |
      $ sed -i 's/"available"/"planned"/' closed/Org/systems/box.json
    good: |
      $ sed -i 's/"available"/"preview"/' closed/Org/systems/box.json
    cure: |
      Add or correct the field. Write "N/A" where it does not apply.

  compliance-test:
    summary: A compliance test has not passed
    meaning: |
      The test's `verify_*.txt` does not say that it has passed. TEST01 may instead show that two accuracies agree.
      The open division needs no tests, except for endpoints results.
      It is advice where the official verifier passes a test, and the whole of its log does not bear that out.
    why: |
      The tests show that a system does not cache, and gives the same responses when it is timed.
    source: |
      Inference Rules 2.5, "Benchmark detection is not allowed", and 2.6, "Input-based optimization is not allowed".
    command: mlcomply audit closed/Org
    bad: |
      $ echo 'TEST FAIL' > closed/Org/results/box/whisper/Offline/TEST01/verify_performance.txt
    good: |
      $ echo 'TEST PASS' > closed/Org/results/box/whisper/Offline/TEST01/verify_performance.txt
    cure: |
      Run the test with the `audit.config` that `mlcomply plan --out` writes. `mlcomply assemble` verifies it.

  power-session:
    summary: The power measurement of an Inference result is not in order
    meaning: |
      The files of `performance/power`, `ranging` and `run_1` must be one unchanged session of MLCommons' power tool.
      Its meter must be accepted, its clocks must agree, and the run must not draw 5% less than the ranging run.
      It is advice if the run is too short for that last comparison.
    why: |
      A meter that is out of range, or a window that misses the run, gives a wrong figure.
    source: |
      The Power working group's checker, which the official checker runs.
    command: mlcomply audit closed/Org
    bad: |
      $ mkdir closed/Org/results/box/whisper/Offline/performance/power
      $ echo '{}' > closed/Org/results/box/whisper/Offline/performance/power/client.json
    good: |
      $ rm -rf closed/Org/results/box/whisper/Offline/performance/power
    cure: |
      Measure again with the round's power tool, and edit none of its files. Without `performance/power`, a result has no power.

  invalid-run:
    summary: LoadGen has judged the run INVALID
    meaning: |
      `result_validity` is not VALID, or the run has not met its duration, its number of queries or its constraints.
      An endpoints run gets this if it was interrupted, or if requests have failed. The official checker passes all of these.
      The live check takes it for an error, and gives it at the start if the settings leave the run no other end.
    why: |
      Reviewers can see it in the summary, and may have the result withdrawn.
    source: |
      Inference Rules 5.1, "LoadGen Operation".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "result_validity", "value": "INVALID", "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "result_validity", "value": "VALID", "metadata": {"is_error": false}}
    cure: |
      Change the setting that the help names, and run again.

  unusual-setting:
    summary: A setting of LoadGen is not the one that the rules fix
    meaning: |
      The latency percentile is lowered, equal issue is off, or the run has the wrong mode for its folder.
      The official checker looks at none of these.
    why: |
      The run then measures something easier than the others' runs.
    source: |
      Inference Rules 3, "Scenarios", and LoadGen's `mlperf.conf`.
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_target_latency_percentile", "value": 0.5, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_target_latency_percentile", "value": 0.99, "metadata": {"is_error": false}}
    cure: |
      Take the setting out of `user.conf`, and run again.

  audit-config:
    summary: A run has the settings of a compliance test
    meaning: |
      LoadGen has found an `audit.config` in its working folder, or the run repeats or never repeats its samples.
      The live check takes this for an error, unless the run is known to be a test's.
    why: |
      The file overrides all other settings, and is easily left behind after a test.
    source: |
      Inference Rules 5.1, "LoadGen Operation".
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_performance_issue_same", "value": true, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_performance_issue_same", "value": false, "metadata": {"is_error": false}}
    cure: |
      Remove `audit.config`, and run again. For a test's own run, give `--compliance-test TEST01`.

  run-mismatch:
    summary: An accuracy run or a test's run does not fit the result
    meaning: |
      The accuracy run has another scenario. Or the log of TEST01 or TEST04 lacks the test's setting, or its speed is
      further from the result's than the test allows. The official checker reads only the words TEST PASS.
      Or a test has run another model, or was verified against another reference than the result.
      In both suites, `assemble` fails with it for something in the submission that newer runs or copies have outdated.
    why: |
      Such a run says nothing about this result.
    source: |
      The `verify_performance.py` of each test in mlcommons/inference.
    command: mlcomply audit closed/Org
    bad: |
      $ sed -i 's/"Offline"/"Server"/' closed/Org/results/box/whisper/Offline/accuracy/mlperf_log_detail.txt
    good: |
      $ grep -q '"Offline"' closed/Org/results/box/whisper/Offline/accuracy/mlperf_log_detail.txt
    cure: |
      Repeat the accuracy run or the test with the result's system and settings.

  missing-evidence:
    summary: Something that reviewers need is missing, though the official checker passes it
    meaning: |
      It may be LoadGen's summary, the responses, a true hash, an open result's accuracy, `calibration.md`,
      or the power fields of a system. A system or a model's folder may also have no results.
    why: |
      A result that cannot be verified draws objections in review.
    source: |
      Inference Rules 8.1, "Weight Definition and Quantization", asks for the calibration. The earlier official checker asked for the rest.
    command: mlcomply audit closed/Org
    bad: |
      $ rm closed/Org/calibration.md
    good: |
      $ echo 'Weights are rounded to INT8 for each channel.' > closed/Org/calibration.md
    cure: |
      Add what the finding names.

  user-conf:
    summary: LoadGen drops a line of `user.conf`, or the run had other settings
    meaning: |
      LoadGen passes over a line whose scenario or key it does not know. It drops the whole file for a line that is not
      `NAME = NUMBER`, with the spaces. The finding also comes if a value in the file is not the one that the run has logged.
    why: |
      The run then has LoadGen's defaults, or the submitted file does not reproduce it.
    source: |
      This is mlcomply's own advice, about how LoadGen reads the file. The official checker only asks that it is there.
    command: mlcomply audit closed/Org
    bad: |
      $ echo '*.Offline.min_duration=600000' >> closed/Org/results/box/whisper/Offline/user.conf
    good: |
      $ echo '*.Offline.min_duration = 600000' >> closed/Org/results/box/whisper/Offline/user.conf
    cure: |
      Correct the line, and submit the file that the run was given. `mlcomply plan MODEL --out FOLDER` writes one for each run.

  old-loadgen:
    summary: A run has used a LoadGen that is too old for the round
    meaning: |
      `loadgen_version` is from before the previous round.
    why: |
      LoadGen has the round's settings built in, and an old one lacks its later corrections.
    source: |
      This is mlcomply's own advice. Inference Rules 5.1, "LoadGen Operation", describes its use.
    command: mlcomply check mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "loadgen_version", "value": "4.1 @ 0000000", "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "loadgen_version", "value": "6.0.17 @ 0000000", "metadata": {"is_error": false}}
    cure: |
      Build the harness with the round's LoadGen, and run again.

  wrong-unit:
    summary: The official table will label a figure in samples as Tokens/s
    meaning: |
      A language model's Offline result is derived from a stream run, or an endpoints result is Offline or Interactive.
      The official checker then takes samples a second, and labels them as tokens.
    why: |
      The published figure would look hundreds of times too low.
    source: |
      None; it is a fault of the official checker.
    command: mlcomply check --model llama3.1-8b-edge --scenario Offline mlperf_log_detail.txt
    bad: |
      :::MLLOG {"key": "effective_scenario", "value": "SingleStream", "metadata": {"is_error": false}}
      :::MLLOG {"key": "effective_performance_sample_count", "value": 5000, "metadata": {"is_error": false}}
      :::MLLOG {"key": "requested_use_token_latencies", "value": true, "metadata": {"is_error": false}}
    good: |
      :::MLLOG {"key": "effective_scenario", "value": "Offline", "metadata": {"is_error": false}}
      :::MLLOG {"key": "effective_performance_sample_count", "value": 5000, "metadata": {"is_error": false}}
      :::MLLOG {"key": "requested_use_token_latencies", "value": true, "metadata": {"is_error": false}}
      :::MLLOG {"key": "effective_samples_per_query", "value": 5000, "metadata": {"is_error": false}}
      :::MLLOG {"key": "effective_sample_concatenate_permutation", "value": true, "metadata": {"is_error": false}}
    cure: |
      Run Offline itself with LoadGen, or tell the review committee.
