# The suites that run when none is named, and in .ci/run.
# shellcheck shell=bash
for name in sanitizers unit gpu report packages formats; do suite "$name"; done
MLCOMPLY_EDITS=2 suite official
suite scripts
suite conformance
