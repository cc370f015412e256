#!/usr/bin/env bash
# The bundle, unpacked elsewhere: it must say that there is no GPU, rehearse its quick cases, and not outlive its tree.
set -euo pipefail
# shellcheck source=tools/lib/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/lib/setup.sh"
"$ROOT/tools/gpu-check" --pack
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export REPORT=report.txt

# Fails unless the command exits with 2 and prints a line that matches $1.
refuses() {
  local status=0
  "${@:2}" >output.txt 2>&1 || status=$?
  if ((status != 2)) || ! grep -q "$1" output.txt; then die "${*:2} exited with $status: $(<output.txt)"; fi
}

tar -xzf "$ROOT/dist/gpu-check.tar.gz"
gpu-check/bin/mlcomply --version
[[ $("$ROOT/tools/gpu-check" --list) == smoke* ]]
CUDA_VISIBLE_DEVICES=-1 refuses 'Nothing was checked: .*no GPU' gpu-check/gpu-check
refuses "there is no step 'smok'" gpu-check/gpu-check --only smok

"$ROOT/tools/gpu-check" --rehearse --only 'smoke/de[vf]*,operators/*/bf16,convolutions,profile,training/diverge'
grep -q '^6 passed, 0 failed, 7 skipped$' report.txt

# A copy of the tree as a GPU machine gets it, with other times and without git.
mkdir copy
(cd "$ROOT" && cp -r .bazel{rc,version} WORKSPACE base bindings compliance dist logger models probes runners tests tools "$scratch/copy")
CUDA_VISIBLE_DEVICES=-1 refuses 'Nothing was checked' copy/tools/gpu-check
echo >>copy/base/status.h
refuses 'was not packed from this tree' copy/tools/gpu-check
