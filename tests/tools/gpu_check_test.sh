#!/usr/bin/env bash
# The bundle, unpacked elsewhere on a machine that shows no GPU, must start and say so.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
"$root/tools/gpu-check" --pack
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
tar -xzf "$root/dist/gpu-check.tar.gz"
python3 -m tarfile -e gpu-check/data.tar.xz .
LD_LIBRARY_PATH=gpu-check/lib gpu-check/bin/mlcomply-run train --model fashion_resnet --device cpu --data_dir data \
  --num_batches 1 --num_eval_batches 1
gpu-check/bin/mlcomply --version
status=0
CUDA_VISIBLE_DEVICES=-1 REPORT=report.txt gpu-check/gpu-check || status=$?
((status == 2)) && grep -q 'Nothing was checked: .*no GPU' report.txt
