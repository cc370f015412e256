# The files beside this one hold the page of each row in ../table. After a change, renew the manual:
#     tools/bazel run //compliance:mlcomply -- explain --format markdown > docs/findings.md
#
# tests/compliance/findings/explain_test.py runs `command` on both inputs. It starts from logs and a submission that pass.
# The records of an input take the place of those with the keys of the good input.

introduction: |
  # Findings

  <!-- Generated from compliance/findings/pages by `mlcomply explain --format markdown`. -->

  Each finding has a rule id, as in `error[wrong-value]`. `explain` prints its page, and this file holds the same pages.

      mlcomply explain wrong-value
      mlcomply explain                # Lists the ids.

  | Severity | Fails a log |
  |---|---|
  | `error` | Always |
  | `warning` | With `--werror` or `--strict` |
  | `advice` | With `--strict` |

  Text, Markdown and the report show each cause once, with its places. JSON has a finding for each place.

  The list below gives each rule's usual severity, and its page names the exceptions. In `score` and `audit`, the
  errors of a run that may be dropped are shown as warnings. An `advice` id from a [rule file](rules.md) of your own has
  no page.

  **The inputs** show only what matters. The rest is as in a log or submission that passes.

  - `run.log` is a run of the demo benchmark, `fashion_resnet`. `llama31_8b.log` is a run of that benchmark.
  - `Org` is a submission with five runs of the demo on the system `box`. `~/meter.txt` is a power log that covers a run.
  - `v6.1/Org` is a submission to Training 6.1.0 with ten runs of `llama31_8b`.
  - `mlperf_log_detail.txt` is a Server run of resnet in Inference 6.1. `closed/Org` is a submission to Inference with one result.
  - A line that begins with `$` is a shell command.
  - A record after `result_0.txt:` is in that log of `Org`, and one after `result_*.txt:` is in all five.

  **The sources** are MLCommons' documents, put in our own words. Section numbers may differ in other versions.

  | Name | Document |
  |---|---|
  | Training Rules | `training_rules.adoc` in [mlcommons/training_policies](https://github.com/mlcommons/training_policies), commit d73e20f |
  | Power Measurement Rules | `power_measurement.adoc` in the same commit |
  | Inference Rules | `inference_rules.adoc` in [mlcommons/inference_policies](https://github.com/mlcommons/inference_policies), commit ac93e89 |
  | Submission Rules | `submission_rules.adoc` in [mlcommons/policies](https://github.com/mlcommons/policies), commit c195f80 |
  | The official tools | `mlperf-logging` 4.1.68 |

  `explain --format json` prints one object per rule, with the fields `rule`, `severity`, `summary`, `meaning`, `why`,
  `source`, `command`, `bad`, `good` and `cure`. An unknown id gets the nearest ones, and exit status 2.
