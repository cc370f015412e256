# RESULTS CHECKER: An audit of a checkout such as inference_results_v5.1, beside the checker of mlcommons/inference.
# shellcheck shell=bash
(($# >= 2)) || die "usage: tools/bench inference RESULTS CHECKER [--ruleset ROUND] [--times N]"
need_packages "${BUILD_PACKAGES[@]}"
need_python_packages official "${OFFICIAL_PACKAGES[@]}"
build //compliance:mlcomply
"$VENV/bin/python" tests/benchmarks/inference.py "$(given_path "$1")" "$(given_path "$2")" "${@:3}"
