# Comparing two dumps, beside NumPy.
# shellcheck shell=bash
beside_pytorch diff
