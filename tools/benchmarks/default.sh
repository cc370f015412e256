# The parts that run when none is named: those that need no input and take minutes.
# shellcheck shell=bash
for part in logger training overhead jpeg diff; do tools/bench "$part"; done
