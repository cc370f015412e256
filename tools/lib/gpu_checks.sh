#!/usr/bin/env bash
# The program of the bundle that tools/gpu-check packs. It carries on past a failure, and ends within ten minutes.
# shellcheck disable=SC2317 # It takes the functions that `step` calls for unreachable.
set -uo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/lib/tally.sh
source "$here/tally.sh"
report=${REPORT:-${OUT:-.}/gpu-report.txt}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} TEST_TMPDIR=$scratch
run=$here/bin/mlcomply-run

missing_libraries() { ldd "$run" 2>&1 | awk '/not found/ { printf "%s ", $0 }' | tr -d '\t'; }

# NVIDIA's pip wheels keep their libraries in nvidia/*/lib.
add_wheel_libraries() {
  local python site folder
  for python in python3 python; do
    while read -r site; do
      for folder in "$site"/nvidia/*/lib; do
        [[ -d $folder ]] && LD_LIBRARY_PATH+=:$folder
      done
    done < <("$python" -c 'import sys; print("\n".join(sys.path))' 2>/dev/null)
  done
}

# Runs a command for that many seconds at most, and for less if the ten minutes are nearly over.
within() {
  local left=$((580 - SECONDS))
  timeout -k 5 "$((left < 1 ? 1 : left < $1 ? left : $1))" "${@:2}"
}

demo() {
  local log=$scratch/demo$#.log
  within 50 "$run" train --model fashion_resnet --device cuda --data_dir "$scratch/data" --seed 1 \
    --ml_perf_compliance_logging --log_file "$log" "$@" && "$here/bin/mlcomply" check "$log"
}

short_run() {
  within 40 "$run" train --model "$1" --device cuda --use_fp16 --batch_size 32 --num_batches 20 --num_eval_batches 1 \
    --ml_perf_compliance_logging --log_file "$scratch/$1.log" && "$here/bin/mlcomply" check "$scratch/$1.log"
}

sanitize() {
  local sanitizer
  sanitizer=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v compute-sanitizer) || {
    skip "compute-sanitizer, as it is not installed"
    return
  }
  # Only our own kernels, and not cuDNN's own failed probes.
  within 120 "$sanitizer" --error-exitcode 1 --report-api-errors no --kernel-name kns=RunKernel "$here/bin/gpu_test" \
    --run_test='backend_test/Gradients*,Half*,Evaluation*' --run_test='deferred_test/EveryScalar*,AGraph*,Several*' \
    >"$scratch/sanitizer" 2>&1
  local status=$?
  if grep -qiE '^=========.*(device not supported|insufficient privilege)' "$scratch/sanitizer"; then
    skip "compute-sanitizer, as this machine refuses it"
  else
    step compute-sanitizer test $status == 0
    ((status != 124)) || echo "It ran out of time."
  fi
  tail -n 40 "$scratch/sanitizer"
}

deferred_tensor() {
  within 60 python3 "$here/deferred_tensor.py"
  local status=$?
  if ((status == 77)); then
    skip "the deferred PyTorch tensor, as python3 has no PyTorch for this GPU"
  else
    step "the deferred PyTorch tensor" test $status == 0
  fi
}

# Two defaults ask for fused Winograd, which newer GPUs may lack. Any other failure counts.
benchmark() {
  local out=$scratch/bench winograd
  within 60 "$run" bench cudnn-function --device cuda --num_warmup 2 --num_steps 10 --num_in_step 20 | tee "$out"
  winograd=$(grep -A 1 -E '^\[function config.*"algo":[46],' "$out" | grep -c '^Error.*NOT_SUPPORTED')
  (($(grep -c '^\[raw_data' "$out") + winograd == 18))
}

check_all() {
  echo "mlcomply $(<"$here/version"), $(date -u +%FT%TZ)"
  nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv,noheader 2>/dev/null
  [[ -z $(missing_libraries) ]] || add_wheel_libraries
  if [[ -n $(missing_libraries) ]]; then
    [[ -e /dev/nvidiactl || -e /dev/dxg ]] || echo "Nothing was checked: there is no GPU, or no NVIDIA driver is installed."
    echo "The programs cannot start: $(missing_libraries)"
    echo "Install cuDNN 9, cuBLAS and NCCL, in the system or with pip, or name their folders in LD_LIBRARY_PATH."
    return 2
  fi
  ldd "$run" | grep -E 'libcudnn|libcublas\.|libnccl'
  local probe
  probe=$(within 60 "$here/bin/gpu_test" --run_test=deferred_test/ABadCall* 2>&1)
  if [[ $probe == *skipped:* ]]; then
    echo "Nothing was checked: ${probe##*, as }."
    return 2
  fi
  step "deferred values: no wait, graph replay, streams, overflow" within 60 "$here/bin/gpu_test" --run_test=deferred_test
  step "operators, both models and NCCL against the CPU" within 150 "$here/bin/gpu_test" --run_test=backend_test,real_gpu_test
  step "deferred summaries, lazy dumps, checkpoints" within 60 "$here/bin/gpu_test" --run_test=probes_test
  deferred_tensor
  python3 -m tarfile -e "$here/data.tar.xz" "$scratch"
  step "the demo to 90% in fp32" demo --train_dir "$scratch/model"
  step "the demo to 90% in fp16" demo --use_fp16
  step "diverge --against cuda" within 30 "$run" diverge --model_dir "$scratch/model" --against cuda --threshold 1e-4 --rtol 1e-4 \
    --output_file "$scratch/diff.txt"
  step "SSD300 in fp16" short_run ssd300
  step "ResNet-50 in fp16" short_run resnet50_v1.5
  step cudnn-function benchmark
  step "timings" within 200 python3 "$here/timings.py" "$here/bin/training_benchmark"
  sanitize
  finish
}

check_all 2>&1 | tee "$report"
status=${PIPESTATUS[0]}
echo "The report is in $report." >&2
exit "$status"
