# CHECKOUT [PYTEST-ARGUMENT...]: From a plan to an archive with LoadGen, beside the scripts of mlcommons/inference.
# shellcheck shell=bash
# The harness's clock runs 20 times as fast, unless SPEED_UP says otherwise.
(($#)) || die "give a checkout of mlcommons/inference: tools/test loadgen CHECKOUT"
need_packages "${BUILD_PACKAGES[@]}" faketime
need_python_packages loadgen "${LOADGEN_PACKAGES[@]}"
build //compliance:mlcomply
MLCOMPLY=$(realpath bazel-bin/compliance/mlcomply) OFFICIAL_INFERENCE=$(given_path "$1") pytest_tests \
  "LoadGen and the official scripts" tests/compliance/inference/{verifiers,loadgen}_test.py "${@:2}"
