# Counts the checks that pass, fail and are skipped. Source it.
# shellcheck shell=bash

PASSED=0 FAILED=0 SKIPPED=0

# Runs a command as one check with the title $1. A function runs in a subshell, and ends at its first failure.
step() {
  local status
  printf '== %s\n' "$1"
  # Bash would ignore `set -e` inside the condition of an `if`.
  set +e
  (
    set -e
    "${@:2}"
  )
  status=$?
  set -e
  if ((status == 0)); then
    ((++PASSED))
  else
    ((++FAILED))
    printf '== FAILED: %s\n' "$1"
  fi
}

skip() {
  ((++SKIPPED))
  printf '== skipped: %s\n' "$1"
}

# Runs a command that makes several checks, and takes over the counts of its last line. That is the line of `finish`,
# or pytest's. A command that fails without counting a failure counts as one.
include() {
  local output status=0 count word failed=0
  output=$(mktemp)
  printf '== %s\n' "$1"
  "${@:2}" | tee "$output" || status=$?
  while read -r count word; do
    case $word in
    passed) PASSED=$((PASSED + count)) ;;
    skipped) SKIPPED=$((SKIPPED + count)) ;;
    *) failed=$((failed + count)) ;;
    esac
  done < <(tail -n 1 "$output" | grep -oE '[0-9]+ (passed|failed|error|skipped)')
  rm "$output"
  ((status == 0 || failed > 0)) || failed=1
  FAILED=$((FAILED + failed))
  ((failed == 0)) || printf '== FAILED: %s\n' "$1"
}

finish() {
  echo "$PASSED passed, $FAILED failed, $SKIPPED skipped"
  ((FAILED == 0))
}
