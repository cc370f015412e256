# The official verdicts on published logs, where those lie beside the checkout.
# shellcheck shell=bash
need_packages "${BUILD_PACKAGES[@]}"
build //compliance:mlcomply //tests/conformance/...
compare_published_training bazel-bin/compliance/mlcomply
if [[ ! -x $SHARED/conformance/run ]]; then
  for name in "Inference results" "Inference edits" "logs through the live check" "logs as jobs"; do
    skip "the published $name, as $SHARED/conformance is absent"
  done
  return
fi
for set in results edits; do
  step "the published Inference $set" "$SHARED/conformance/inference/run" "$set" --tool bazel-bin/compliance/mlcomply
done
step "the published logs through the live check" python3 tests/conformance/live.py "$SCRATCH/logs"
need_python_packages official "${OFFICIAL_PACKAGES[@]}"
step "the published logs as jobs" "$VENV/bin/python" tests/conformance/jobs.py bazel-bin/compliance/mlcomply "$SCRATCH/logs"
