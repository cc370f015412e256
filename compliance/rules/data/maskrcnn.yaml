benchmark: maskrcnn
rounds: 0.5.0
runs: 5
progress: epoch_num
