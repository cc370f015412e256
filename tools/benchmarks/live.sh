# [WHAT]: How soon the live check stops a job, what it costs beside tee, and what watch costs.
# shellcheck shell=bash
need_packages "${BUILD_PACKAGES[@]}" python3 time
build //compliance:mlcomply
PYTHONPATH=tests/compliance/live python3 tests/benchmarks/live_check.py "$@"
