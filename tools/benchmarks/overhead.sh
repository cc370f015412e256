# What logging and the probes add to a training step.
# shellcheck shell=bash
beside_pytorch overhead
