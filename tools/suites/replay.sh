# Every published Training log through the live check, alone and in jobs of several, with no false stop.
# shellcheck shell=bash
if [[ ! -x $SHARED/conformance/run ]]; then
  for name in "through the live check" "as jobs"; do skip "the published logs $name, as $SHARED/conformance is absent"; done
  return
fi
need_packages "${BUILD_PACKAGES[@]}"
need_python_packages official "${OFFICIAL_PACKAGES[@]}"
build //compliance:mlcomply //tests/conformance/...
unpack_published_logs
step "the published logs through the live check" python3 tests/conformance/live.py "$SCRATCH/logs"
step "the published logs as jobs" "$VENV/bin/python" tests/conformance/jobs.py bazel-bin/compliance/mlcomply "$SCRATCH/logs"
