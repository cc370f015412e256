# The tests on a real GPU, and the bundle for machines that have one.
# shellcheck shell=bash
need_packages "${TEST_PACKAGES[@]}"
build --skip_incompatible_explicit_targets //tests/gpu:gpu_test
if ! has_cuda || [[ ! -x bazel-bin/tests/gpu/gpu_test ]]; then
  skip "the tests on a real GPU, as there is no CUDA toolkit with cuDNN"
  skip "the bundle for GPU machines, as there is no CUDA toolkit with cuDNN"
  return
fi
status=0
output=$(TEST_TMPDIR=$SCRATCH bazel-bin/tests/gpu/gpu_test 2>&1) || status=$?
if ((status == 77)); then
  skip "the tests on a real GPU, as ${output##*$'\n'}"
else
  echo "$output"
  step "the tests on a real GPU" test "$status" == 0
fi
need_python_packages pytest pytest
pytest_tests "the bundle's cases" tests/gpu/bundle
step "the bundle for GPU machines" tests/tools/gpu_check_test.sh
