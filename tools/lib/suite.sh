# What the files of tools/suites use, besides tally.sh and parts.sh.
# shellcheck shell=bash disable=SC2034

# Published logs and the record of the released interfaces may lie there. A check that needs them is skipped without.
SHARED=$(dirname "$ROOT")/shared

# Runs another suite, with its arguments.
suite() { include "suite $1" "$ROOT/tools/test" "$@"; }

# Counts each test that the pytest of VENV runs or skips. $1 is the title, and the rest are pytest's arguments.
pytest_tests() { include "$1" "$VENV/bin/pytest" -q -rsfE -p no:cacheprovider "${@:2}"; }

# Counts each case of the test programs that pass, and each program that fails or cannot be built here. $1 is the
# title, and the rest is a command that runs `bazel test`.
bazel_tests() { include "$1" count_bazel_cases "${@:2}" --keep_going --noshow_progress --test_output=all; }

count_bazel_cases() {
  "$@" 2>&1 | awk '
    { print; fflush() }
    /^(Running|Ran) [0-9]+ test/ { cases = $2 }
    /No errors detected/ || /^OK$/ { passed += cases; cases = 0 }
    /^OK \(skipped=[0-9]+\)$/ { gsub(/[^0-9]/, ""); skipped += $0; passed += cases - $0; cases = 0 }
    /^\/\/.* SKIPPED$/ { ++skipped }
    /^\/\/.* (FAILED|TIMEOUT|NO STATUS)/ { ++failed }
    END { print passed + 0 " passed, " failed + 0 " failed, " skipped + 0 " skipped" }'
}

unpack_published_logs() { [[ -d $SCRATCH/logs ]] || python3 -m tarfile -e "$SHARED/conformance/logs.tar.xz" "$SCRATCH/logs"; }

# Compares the verdicts of the program $1 with the official ones on Training's published logs.
compare_published_training() {
  local set
  for set in logs edits scores submissions; do
    if [[ ! -x $SHARED/conformance/run ]]; then
      skip "the published $set, as $SHARED/conformance is absent"
      continue
    fi
    unpack_published_logs
    step "the published $set" "$SHARED/conformance/run" "$set" --root "$SCRATCH/logs" --tool "$1"
  done
}
