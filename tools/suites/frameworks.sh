# [PYTEST-ARGUMENT...]: Training with the Hugging Face Trainer and with Lightning, a download of several GB.
# shellcheck shell=bash
include "the frameworks" tools/frameworks "$@"
