# The official verdicts on published logs, where those lie beside the checkout.
# shellcheck shell=bash
need_packages "${BUILD_PACKAGES[@]}"
build //compliance:mlcomply
compare_published_training bazel-bin/compliance/mlcomply
if [[ ! -x $SHARED/conformance/run ]]; then
  for name in "Inference results" "Inference edits"; do
    skip "the published $name, as $SHARED/conformance is absent"
  done
  return
fi
for set in results edits; do
  step "the published Inference $set" "$SHARED/conformance/inference/run" "$set" --tool bazel-bin/compliance/mlcomply
done
