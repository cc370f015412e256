# How the scripts find Bazel, install packages and count checks.
# shellcheck shell=bash
step "finding and installing Bazel" tests/tools/setup_test.sh
step "finding suites and counting their checks" tests/tools/tally_test.sh
