#!/usr/bin/env bash
# Tests how tools/test finds a suite and counts its checks, on a copy of the scripts with made-up suites.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir -p "$copy"/checkout/{logger,tools/suites,venv/bin}
cd "$copy/checkout"
cp "$root/.bazelversion" .
cp "$root/logger/version.h" logger
cp -r "$root"/tools/{lib,test} tools

# The suite with the text $1 must end with the line $2 and the exit status $3.
expect() {
  local output status=0
  printf '# It is made up.\n%s\n' "$1" >tools/suites/own.sh
  output=$(tools/test own one "two words" 2>&1) || status=$?
  [[ ${output##*$'\n'} == "$2" && $status == "$3" ]] && return
  printf 'expected "%s" and %s of: %s\nbut it gave %s and:\n%s\n' "$2" "$3" "$1" "$status" "$output"
  exit 1
}

printf '# It ends early.\nstep first true\nfalse\n' >tools/suites/broken.sh
printf '# It skips.\nstep first true\nskip second\n' >tools/suites/partial.sh
printf '#!/bin/sh\necho "1 failed, 5 passed, 2 skipped, 1 error in 3.21s"\nexit 1\n' >venv/bin/pytest
chmod +x venv/bin/pytest
# shellcheck disable=SC2016
{
  expect 'step arguments test "$#:$2" == "2:two words"' "1 passed, 0 failed, 0 skipped" 0
  expect 'late() { false; true; }; step late late; step next true' "1 passed, 1 failed, 0 skipped" 1
  expect 'suite partial; suite partial' "2 passed, 0 failed, 2 skipped" 0
  expect 'suite broken; suite broken; suite absent' "0 passed, 3 failed, 0 skipped" 1
  expect 'VENV=venv pytest_tests python' "5 passed, 2 failed, 2 skipped" 1
  expect 'compare_published_training true' "0 passed, 0 failed, 4 skipped" 0
  expect 'bazel() { printf "%s\n" "Running 3 test cases..." "*** No errors detected" "Ran 4 tests in 1s" "OK (skipped=1)" \
    "Ran 9 tests in 1s" "FAILED (failures=1)" "//a:b   FAILED in 1.0s" "//a:c   SKIPPED"; return 3; }
    bazel_tests all bazel' "6 passed, 1 failed, 2 skipped" 1
  expect 'bazel_tests "a build that fails" false' "0 passed, 1 failed, 0 skipped" 1
}
[[ $(tools/test --list) == *"partial        It skips."* ]]
