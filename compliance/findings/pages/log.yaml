# The pages of ../table/log.def.
pages:
  missing-key:
    summary: A required key has no record
    meaning: |
      The rules of this round, benchmark and division ask for a key that the log never mentions.
      If the log has a key that is nearly the same, the finding points at that record.
      Near means another spelling, shortened words, or one word more or fewer.
      The live check gives this as advice when a setting is still missing at the first evaluation.
    why: |
      The log is the only evidence of how a run was set up and timed. What is not logged cannot be checked.
    source: |
      Submission Rules 5.9, "Logging requirements", has each log pass the official checker.
      That checker's rule files list the keys.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "train_sample", "value": 60000, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "train_samples", "value": 60000, "metadata": {}}
    cure: |
      Log the key, spelt as the finding spells it. `mlcomply rules BENCHMARK` lists all that a log must hold.

  repeated-key:
    summary: A key that is due once repeats with the same value
    meaning: |
      The log has several records of a key that should have one, and their values agree.
      It is an error where the rule says `strictly-once`. All keys that repeat are shown as one cause.
    why: |
      A repeat usually means that several ranks log, or that two launches share a file.
      Either can put a later record, such as a second `run_start`, in the wrong place too.
    source: |
      The official checker's rule files say which keys are due once. The written rules do not.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 128, "metadata": {}}
      :::MLLOG {"time_ms": 2001, "key": "global_batch_size", "value": 128, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 128, "metadata": {}}
    cure: |
      Log the key from one rank, and give each launch a file of its own.

  conflicting-values:
    summary: A key that is due once repeats with another value
    meaning: |
      Two records of one key disagree. The finding gives both values and both lines.
    why: |
      Nobody can tell which of the two values the run used.
    source: |
      The official checker's rule files say which keys are due once. The written rules do not.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 32, "metadata": {}}
      :::MLLOG {"time_ms": 2001, "key": "global_batch_size", "value": 128, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 128, "metadata": {}}
    cure: |
      Find the two calls, and keep the one that logs what the run uses.
      Look for a default that is logged before a flag overrides it, or for one rank's share logged as the whole.

  forbidden-key:
    summary: A key that must be absent is there
    meaning: |
      A rule with `count: never` names this key, and the log has a record of it.
      The demo forbids `deferred_values_dropped`, which the logger writes when it has lost values from the GPU.
    why: |
      Such a record says that something went wrong in the run or in its logging.
    source: |
      This is mlcomply's own rule, or that of your rule file. It is not from the MLPerf rules.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 69000, "key": "deferred_values_dropped", "value": 12, "metadata": {}}
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    good: |
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Remove what causes the record, and run again. For dropped values, log them less often or raise `ring_slots`.

  too-few-records:
    summary: A key has fewer records than its rule asks for
    meaning: |
      The rule gives a least number of records with `at_least`, and the log has fewer.
      Stable Diffusion, for example, needs the scores of at least two checkpoints.
    why: |
      Some checks need a series of records, and one record is not a series.
    source: |
      The number comes from the official checker's rule file for the benchmark, or from your own.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: checkpoint, at_least: 2}]}' > own.yaml
      :::MLLOG {"time_ms": 30000, "key": "checkpoint", "value": 1, "metadata": {}}
    good: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: checkpoint, at_least: 2}]}' > own.yaml
      :::MLLOG {"time_ms": 30000, "key": "checkpoint", "value": 1, "metadata": {}}
      :::MLLOG {"time_ms": 50000, "key": "checkpoint", "value": 2, "metadata": {}}
    cure: |
      Log the key each time its event happens. If the run ended early, run it again to its end.

  too-many-records:
    summary: Records that are judged in groups cover over 5,000 checkpoints
    meaning: |
      Some rules judge several records as one, such as the two scores of a Stable Diffusion checkpoint.
      mlcomply keeps at most 5,000 such groups, and this log has more.
    why: |
      The groups stay in memory until the log ends. A log that is not checked in full must not pass.
    source: |
      This is mlcomply's own limit. It is not from the MLPerf rules, and the official checker may pass the log.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: both, gathers: {key: fid, by: metadata.n, named: metadata.m}}]}' > own.yaml
      $ seq -f ':::MLLOG {"time_ms": 70000, "key": "fid", "value": 1, "metadata": {"n": %g, "m": "a"}}' 6000 >> run.log
    good: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: both, gathers: {key: fid, by: metadata.n, named: metadata.m}}]}' > own.yaml
      $ seq -f ':::MLLOG {"time_ms": 70000, "key": "fid", "value": 1, "metadata": {"n": %g, "m": "a"}}' 6 >> run.log
    cure: |
      Log an evaluation for each checkpoint, not for each training step.

  wrong-value:
    summary: A value is not one that the rules allow
    meaning: |
      A logged value differs from the fixed one, lies outside its bounds, or does not fit the values it is computed from.
      Texts are compared letter by letter. Numbers are compared exactly, unless the rule gives a tolerance.
      In `audit`, it can also be the `status` in a system's description.
    why: |
      Closed results can be compared because they train the same way. Only some settings may be tuned, within limits.
    source: |
      Training Rules 9.1, "Hyperparameters". Where its table and the official checker differ, it lets the checker decide.
      For a system's description, Submission Rules 5.7.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "opt_name", "value": "adam", "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "opt_name", "value": "sgd", "metadata": {}}
    cure: |
      Run with an allowed value, and log that. `mlcomply rules BENCHMARK` gives the limits.
      If the run was right and only the record is wrong, correct the call that logs it.

  wrong-type:
    summary: A value cannot be compared with its rule
    meaning: |
      The rule needs one kind of value and the record has another, such as a number in quotes or a null accuracy.
      In `audit`, it can also be a field of a system's description that must be a string.
    why: |
      The official checker cannot evaluate its rule on such a value, and fails the log or crashes.
    source: |
      This follows the official checker, whose rule files compute with the logged values.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": "0.1", "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.1, "metadata": {}}
    cure: |
      Log a plain number. Convert a tensor with `.item()`, and a flag's text with `float()` or `int()`.

  wrong-names:
    summary: The records of a key do not name each listed item once
    meaning: |
      Older rounds want one `weights_initialization` record for each tensor of the reference model.
      A listed name is missing or repeated, or a name is not on the list.
    why: |
      The records lead a reviewer to the code that gives each tensor its first values.
    source: |
      Training Rules 8.2, "Weight and Bias Initialization", ties closed runs to the reference's initialization.
      The names come from the official checker's rule files.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: init, each_once: {of: metadata.tensor, names: [fc1, fc2]}}]}' > own.yaml
      :::MLLOG {"time_ms": 2000, "key": "init", "value": null, "metadata": {"tensor": "fc1"}}
      :::MLLOG {"time_ms": 2000, "key": "init", "value": null, "metadata": {"tensor": "module.fc2"}}
    good: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: init, each_once: {of: metadata.tensor, names: [fc1, fc2]}}]}' > own.yaml
      :::MLLOG {"time_ms": 2000, "key": "init", "value": null, "metadata": {"tensor": "fc1"}}
      :::MLLOG {"time_ms": 2000, "key": "init", "value": null, "metadata": {"tensor": "fc2"}}
    cure: |
      Map your tensors' names to those that `mlcomply rules BENCHMARK` lists, and log each from one rank.

  missing-field:
    summary: A record or a system's description lacks a member
    meaning: |
      The record is there, but its metadata or value lacks a member that the rule reads.
      In `audit`, it can also be a required field of a system's description.
    why: |
      The members say how far training had come and how it ended. The convergence test is computed from them.
    source: |
      The official checker's rule files name the members.
      Training Rules 13.1, "RCP Rules and Guidelines", says how progress is reported.
      For a system's description, Submission Rules 5.7.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Add the member to every record of that key. In a description, an empty string will do where a field does not apply.

  wrong-order:
    summary: A record comes too early or too late
    meaning: |
      A record precedes one that it must follow, or follows one that it must precede.
      It also comes too early if its rule reads a later key, as a learning rate's rule may read the batch size.
      The order is that of the lines. Only round 0.5.0 sorts records by time.
    why: |
      The order marks off initialization from the timed run.
      The official checker reads a log once from the top, so a rule sees only the records above it.
    source: |
      Training Rules 11, "Run Results", says what is timed. The official checker's rule files give the order of the keys.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 9000, "key": "run_start", "value": null, "metadata": {}}
      :::MLLOG {"time_ms": 10000, "key": "init_stop", "value": null, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 9000, "key": "init_stop", "value": null, "metadata": {}}
      :::MLLOG {"time_ms": 10000, "key": "run_start", "value": null, "metadata": {}}
    cure: |
      Move the call as the help says. Log these records from one rank, so that their order is certain.

  wrong-duration:
    summary: The time between two records is out of bounds
    meaning: |
      Most often, initialization took too long: the time from the first `init_start` to `init_stop` is over the limit.
      From round 2.0.0 on, that is 30 minutes in the closed division and 4 hours in the open one.
    why: |
      Initialization is not part of the score. The limit keeps a run from doing unbounded work off the clock.
    source: |
      Training Rules 11, "Run Results".
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 0, "key": "init_start", "value": null, "metadata": {}}
      :::MLLOG {"time_ms": 2400000, "key": "init_stop", "value": null, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 0, "key": "init_start", "value": null, "metadata": {}}
      :::MLLOG {"time_ms": 9000, "key": "init_stop", "value": null, "metadata": {}}
    cure: |
      Shorten the initialization, or log `init_stop` and `run_start` before the limit and do the rest on the clock.

  off-schedule:
    summary: Records miss the schedule of a rule of your own
    meaning: |
      A rule's `schedule` asks for a record at regular points of progress. One is missing, or lies between the points.
      The built-in benchmarks report this as the advice `eval-schedule`.
    why: |
      Runs that are evaluated at different points do not have the same chances to stop.
    source: |
      This comes from your rule file, not from the MLPerf rules.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: saved, schedule: {of: metadata.step, every: 100}}]}' > own.yaml
      :::MLLOG {"time_ms": 30000, "key": "saved", "value": null, "metadata": {"step": 100}}
      :::MLLOG {"time_ms": 50000, "key": "saved", "value": null, "metadata": {"step": 250}}
    good: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: saved, schedule: {of: metadata.step, every: 100}}]}' > own.yaml
      :::MLLOG {"time_ms": 30000, "key": "saved", "value": null, "metadata": {"step": 100}}
      :::MLLOG {"time_ms": 50000, "key": "saved", "value": null, "metadata": {"step": 200}}
    cure: |
      Log the record at each point of the schedule, with the progress made by then.

  target-missed:
    summary: No evaluation reaches the quality target
    meaning: |
      None of the log's evaluations meets the benchmark's target. The finding shows the one that came nearest.
    why: |
      The score is the time that it takes to reach the target. A run that stops short of it has no such time.
    source: |
      Training Rules 9.4, "Quality measure". The targets are in 4.1, "Closed Division".
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.893, "metadata": {"epoch_num": 3}}
    good: |
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 3}}
    cure: |
      Train until the target is reached, and log that evaluation.
      Check the unit too: an accuracy is a fraction, not a percentage.

  no-matching-record:
    summary: No record of a key has a required property
    meaning: |
      A rule with `some` wants at least one record of a certain kind, and the log has only others.
      In round 0.5.0, for example, most benchmarks need an `eval_accuracy` of epoch 0.
    why: |
      The rule looks for proof that something happened, such as counting epochs from the expected number.
    source: |
      This follows the official checker of round 0.5.0, or your rule file.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: epoch_start, some: {of: metadata.epoch_num, equals: 1}}]}' > own.yaml
      :::MLLOG {"time_ms": 10000, "key": "epoch_start", "value": null, "metadata": {"epoch_num": 2}}
    good: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: epoch_start, some: {of: metadata.epoch_num, equals: 1}}]}' > own.yaml
      :::MLLOG {"time_ms": 10000, "key": "epoch_start", "value": null, "metadata": {"epoch_num": 1}}
    cure: |
      Log the record that the finding describes. Look for a counter that is off by one.

  unknown-benchmark:
    summary: The round has no such benchmark
    meaning: |
      `submission_benchmark` names no benchmark of the round that the log is checked against.
      With `--config`, the log selects a rule file that does not exist.
    why: |
      The name selects the rules. Without them, the hyperparameters and the target go unchecked.
    source: |
      Training Rules 3, "Benchmarks", lists the suite. The official checker's rule files give the spelling.
    command: mlcomply check --usage demo run.log
    bad: |
      :::MLLOG {"time_ms": 1000, "key": "submission_benchmark", "value": "fashion-resnet", "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 1000, "key": "submission_benchmark", "value": "fashion_resnet", "metadata": {}}
    cure: |
      Correct the name, or give the log's own round with `--usage` and `--ruleset`.
      For a benchmark of your own, add its rule file with `--rules`.

  cannot-pass:
    summary: The rules pass no log of this kind
    meaning: |
      Whatever else the log holds, its benchmark, division and round cannot pass together.
      The official tools stop with an error on these:

      - `minigo` at level 2 of round 0.5.0.
      - Open `gpt3` up to 3.1.0, and open `llama2_70b_lora` up to 4.1.0.

      A rule of your own gives it with `refuse`. With `--config`, it means that over 100 rule files were chained.
    why: |
      mlcomply gives the official verdict even where that comes from a gap in the official tools.
    source: |
      This follows the official checker, or your rule file. The written rules do not forbid these runs.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: dtype, when: {dtype: fp4}, refuse: fp4 is not approved}]}' > own.yaml
      :::MLLOG {"time_ms": 2000, "key": "dtype", "value": "fp4", "metadata": {}}
    good: |
      $ echo '{rounds: demo 1.0.0, rules: [{key: dtype, when: {dtype: fp4}, refuse: fp4 is not approved}]}' > own.yaml
      :::MLLOG {"time_ms": 2000, "key": "dtype", "value": "fp32", "metadata": {}}
    cure: |
      Check the log with the level or round that the help names.

  failed-check:
    summary: A check of an official rule file fails, and has no one expected value
    meaning: |
      With `--config`, a Python expression in the rule file is false for this log.
      It is no plain comparison, so mlcomply cannot say which value would do. The help gives the expression's file and line.
    why: |
      `--config` runs MLCommons' rule files as they are, and each of their checks counts.
    source: |
      The rule file that you gave.
    command: mlcomply check --config official.yaml run.log
    bad: |
      $ echo "- KEY: {NAME: opt_name, CHECK: \"v['value'].startswith('sgd')\"}" > official.yaml
      :::MLLOG {"time_ms": 2000, "key": "opt_name", "value": "momentum_sgd", "metadata": {}}
    good: |
      $ echo "- KEY: {NAME: opt_name, CHECK: \"v['value'].startswith('sgd')\"}" > official.yaml
      :::MLLOG {"time_ms": 2000, "key": "opt_name", "value": "sgd", "metadata": {}}
    cure: |
      Read the expression at that line, in which `v` is the record. Run with a value that makes it true.

  malformed-record:
    summary: A line has the marker but no whole record
    meaning: |
      What follows the marker is cut off, is mixed with other output, or lacks a part such as `metadata`.
      In a power log this is advice, and the energy leaves the record out.
      A last line that the file ends in is named as cut off. If not even its marker is whole, that is advice.
    why: |
      A record that cannot be read may be the one that breaks a rule. The official checker fails the log for it.
    source: |
      This follows the official parser. Submission Rules 5.9, "Logging requirements", has each log pass the official checker.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "eval_samples", "val 37%|###   | 370/1000
    good: |
      :::MLLOG {"time_ms": 2000, "key": "eval_samples", "value": 10000, "metadata": {}}
    cure: |
      Write each record and its line end in one call, to a file that no progress bar or other rank writes to.
      If the file ends inside a record, get the rest of it, or run again.

  record-too-large:
    summary: A record is over 16 MiB, 256 levels or 100,000 members
    meaning: |
      One record is too long, too deeply nested or too wide. The log is not read further, and fails.
    why: |
      The limits bound the memory and the stack that a log can take. A log that is not checked in full must not pass.
    source: |
      This is mlcomply's own limit. It is not from the MLPerf rules, and the official checker may pass the log.
    command: mlcomply check run.log
    bad: |
      $ printf ':::MLLOG {"time_ms": 70000, "key": "notes", "value": "%20000000s", "metadata": {}}\n' x >> run.log
    good: |
      $ printf ':::MLLOG {"time_ms": 70000, "key": "notes", "value": "see notes.txt", "metadata": {}}\n' >> run.log
    cure: |
      Write large data, such as a tensor or a whole configuration, to a file of its own.

  no-records:
    summary: The file holds no record of this round
    meaning: |
      The message says which of these it is:

      - The file is empty, or no line has the marker.
      - The file is UTF-16, as Windows PowerShell's `>` writes it.
      - The records have the line format of another round.
    why: |
      Checking nothing is never a pass.
    source: |
      Submission Rules 5.5, "Submission content", and 5.9, "Logging requirements", ask for a log that can be verified.
    command: mlcomply check job.out
    bad: |
      $ echo 'epoch 3: accuracy 0.904' > job.out
    good: |
      $ echo 'epoch 3: accuracy 0.904' | cat - run.log > job.out
    cure: |
      Turn compliance logging on, and check the file that the log went to.
      Convert UTF-16 with `iconv -f UTF-16 -t UTF-8`. For another format, give the log's own round with `--ruleset`.

  second-attempt:
    summary: A relaunch was appended to the log
    meaning: |
      The records that open a run come again, after training has begun or over a minute later.
      This one finding stands for all that the attempts break together, and says whether the last passes by itself.
      It is as grave as the gravest of those findings, so the verdict is the official one. Most often it is an error.
    why: |
      A scheduler that requeues a job often appends to the same file. Its keys then repeat, and its times span two runs.
    source: |
      This is mlcomply's own advice. Training Rules 11, "Run Results", times a run as one unbroken period.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
      :::MLLOG {"time_ms": 900000, "key": "cache_clear", "value": true, "metadata": {}}
      :::MLLOG {"time_ms": 900000, "key": "init_start", "value": null, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Give each launch a file of its own. The help gives the line at which the last attempt begins.
      `mlcomply assemble` cuts a job's output into its runs, and `score`, `show` and the live check take each by itself.

  clock-order:
    summary: The times contradict the order of the run
    meaning: |
      The run time is zero or negative, or a record of training or evaluation is over a second older than `run_start`.
    why: |
      The score is the time of `run_stop` minus that of `run_start`. Work that is older than `run_start` is not in it.
    source: |
      This is mlcomply's own advice. Training Rules 11, "Run Results", has the clock running before any data is read.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 10000, "key": "run_start", "value": null, "metadata": {}}
      :::MLLOG {"time_ms": 4000, "key": "epoch_start", "value": null, "metadata": {"epoch_num": 1}}
    good: |
      :::MLLOG {"time_ms": 10000, "key": "run_start", "value": null, "metadata": {}}
      :::MLLOG {"time_ms": 10000, "key": "epoch_start", "value": null, "metadata": {"epoch_num": 1}}
    cure: |
      Log `run_start` before the data is touched. Stamp it and `run_stop` with one clock, and keep the nodes' clocks in step.

  status-mismatch:
    summary: The status of `run_stop` disagrees with the quality reached
    meaning: |
      In the closed division, the run reached its target and its status is not `success`, or the other way round.
    why: |
      The log's check goes by the evaluations, but the convergence test goes by the status.
      A log that passes can so count as a run that did not converge.
    source: |
      This is mlcomply's own advice. Training Rules 12, "Benchmark Results", limits the runs that do not converge.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 3}}
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "SUCCESS"}}
    good: |
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 3}}
      :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Log `success`, in lower case, if the target was reached. Otherwise log `aborted`.

  eval-schedule:
    summary: Evaluations are missing from the benchmark's schedule, or off it
    meaning: |
      The benchmark is evaluated after each fixed amount of training. The log skips such a point, or evaluates elsewhere.
      One finding lists the points that are missing, shifted or extra, up to 20 of each.
      `llama31_8b`, for example, is evaluated every 12,288 samples, rounded up to whole batches.
    why: |
      Evaluating less often saves time, and evaluating more often can stop a run sooner. Reviewers may object to either.
    source: |
      Training Rules 9.4, "Quality measure", gives the schedules. The official checker tests few of them, so this is advice.
    command: mlcomply check --ruleset 5.1.0 llama31_8b.log
    bad: |
      :::MLLOG {"time_ms": 40000, "key": "eval_accuracy", "value": 4.1, "metadata": {"samples_count": 12288}}
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 3.29, "metadata": {"samples_count": 36864}}
    good: |
      :::MLLOG {"time_ms": 40000, "key": "eval_accuracy", "value": 4.1, "metadata": {"samples_count": 12288}}
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 3.29, "metadata": {"samples_count": 24576}}
    cure: |
      Evaluate at each point of the schedule, and log each result with the progress made by then.
      `mlcomply plan BENCHMARK --batch N` gives the schedule.

  cache-not-cleared:
    summary: The caches were not cleared before the run
    meaning: |
      `cache_clear` is false, or follows `run_start` by over a second.
    why: |
      A run that finds its data in memory skips reading that other runs have to do.
    source: |
      Training Rules 6.1, "Data State at Start of Run".
      The official checker only tests that the key is there, so this is advice.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 1000, "key": "cache_clear", "value": false, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 1000, "key": "cache_clear", "value": true, "metadata": {}}
    cure: |
      Flush the caches of every node before `run_start`, and then log true.

  unchecked-value:
    summary: A value breaks the written rules, though the official checker lets it pass
    meaning: |
      The written rules fix or limit this hyperparameter, and the logged value does not fit.
      `llama31_8b`, for example, ends at a tenth of its base learning rate.
    why: |
      The log passes the official checker, but a reviewer who compares it with the rules may object.
    source: |
      The table in Training Rules 9.1, "Hyperparameters". The official checker does not test this value, so this is advice.
    command: mlcomply check --ruleset 5.1.0 llama31_8b.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.001, "metadata": {}}
      :::MLLOG {"time_ms": 2000, "key": "opt_end_learning_rate", "value": 0, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.001, "metadata": {}}
      :::MLLOG {"time_ms": 2000, "key": "opt_end_learning_rate", "value": 0.0001, "metadata": {}}
    cure: |
      Run with the value that the rules give. If the reference implementation differs from them, ask the working group.

  hidden-record:
    summary: Two records share a line
    meaning: |
      A line has two markers. The official parser takes only the last record, and so does mlcomply.
    why: |
      The first record is lost without an error. It may turn up as a missing key, or not at all.
    source: |
      This is mlcomply's own advice, about how the official parser reads a line.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 1, "key": "a", "value": 1, "metadata": {}}:::MLLOG {"time_ms": 1, "key": "b", "value": 2, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 1, "key": "a", "value": 1, "metadata": {}}
      :::MLLOG {"time_ms": 1, "key": "b", "value": 2, "metadata": {}}
    cure: |
      Write each record with its line end in one call, or give each rank a file of its own.

  other-format:
    summary: Lines in another round's format were left out
    meaning: |
      The file mixes line formats. Without `--ruleset`, mlcomply checks the commonest one and leaves out the other lines.
    why: |
      The lines that were left out may be the run that you meant to check.
    source: |
      This is mlcomply's own advice. It is not from the MLPerf rules.
    command: mlcomply check run.log
    bad: |
      :::MLL 2.000 opt_momentum: {"value": 0.9, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "opt_momentum", "value": 0.9, "metadata": {}}
    cure: |
      Say with `--ruleset` which round the log belongs to. If a library still logs in the old format, update it.

  training-after-stop:
    summary: Training goes on after the time of `run_stop`
    meaning: |
      A block or an epoch has a time that is over a second later than that of `run_stop`. These do not count:

      - Evaluations, which may be made after the clock has stopped.
      - With such evaluations, training that is not known to lead up to the checkpoint that passed.
        That goes by `samples_count`, `step_num` or `epoch_num`.
      - Otherwise, records after `run_stop` that only close the last block or epoch.
    why: |
      The score ends at `run_stop`. A `run_stop` that is dated back too far leaves a part of the training out of it.
    source: |
      This is mlcomply's own advice. Training Rules 9.4, "Quality measure", stops the clock at the passing checkpoint.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 30000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    good: |
      :::MLLOG {"time_ms": 68000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Give `run_stop` a time after the last weight update of the checkpoint that passed.

  misspelt-key:
    summary: A key is nearly one that the rules would check
    meaning: |
      The rules check an optional key where it is logged. The log lacks that key, and has one that is nearly the same.
    why: |
      Under the wrong name, the value is not checked. A later round may also require the key.
    source: |
      This is mlcomply's own advice.
    command: mlcomply check --ruleset 6.0.0 llama31_8b.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "lowest_numerical_precision_linear", "value": "fp8", "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "lowest_numerical_precision_in_linear", "value": "fp8", "metadata": {}}
    cure: |
      Spell the key as the rules do. If the rule is in a file of your own, the misspelling may be there.

  placeholder:
    summary: A name is still a template's placeholder
    meaning: |
      `submission_org`, `submission_platform`, `config_filename` or a field of a system's description was not filled in.
      Examples are `PLATFORM_PLACEHOLDER`, `your_org`, `<name>`, `${SYSTEM}`, `TODO` and `reference_implementation`.
    why: |
      Logs and descriptions are published as they are. With a placeholder, nobody can tell whose run a log is.
    source: |
      This is mlcomply's own advice. The official checker only tests that the name is not empty.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "submission_platform", "value": "8xPLATFORM_PLACEHOLDER", "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "submission_platform", "value": "box", "metadata": {}}
    cure: |
      Set the name in the job's script or environment, and run again.

  other-round:
    summary: The rules are those of another round
    meaning: |
      The log fails in the round of `--ruleset`, and passes in the round that its date fits.
      Or, with `--config`, an official rule file chains to one in another round's folder.
      Or the seeds of an Inference run are those of another round than its date.
    why: |
      The findings may come from the choice of rules, and not from the run.
    source: |
      This is mlcomply's own advice.
    command: mlcomply check --ruleset 6.1.0 llama31_8b.log
    bad: |
      $ sed -i -E 's/"time_ms": ([0-9]{4}),/"time_ms": 0\1,/; s/"time_ms": /&17580000/' llama31_8b.log
    good: |
      :::MLLOG {"time_ms": 2000, "key": "config_filename", "value": "box.sh", "metadata": {}}
      $ for key in {tensor,pipeline,context,expert}_parallelism micro_batch_size; do
      $   echo ':::MLLOG {"time_ms": 2000, "key": "'$key'", "value": 1, "metadata": {}}'
      $ done >> llama31_8b.log
      $ for key in lowest_numerical_precision_in_{linear,attn,comm}; do
      $   echo ':::MLLOG {"time_ms": 2000, "key": "'$key'", "value": "fp8", "metadata": {}}'
      $ done >> llama31_8b.log
    cure: |
      Give the round that the help names. If the log is meant for the other round, cure its errors.
      In Inference, use the LoadGen of the round that the run is for, or correct the machine's clock.

  diverged:
    summary: An evaluation is not a number
    meaning: |
      A quality is NaN. The finding points at the first such record.
      `assemble`, `plan` and `score` take such a run for dead even while its job goes on.
    why: |
      A run hardly recovers from this, and uses its machines until its time limit.
    source: |
      This is mlcomply's own advice. Training Rules 12, "Benchmark Results", counts a run that does not converge as the slowest.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": NaN, "metadata": {"epoch_num": 3}}
    good: |
      :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 3}}
    cure: |
      End the run, and keep its log, since it counts as a run that has failed.
      With `--live-check abort --stop-on diverged`, `run` and `watch` stop the job.

  uncovered-batch:
    summary: A running job's batch size is above all reference convergence points
    meaning: |
      The live check gives this once a closed run has logged its batch size. The log itself can still pass.
      `score` and `audit` fail the result with `batch-not-covered`.
    why: |
      Each run of the job is wasted, unless reference points are made for its batch size.
    source: |
      This is mlcomply's own advice. Training Rules 13, "Reference Convergence Points (RCPs)", asks for the points.
    command: mlcomply watch --once run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 1024, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 256, "metadata": {}}
    cure: |
      Choose a batch size that `mlcomply plan BENCHMARK` lists, or one between two of those.
      With `--live-check abort --stop-on uncovered-batch`, `run` and `watch` stop the job.

  silent-run:
    summary: A run has logged no record for a long time
    meaning: |
      The run has not stopped, and its next record is overdue. `watch` shows its state as `silent`.
      In Training, that is after five times the longest gap between its records so far.
      It is never before half an hour, or before three hours until the first evaluation.
    why: |
      A job that hangs keeps its machines until its time limit.
    source: |
      This is mlcomply's own advice. It is not from the MLPerf rules.
    command: mlcomply watch --once run.log
    bad: |
      $ sed -i /run_stop/d run.log
      $ touch -d '4 hours ago' run.log
    good: |
      $ touch -d '4 hours ago' run.log
    cure: |
      See whether the job hangs, as in a collective that waits for a dead rank.
      With `--live-check abort --stop-on silent-run`, `run` and `watch` stop the job.

  resumed-run:
    summary: A run goes on from a checkpoint
    meaning: |
      `init_checkpoint_step` is above 0, and the benchmark's rules do not start from such a checkpoint, as GPT-3's do.
      `assemble` and `plan` leave the run out.
    why: |
      Its time leaves out the steps before the checkpoint, so a score with it would be too good.
    source: |
      This is mlcomply's own advice. Training Rules 11, "Run Results", times a run as one unbroken period.
    command: mlcomply check run.log
    bad: |
      :::MLLOG {"time_ms": 2000, "key": "init_checkpoint_step", "value": 2000, "metadata": {}}
    good: |
      :::MLLOG {"time_ms": 2000, "key": "init_checkpoint_step", "value": 0, "metadata": {}}
    cure: |
      Make each run of a result from its first step on. Give each run an empty folder for its checkpoints.

  unused-rules:
    summary: A file of `--rules` was not applied
    meaning: |
      The file is for another benchmark or round, or none of its rules is about a record of the log.
      Among several logs, only a file that applied to none is named.
      If no file of `--rules` applied to any log, the exit status is 2.
    why: |
      The log passes without having been held to those rules.
    source: |
      This is mlcomply's own advice.
    command: mlcomply check --rules own.yaml run.log
    bad: |
      $ echo '{benchmark: fashion-resnet, rounds: demo 1.0.0, rules: {key: opt_name, equals: sgd}}' > own.yaml
    good: |
      $ echo '{benchmark: fashion_resnet, rounds: demo 1.0.0, rules: {key: opt_name, equals: sgd}}' > own.yaml
    cure: |
      Correct the file's `benchmark`, `rounds` or keys, or leave the file out.
