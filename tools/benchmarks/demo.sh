# [COMMIT...]: A first tools/demo in a fresh clone, beside that of other commits.
# shellcheck shell=bash
python3 tests/benchmarks/first_demo.py "$@"
