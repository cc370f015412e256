// No kernel may use local memory, which lies in the GPU's slow global memory.
#include <regex>

#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

// The kernels, for any architecture, to which ptxas's report gives a stack frame or spills.
Strings KernelsWithLocalMemory(const std::string& path) {
  const std::regex sizes(R"(\s*(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads)");
  const Strings lines = SplitLines(ReadFile(path));
  Strings found;
  size_t measured = 0;
  for (size_t i = 1; i < lines.size(); ++i) {
    std::smatch match;
    if (!std::regex_match(lines[i], match, sizes)) continue;
    ++measured;
    if (match[1] != "0" || match[2] != "0" || match[3] != "0") found.push_back(lines[i - 1] + lines[i]);
  }
  const size_t compiled = CountOf(Joined(lines), "Compiling entry function");
  BOOST_TEST((compiled > 0 && measured >= compiled), path << " is not in the form that this test reads");
  return found;
}

BOOST_AUTO_TEST_SUITE(spills_test)

BOOST_AUTO_TEST_CASE(NoKernelUsesLocalMemory) {
  for (const char* report : {"logger/cuda/kernels.ptxas.txt", "runners/backends/cuda/kernels.ptxas.txt"})
    BOOST_TEST(Joined(KernelsWithLocalMemory(report), "\n") == "");
}

BOOST_AUTO_TEST_CASE(TheKernelsAreCompiledForTuringToBlackwell) {
  for (const char* report : {"logger/cuda/kernels.ptxas.txt", "runners/backends/cuda/kernels.ptxas.txt"}) {
    for (const char* architecture : {"'sm_75'", "'sm_80'", "'sm_90'", "'sm_100'", "'sm_120'"})
      BOOST_TEST(CountOf(ReadFile(report), architecture) > 0U, report << " lacks " << architecture);
  }
}

BOOST_AUTO_TEST_CASE(AKernelThatDoesIsFound) {
  // For some architectures, ptxas keeps even this array in registers.
  BOOST_TEST(!KernelsWithLocalMemory("tests/gpu/spilling_kernel.ptxas.txt").empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
