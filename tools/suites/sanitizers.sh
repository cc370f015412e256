# The C++ tests of the logger, the checker and the C interface under the sanitizers.
# shellcheck shell=bash
need_packages "${TEST_PACKAGES[@]}"
# ThreadSanitizer of GCC 12 cannot start where addresses are randomised over 32 bits.
flags=()
if setarch -R true 2>/dev/null; then flags=("--run_under=setarch -R"); fi
bazel_tests "ThreadSanitizer" tools/bazel test --config=tsan "${flags[@]}" //tests/logger:logger_test //tests/probes:all
bazel_tests "the address and undefined-behaviour sanitizers" tools/bazel test --config=asan "${flags[@]}" \
  --test_lang_filters=cc --build_tests_only //tests/logger:logger_test //tests/{base,bindings,compliance,probes}:all
