pages:
  resubmitted-run:
    summary: A run was already submitted in an earlier round
    meaning: |
      The log has the same start, stop and evaluations as a log in a folder given with `--previous`.
      The file's name, its other text and the organisation may differ. In Inference, it is the same performance run.
    why: |
      Such a run says nothing new about the system. Reviewers can skip it, or ask why the description has changed.
    source: |
      This is mlcomply's own advice. It is not from the MLPerf rules, and the official tools do not compare rounds.
    command: mlcomply audit Org --previous Earlier
    bad: |
      $ cp -r Org Earlier
    good: |
      $ cp -r Org Earlier
      $ sed -i 's/"time_ms": 10000,/"time_ms": 9500,/' Earlier/results/box/fashion_resnet/*.txt
    cure: |
      None is needed if the result is meant to be submitted again. Otherwise make new runs.
