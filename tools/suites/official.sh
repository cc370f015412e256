# [PYTEST-ARGUMENT...]: Verdicts, scores and command lines against MLCommons' Python tools.
# shellcheck shell=bash
# MLCOMPLY_EDITS sets how many edits are tried, and MLCOMPLY_PUBLISHED_LOGS names unpacked published logs.
need_packages "${BUILD_PACKAGES[@]}"
need_python_packages official "${OFFICIAL_PACKAGES[@]}"
build //compliance:mlcomply
pytest_tests "edited logs against the official tools" tests/official "$@"
