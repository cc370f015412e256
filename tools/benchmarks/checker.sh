# RESULTS [WHAT]: The checker on a checkout such as training_results_v5.1, beside the official tools and grep.
# shellcheck shell=bash
(($#)) || die "usage: tools/bench checker RESULTS [WHAT] [--ruleset ROUND]"
need_packages "${BUILD_PACKAGES[@]}" time
need_python_packages official "${OFFICIAL_PACKAGES[@]}"
build //compliance:mlcomply
"$VENV/bin/python" tests/benchmarks/checker.py "$(given_path "$1")" "${@:2}"
