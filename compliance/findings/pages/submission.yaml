# The pages of ../table/submission.def.
pages:
  wrong-run-count:
    summary: A result does not have exactly its number of logs
    meaning: |
      Each benchmark takes a fixed number of runs, and the folder has more or fewer `result_*.txt`.
      HPC weak scaling may have more. In `score`, too many is a warning, and too few is `provisional`.
      In `assemble`, later runs have changed which ones the rules take.
    why: |
      Run times vary. A fixed number of runs steadies the score, and leaves no room to pick the best.
    source: |
      Training Rules 12, "Benchmark Results", gives the numbers. 12.1, "Scoring", says how to choose among more runs.
      Refusing a folder with more follows the official package checker.
    command: mlcomply audit Org
    bad: |
      $ cd Org/results/box/fashion_resnet
      $ mv result_4.txt run_4.log
    good: |
      $ cd Org/results/box/fashion_resnet
      $ ls result_0.txt result_1.txt result_2.txt result_3.txt result_4.txt
    cure: |
      Add the missing runs, each unpacked and named `result_N.txt`.
      With too many, submit those that `mlcomply score` names as the window, and keep the others for the review.
      `mlcomply assemble` chooses them, if it is given all runs and a new folder.

  provisional:
    summary: The score is from fewer runs than a result takes
    meaning: |
      `score` gives a figure for the runs so far. It will change as the other runs come in.
    why: |
      An early figure helps to plan, but it is no result. `audit` fails the same folder with `wrong-run-count`.
    source: |
      This is mlcomply's own warning. Training Rules 12, "Benchmark Results", gives the number of runs.
    command: mlcomply score runs
    bad: |
      $ mkdir runs && cp Org/results/box/fashion_resnet/result_[0-2].txt runs
    good: |
      $ mkdir runs && cp Org/results/box/fashion_resnet/result_[0-4].txt runs
    cure: |
      Make the remaining runs.

  dropped-run:
    summary: A run does not comply, and is dropped from the score
    meaning: |
      A log of the result fails its check. It stands in for the slowest run, which the score leaves out anyway.
      The result can still pass, and that log's errors are shown as warnings.
    why: |
      The allowance is meant for a run that did not converge. The official tools also grant it for most other faults.
    source: |
      Training Rules 12, "Benchmark Results".
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.893, "metadata": {"epoch_num": 3}}
      result_0.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "aborted"}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 3}}
      result_0.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      If the run did not converge, nothing needs doing. Otherwise, cure what its findings say before a reviewer asks.

  unfinished-run:
    summary: A job's output has no finished run yet, and is left out of the score
    meaning: |
      `score` was given job outputs, not `result_*.txt` files. This run has not started, or may still be running.
      The other runs are scored without it.
    why: |
      A run that has started and died counts as a failed one, and so does a `result_*.txt` without `run_stop`.
      A run is taken for dead once another follows it, it has diverged, or its file is as old as `silent-run` says.
    source: |
      This is mlcomply's own. Training Rules 12, "Benchmark Results", counts a run that does not converge as the slowest.
    command: mlcomply score Org/results/box/fashion_resnet
    bad: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do mv result_$i.txt slurm-$i.out; done
      $ head -n 14 slurm-0.out > slurm-5.out
    good: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do mv result_$i.txt slurm-$i.out; done
    cure: |
      Wait for the job, or find out why it ended. Keep its output, since a reviewer may ask for all runs.

  too-many-failed-runs:
    summary: More runs fail than a result may drop
    meaning: |
      A result may have one log that fails its check, or four for `unet3d`. This one has more.
      With `--werror`, a warning fails a log too.
    why: |
      The score leaves out only its slowest runs. One more failed run would have to count, and it has no valid time.
    source: |
      Training Rules 12, "Benchmark Results".
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "train_samples", "value": 50000, "metadata": {}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "train_samples", "value": 50000, "metadata": {}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "train_samples", "value": 60000, "metadata": {}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "train_samples", "value": 60000, "metadata": {}}
    cure: |
      Cure what the findings of those logs say, and make a new set of runs.

  too-fast:
    summary: The runs converge faster than the reference allows
    meaning: |
      The runs need fewer epochs or samples than the reference convergence points (RCPs) at their batch size.
      The gap is more than chance explains, by a one-sided t-test at 5%. With the waiver `rcp-bypass`, this is a warning.
    why: |
      The closed division compares systems. Runs that learn faster than the reference probably train something else.
    source: |
      Training Rules 13, "Reference Convergence Points (RCPs)". The waiver is in 13.1, and its review in 13.2.
    command: mlcomply audit Org
    bad: |
      result_*.txt: :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 2}}
    good: |
      result_*.txt: :::MLLOG {"time_ms": 69000, "key": "eval_accuracy", "value": 0.904, "metadata": {"epoch_num": 3}}
    cure: |
      Check that the logged progress is counted as in the reference. Then compare the model, the data and the evaluation.
      If all is right, submit with `rcp-bypass` and tell the results chair.

  batch-not-covered:
    summary: No reference convergence point covers the batch size
    meaning: |
      The batch size is above all reference points. Or it is below them all, and the runs are too fast for the smallest.
      With the waiver `rcp-bypass`, this is a warning.
    why: |
      Convergence depends on the batch size. Between two points it is interpolated, but beyond them it is unknown.
    source: |
      Training Rules 13, "Reference Convergence Points (RCPs)". 13.1 says how and when to supply new points.
    command: mlcomply audit Org
    bad: |
      result_*.txt: :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 1024, "metadata": {}}
    good: |
      result_*.txt: :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 256, "metadata": {}}
    cure: |
      Choose a batch size in the range that the finding or `mlcomply plan` gives, or have reference points made for yours.
      `mlcomply score --custom_rcps FILE` tests against new points.

  not-converged:
    summary: Too many runs lack the status `success`
    meaning: |
      The convergence test counts a run only if its `run_stop` has the status `success`.
      More runs lack that than the result may drop. `rcp-bypass` does not waive this.
    why: |
      A result must show that its settings reach the target reliably.
    source: |
      Training Rules 12, "Benchmark Results". Going by the status follows the official RCP checker.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "aborted"}}
      result_1.txt: :::MLLOG {"time_ms": 71000, "key": "run_stop", "value": null, "metadata": {"status": "aborted"}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
      result_1.txt: :::MLLOG {"time_ms": 71000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Make a new set of runs, with hyperparameters that converge.
      If these runs did reach the target, correct the status that your code logs.

  convergence-unknown:
    summary: The logs do not give what the convergence test needs
    meaning: |
      The test cannot be made, for one of these reasons. `rcp-bypass` does not waive this.

      - The logs disagree on the batch size or the benchmark, or one has no batch size.
      - They name a benchmark that has no reference points.
      - A log does not say when it converged, or a record that the test reads is malformed.
    why: |
      The test compares the mean progress of all runs with the reference at one batch size.
    source: |
      Training Rules 13, "Reference Convergence Points (RCPs)". 13.1 says how progress is reported.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 128, "metadata": {}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 256, "metadata": {}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 128, "metadata": {}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "global_batch_size", "value": 128, "metadata": {}}
    cure: |
      Use one benchmark and one batch size in all runs, also in one that fails. Log each evaluation with its progress.

  missing-seed:
    summary: A log of a closed result has no seed
    meaning: |
      The log passes its own check without a `seed`, but the audit fails.
      The live check gives this as advice as soon as the run starts.
      Today's official tools also ask it of rounds before 4.1.0, and the help then says so.
    why: |
      The seeds show that the runs of a result are independent.
    source: |
      Training Rules 5.1, "Random numbers".
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "random_seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
    cure: |
      Log the run's seed under the key `seed`, from one rank.

  bad-seed:
    summary: The official seed check cannot read a log's seed
    meaning: |
      The seed is no integer, or its metadata lacks `file` or `lineno`.
      The check also fails on a malformed record anywhere in the log.
    why: |
      Seeds are compared as integers, together with the place in the source that logged them.
    source: |
      Training Rules 5.1, "Random numbers".
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": [1804289383, 846930886], "metadata": {"file": "train.py", "lineno": 40}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
    cure: |
      Log one integer, and derive each rank's seed from it. The logger adds the file and the line.

  repeated-seed:
    summary: One line of source logs the same seed twice in a result
    meaning: |
      Two records have the same seed, file and line. They may be in two logs, or in one that several ranks write.
    why: |
      Runs with one seed repeat each other, so a lucky seed would count several times.
    source: |
      Training Rules 5.1, "Random numbers". Counting a repeat within one log follows the official seed check.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 846930886, "metadata": {"file": "train.py", "lineno": 40}}
    cure: |
      Draw a new seed for each run, and log it from one rank.

  power-files:
    summary: A run's power files are missing, misnumbered or not as many as the others'
    meaning: |
      A result with a `power` folder needs `power/result_N` for each run.
      Each holds the same number of `node_*.txt` and of `sw_*.txt`, numbered from 0. A run without them fails.
      `assemble` also names power logs whose run has been removed.
    why: |
      The energy of a run is the sum over all its nodes and switches. A missing file would lower it.
    source: |
      Power Measurement Rules 3.1.2, "Measure All Nodes", and 3.3, "Measure all Runs".
      The layout is in Submission Rules 5.6.1.
    command: mlcomply audit Org
    bad: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do install -D ~/meter.txt power/result_$i/node_1.txt; done
    good: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do install -D ~/meter.txt power/result_$i/node_0.txt; done
    cure: |
      Give each run its folder, with `node_0.txt`, `node_1.txt` and so on. To submit without power, remove `power`.

  missing-system:
    summary: A system has results and no description
    meaning: |
      There is a folder `results/NAME`, but no file `systems/NAME.json`.
      A description that is there but incomplete gives `missing-field`, `wrong-type` or `wrong-value`.
    why: |
      The description says what was measured, and in which division.
    source: |
      Submission Rules 5.6.1 gives the layout, and 5.7 the fields.
    command: mlcomply audit Org
    bad: |
      $ mv Org/systems/box.json Org/systems/dgx.json
    good: |
      $ mv Org/systems/box.json Org/systems/dgx.json
      $ mv Org/results/box Org/results/dgx
    cure: |
      Describe the system, and give the file and the folder one name. Letter case counts.

  malformed-json:
    summary: A system's description is not a JSON object
    meaning: |
      The file is not one JSON object in UTF-8, or is over 1 MiB.
      Common causes are a comment, a byte order mark, and a comma before a closing bracket.
      For `privateid.json` this is advice.
    why: |
      The official tools cannot read the description, so the system's division is unknown.
    source: |
      Submission Rules 5.7 asks for the file. The limit on its size is mlcomply's own.
    command: mlcomply audit Org
    bad: |
      $ sed -i 's/"cooling": ""/"cooling": air/' Org/systems/box.json
    good: |
      $ sed -i 's/"cooling": ""/"cooling": "air"/' Org/systems/box.json
    cure: |
      Correct the line that the finding names, and save the file as plain UTF-8.

  malformed-params:
    summary: A line of `package_checker_params` stops the official script
    meaning: |
      The official script passes each line of the top-level file to the package checker as a flag.
      It stops at an unknown flag, at dashes of your own, and at a carriage return or byte order mark.
      At any level, mlcomply also refuses such a file if it is over 4 KiB.
    why: |
      The official check of the submission would end before it has looked at any result.
    source: |
      Training Rules 13.1, "RCP Rules and Guidelines", introduces the file. Its syntax follows the official script.
      The limit on its size is mlcomply's own.
    command: mlcomply audit Org
    bad: |
      $ printf -- '--rcp-bypass\n' > Org/package_checker_params
    good: |
      $ printf 'rcp-bypass\n' > Org/package_checker_params
    cure: |
      Put one flag on each line, without dashes, and end it with a bare newline.

  unreadable-file:
    summary: A file or folder cannot be read
    meaning: |
      A log, a description or a folder cannot be opened, or is no regular file. The message gives the cause.
      It is advice where the verdict does not need the file.
    why: |
      What cannot be read cannot be checked. Such a log fails the result even where one run may be dropped.
    source: |
      This is mlcomply's own rule. Submission Rules 5.5, "Submission content", lists what must be there.
    command: mlcomply audit Org
    bad: |
      $ mv Org/results/box/fashion_resnet/result_0.txt job.out
      $ ln -s job.out Org/results/box/fashion_resnet/result_0.txt
    good: |
      $ mv Org/results/box/fashion_resnet/result_0.txt job.out
      $ cp job.out Org/results/box/fashion_resnet/result_0.txt
    cure: |
      Put the file itself there, and let anyone read it.

  official-crash:
    summary: The official tools crash on this
    meaning: |
      The message names what they would crash on. These fail the audit:

      - A log that crashes the official checker, which therefore cannot be the run that is dropped.
      - Brackets in a system's name, or an HPC result that is under neither `strong` nor `weak`.
      - A power file whose name does not end in a number.

      These are advice:

      - A number in place of a string in a system's description.
      - A count of nodes, processors or accelerators that is no whole number.
    why: |
      A submission is verified with the official tools, and they have to get through it.
    source: |
      This follows the official tools. Submission Rules 5.2, "How to Submit", has each upload verified.
    command: mlcomply audit Org
    bad: |
      $ mv Org/systems/box.json 'Org/systems/box[8].json'
      $ mv Org/results/box 'Org/results/box[8]'
    good: |
      $ mv Org/systems/box.json Org/systems/box_x8.json
      $ mv Org/results/box Org/results/box_x8
    cure: |
      Follow the help, which is specific to the cause.

  duplicate-run:
    summary: Two logs seem to be of the same run
    meaning: |
      Two logs of a submission have the same start, stop and evaluations.
      Or two logs of a result have the same evaluations, in more digits than chance explains.
      Or two organisations that are audited together have the same run.
      In Inference, one performance run stands under two systems.
    why: |
      The first is usually a copied file. The second is usually a seed that is logged but has no effect.
    source: |
      This is mlcomply's own advice. Training Rules 12.1, "Scoring", asks for independent runs.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
      result_1.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 70000, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
      result_1.txt: :::MLLOG {"time_ms": 70412, "key": "run_stop", "value": null, "metadata": {"status": "success"}}
    cure: |
      Replace one of them with an independent run. Check that the seed reaches the initialization and the data order.

  mixed-hyperparameters:
    summary: The runs of a result differ in a hyperparameter
    meaning: |
      Two logs of one result give different values for a setting, such as the batch size or an `opt_` key.
    why: |
      The official checker judges each log alone, so both values may pass. But the score is then a mean of two experiments.
    source: |
      This is mlcomply's own advice. Training Rules 12.1, "Scoring", means a score to be what further runs would typically give.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.1, "metadata": {}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.2, "metadata": {}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.1, "metadata": {}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "opt_base_learning_rate", "value": 0.1, "metadata": {}}
    cure: |
      Make all runs of a result with one set of hyperparameters. Look for a log that is left over from tuning.
      `mlcomply assemble` leaves such logs out.

  identity-mismatch:
    summary: A log disagrees with its folder or system on whose run it is
    meaning: |
      A log's organisation, status, division or benchmark differs from the folder or the system's description.
      An organisation's name may differ in letter case and punctuation, or be part of a longer one.
      In `score`, the logs of a result name several platforms or divisions.
      In `assemble`, the system's description differs from that of `--system-json`.
    why: |
      The log may be in the wrong folder, or still carry the name from the code that it was adapted from.
    source: |
      This is mlcomply's own advice. Submission Rules 5.6.1 gives the layout.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 1000, "key": "submission_org", "value": "Acme", "metadata": {}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 1000, "key": "submission_org", "value": "Org", "metadata": {}}
    cure: |
      Correct whichever is wrong, or move the log to its own result.

  source-line:
    summary: A record names a line that the submitted code does not have
    meaning: |
      A record's `file` is under `benchmarks/BENCHMARK`, and is shorter than its `lineno`. Or the code there has none of
      the files that a log names. The first record of each key is tested.
      Where several files have that name, those count whose folders agree best with the logged path.
    why: |
      The code that is submitted is then not the code that ran, and a reviewer cannot find where the clock starts.
    source: |
      This is mlcomply's own advice. Submission Rules 5.6.1 gives the place of the code.
    command: mlcomply audit Org
    bad: |
      $ mkdir -p Org/benchmarks/fashion_resnet/implementations/own
      $ seq 20 > Org/benchmarks/fashion_resnet/implementations/own/train.py
      result_0.txt: :::MLLOG {"time_ms": 10000, "key": "run_start", "value": null, "metadata": {"file": "train.py", "lineno": 500}}
    good: |
      $ mkdir -p Org/benchmarks/fashion_resnet/implementations/own
      $ seq 600 > Org/benchmarks/fashion_resnet/implementations/own/train.py
      result_0.txt: :::MLLOG {"time_ms": 10000, "key": "run_start", "value": null, "metadata": {"file": "train.py", "lineno": 500}}
    cure: |
      Submit the code that made the runs.

  missing-code:
    summary: A submission lacks its code, or the configuration that a log names
    meaning: |
      There is no file in `benchmarks/`. Or, from round 6.1.0 on, no file there has the name that `config_filename` gives.
    why: |
      Without them, nobody can review or repeat the runs. The official checker looks for neither.
    source: |
      Submission Rules 5.6.1 gives the place of the code. The rule on `config_filename` is new in the Training Rules for 6.1.
    command: mlcomply audit Org
    bad: |
      $ mv Org/benchmarks Org/code
    good: |
      $ ls Org/benchmarks/fashion_resnet/implementations/own
    cure: |
      Put each implementation, with the configurations of its runs, in `benchmarks/BENCHMARK/implementations/NAME`.

  records-only:
    summary: A result's log has none of the framework's output
    meaning: |
      From round 6.1.0 on, each `result_*.txt` is to hold the job's whole output. This one has only records.
    why: |
      Reviewers read the rest to see what has run. The official checker does not ask for it.
    source: |
      The rule is new in the Training Rules for 6.1. They let the output be cut only where it is over 100 MiB.
    command: mlcomply audit v6.1/Org
    bad: |
      $ sed -i '/:::MLLOG/!d' v6.1/Org/results/box/llama31_8b/result_0.txt
    good: |
      $ grep -v :::MLLOG v6.1/Org/results/box/llama31_8b/result_0.txt
    cure: |
      Submit the job's output in place of the logger's own file. Given both, `mlcomply assemble` takes the fuller one.

  misread-record:
    summary: The official convergence test takes a record for that of another key
    meaning: |
      The official test looks for a key's name anywhere in a record: in a longer key, a value or a source file's name.
      mlcomply reads the parsed key. The finding gives the outcome of both readings.

      - Where the official reading fails the runs, this is an error. Where it crashes, the id is `official-crash`.
      - Where it passes them with another factor, its figures are the ones shown, since they bind.
    why: |
      The test then runs on a batch size or a progress that the runs never had.
    source: |
      This follows `read_submission_file` of the official RCP checker.
    command: mlcomply score Org/results/box/fashion_resnet
    bad: |
      result_*.txt: :::MLLOG {"time_ms": 69500, "key": "ema_eval_accuracy", "value": 0.9, "metadata": {"epoch_num": 30}}
    good: |
      result_*.txt: :::MLLOG {"time_ms": 69500, "key": "ema_accuracy", "value": 0.9, "metadata": {"epoch_num": 30}}
    cure: |
      Keep `global_batch_size`, `submission_benchmark`, `eval_accuracy` and `eval_error` out of other records.

  rcp-pruning:
    summary: The official pruning keeps a reference point that it should drop
    meaning: |
      A reference point is dropped if it converges slower than the line between two others. The official tool sweeps the
      points once, and so can keep such a point. This result is tested against one.
      The finding gives the mean and the verdict without it.
    why: |
      The slow point raises the limit, so honest runs can fail as too fast, or be scaled up.
    source: |
      Training Rules 13, "Reference Convergence Points (RCPs)", describes the pruning.
    command: mlcomply score Org/results/box/fashion_resnet --custom_rcps points.json
    bad: |
      $ point='"%s": {"BS": %s, "Epochs to converge": [%s, %s, %s]}'
      $ printf "{$point, $point, $point, $point}" a 64 1 1 1 b 128 1.9 1.9 1.9 c 192 2.9 2.9 2.9 d 256 3 3 3 > points.json
    good: |
      $ point='"%s": {"BS": %s, "Epochs to converge": [%s, %s, %s]}'
      $ printf "{$point, $point}" a 64 1 1 1 d 256 3 3 3 > points.json
    cure: |
      The official verdict binds. Show the results chair what `--rcp_pass convex_rcps` gives.

  rcp-breaks-rules:
    summary: A reference point was measured with a value that the rules forbid
    meaning: |
      The point's own hyperparameters are held to the closed division's rules, as far as they are known.
      That is done for the built-in points that a result is tested against, and for all of `--custom_rcps`.
      `mlcomply rules BENCHMARK` names each such built-in point.
    why: |
      Runs that keep the rule may converge faster or slower than that reference, through no fault of theirs.
    source: |
      This is mlcomply's own advice. The appendix of the Training Rules for v6.0 records such a case in `gpt_oss_20b`.
    command: mlcomply score Org/results/box/fashion_resnet --custom_rcps points.json
    bad: |
      $ echo '{"a": {"BS": 128, "Epochs to converge": [3, 3, 3], "Hyperparams": {"opt_name": "adam"}}}' > points.json
    good: |
      $ echo '{"a": {"BS": 128, "Epochs to converge": [3, 3, 3], "Hyperparams": {"opt_name": "sgd"}}}' > points.json
    cure: |
      Measure the point again, or ask the working group for an exception.

  weak-seeds:
    summary: The seeds of a result look chosen
    meaning: |
      At least three runs log a seed, and each run's first seed is below 256.
    why: |
      Seeds from a clock or a source of entropy are almost never all so small. Chosen seeds can be chosen for their luck.
    source: |
      Training Rules 5.1, "Random numbers", says where a closed run's seeds may come from. The test is mlcomply's own advice.
    command: mlcomply audit Org
    bad: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1, "metadata": {"file": "train.py", "lineno": 40}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 2, "metadata": {"file": "train.py", "lineno": 40}}
      result_2.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 3, "metadata": {"file": "train.py", "lineno": 40}}
      result_3.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 4, "metadata": {"file": "train.py", "lineno": 40}}
      result_4.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 5, "metadata": {"file": "train.py", "lineno": 40}}
    good: |
      result_0.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1804289383, "metadata": {"file": "train.py", "lineno": 40}}
      result_1.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 846930886, "metadata": {"file": "train.py", "lineno": 40}}
      result_2.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1681692777, "metadata": {"file": "train.py", "lineno": 40}}
      result_3.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1714636915, "metadata": {"file": "train.py", "lineno": 40}}
      result_4.txt: :::MLLOG {"time_ms": 2000, "key": "seed", "value": 1957747793, "metadata": {"file": "train.py", "lineno": 40}}
    cure: |
      Take each run's seed from `/dev/urandom` or the clock, and run again.

  not-checked:
    summary: Something was not checked
    meaning: |
      The official tools pass over these without failing:

      - A benchmark folder whose name the round does not know.
      - Logs that lie a level too high, in no benchmark's folder.
      - A second folder of results, such as `results_new`.
      - The convergence test and the seeds, where a system's division is neither `closed` nor `open`.
      - A file among the power logs that is no `node_*.txt` or `sw_*.txt`.

      If that leaves no result at all, `audit` exits with 2. mlcomply also names with this id:

      - The rules that `--partial` cannot apply yet.
      - A schedule's points after the first 5,000.
      - Points of `--custom_rcps` that serve no result.
      - Accuracy scores of an Inference endpoints result that cannot be held to the model's limits.
    why: |
      The submission passes, but a part of it was never looked at.
    source: |
      This is mlcomply's own advice. Submission Rules 5.6.1 gives the layout.
    command: mlcomply audit Org
    bad: |
      $ sed -i -E 's/"division": "[a-z]+"/"division": "Closed"/' Org/systems/box.json
    good: |
      $ sed -i -E 's/"division": "[a-z]+"/"division": "closed"/' Org/systems/box.json
    cure: |
      Correct the name, the place or the division. Then audit again, since more is checked now.

  power-gap:
    summary: The power readings are too sparse, or do not cover the run
    meaning: |
      A node's readings come less often than every 1.1 s, pause for over 10 s, or leave over 10 s of the run out.
    why: |
      The energy is the mean power times the run time. Sparse readings make that mean a guess.
    source: |
      Power Measurement Rules 3.4, "Report 1 Measurement per Second", and 3.5, on covering the run.
      The tolerances are mlcomply's own, and this is advice.
    command: mlcomply audit Org
    bad: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do install -D ~/meter.txt power/result_$i/node_0.txt; done
      $ sed -i 10,30d power/result_0/node_0.txt
    good: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do install -D ~/meter.txt power/result_$i/node_0.txt; done
    cure: |
      Read each meter once a second from `run_start` to `run_stop`, by the clock of the run's log.

  no-energy:
    summary: The power logs give no figure
    meaning: |
      A run's energy cannot be computed, for one of these reasons:

      - Its power folder is missing, or holds no `node_*.txt`.
      - A node's log has no `power_measurement_start`, or no time passes after it.
      - A value is no number.
    why: |
      The time is still scored, but the official summarizer stops with an error here.
    source: |
      This is mlcomply's own advice. Power Measurement Rules 4, "Scoring", says how the energy is computed.
    command: mlcomply audit Org
    bad: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do install -D ~/meter.txt power/result_$i/node_0.txt; done
      $ sed -i /power_measurement_start/d power/result_0/node_0.txt
    good: |
      $ cd Org/results/box/fashion_resnet
      $ for i in 0 1 2 3 4; do install -D ~/meter.txt power/result_$i/node_0.txt; done
    cure: |
      In each node's file, log `power_measurement_start` and then each `power_reading` in watts.

  stale-scaling:
    summary: "`scaling.json` disagrees with the computed factor"
    meaning: |
      The result's `scaling.json` has another factor than the convergence test gives, or none that can be read.
      It is often left from an earlier set of runs.
    why: |
      mlcomply scores with the computed factor. The official summarizer would apply the file, and give another score.
    source: |
      This is mlcomply's own advice. Training Rules 12.2, "Score scaling", introduces the file.
      It also lets the review set a factor for other reasons.
    command: mlcomply audit Org
    bad: |
      $ echo '{"scaling_factor": 1.05}' > Org/results/box/fashion_resnet/scaling.json
    good: |
      $ echo '{"scaling_factor": 1.0}' > Org/results/box/fashion_resnet/scaling.json
    cure: |
      Remove the file, or renew it with `mlcomply score --write-scaling`. Keep a factor that the review has set,
      and give `--committee-factors`. The score then takes it, and shows the computed one beside it.

  ignored-waiver:
    summary: The official tools would ignore a line of `package_checker_params`
    meaning: |
      The line does not count where it stands, and so mlcomply ignores it too. The finding says what the verdict would be
      with it.

      - In the organisation's folder, a line counts from round 2.0.0 on, and only if it ends in a newline.
      - In a system's or benchmark's folder, only a last line without a newline counts.
        It must be `rcp-bypass` or `seed-checker-bypass`.
      - In any other folder, the file is not read.
    why: |
      A waiver that is ignored without a word lets the upload fail for the very thing that it was to waive.
    source: |
      This is mlcomply's own advice, about how the official tools read the file.
      Training Rules 13.1, "RCP Rules and Guidelines", introduces it.
    command: mlcomply audit Org
    bad: |
      $ echo rcp-bypass > Org/results/box/package_checker_params
    good: |
      $ printf rcp-bypass > Org/results/box/package_checker_params
    cure: |
      Write the file with `echo` at the top level, and with `printf` below it. The audit lists each waiver in force.

  stray-file:
    summary: A result's folder holds other files
    meaning: |
      The folder holds more than `result_*.txt`, `power`, `pruned_results`, `scaling.json` and `package_checker_params`.
    why: |
      A log under another name is not counted. Other files may be published by accident.
    source: |
      This is mlcomply's own advice. Submission Rules 5.6.1 gives the layout.
    command: mlcomply audit Org
    bad: |
      $ echo 'ran on rack 4' > Org/results/box/fashion_resnet/notes.md
    good: |
      $ echo 'ran on rack 4' > notes.md
    cure: |
      Name each log `result_N.txt`, and move the rest.

  file-name:
    summary: A name has a space or begins with a dot
    meaning: |
      A file or folder of the submission has such a name. Hidden folders are not entered.
    why: |
      Submissions are published in a Git repository. Spaces break scripts, and hidden files are mostly there by accident.
    source: |
      This is advice, after the official repository checker. The written rules do not ask for it.
    command: mlcomply audit Org
    bad: |
      $ echo 'How to run' > 'Org/read me.md'
    good: |
      $ echo 'How to run' > Org/README.md
    cure: |
      Rename or remove it. `mlcomply pack` leaves out hidden folders, and files that hold credentials by their names.

  file-size:
    summary: A file is over 50 MiB
    meaning: |
      A file of the submission is larger than 50 MiB. It is often a checkpoint, a data set or a very talkative log.
    why: |
      Submissions are published in a Git repository, whose host limits the size of a file.
    source: |
      This is advice, after the official repository checker. The written rules do not ask for it.
    command: mlcomply audit Org
    bad: |
      $ truncate -s 60M Org/checkpoint.bin
    good: |
      $ truncate -s 60M checkpoint.bin
    cure: |
      Move the file out of the submission, and say in a README how to get it. For a log, turn other output down.
      From round 6.1.0 on, a result keeps the framework's output; see `records-only`.

  broken-link:
    summary: A link leads nowhere, or in a circle
    meaning: |
      A symbolic link in the submission has no target that can be reached.
    why: |
      Whatever it stood for is missing from the submission.
    source: |
      This is advice, after the official repository checker. The written rules do not ask for it.
    command: mlcomply audit Org
    bad: |
      $ ln -s ../scripts/run.sh Org/run.sh
    good: |
      $ echo 'python train.py' > Org/run.sh
    cure: |
      Put the file itself there, or remove the link.
