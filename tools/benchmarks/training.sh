# A training step, beside PyTorch.
# shellcheck shell=bash
beside_pytorch training
