benchmark: minigo
rounds: 0.5.0
runs: 10
progress: epoch_num

rules:
  - level: 2
    refuse: the official tool has no level 2 for minigo, and stops with an error
    help: check it with --level 1
