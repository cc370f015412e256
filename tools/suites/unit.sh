# [TARGET...]: Builds everything, and runs Bazel's tests.
# shellcheck shell=bash
need_packages "${TEST_PACKAGES[@]}"
bazel_tests "Bazel's tests" tools/bazel test "${@:-//...}"
