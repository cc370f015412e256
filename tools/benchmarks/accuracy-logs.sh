# CHECKOUT: A 2 GB accuracy log in assemble, beside sha256sum and the TEST01 script of mlcommons/inference.
# shellcheck shell=bash
(($# == 1)) || die "usage: tools/bench accuracy-logs CHECKOUT"
need_packages "${BUILD_PACKAGES[@]}" time
need_python_packages loadgen "${LOADGEN_PACKAGES[@]}"
build //compliance:mlcomply
PYTHONPATH=tests/compliance/inference "$VENV/bin/python" tests/benchmarks/accuracy_logs.py "$(given_path "$1")"
