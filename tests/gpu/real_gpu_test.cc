#include <cstdio>
#include <cstdlib>

#include "models/resnet.h"
#include "runners/cuda/context.h"
#include "tests/gpu/comparison.h"

namespace mlcomply::testing {
namespace {

// A GPU that is there but does not work is a failure, not a skip.
struct SkipWithoutGpu {
  SkipWithoutGpu() {
    const std::string why = runners::WhyNoGpu();
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess && CountOf(why, "compute capability") == 0) return;
    std::printf("skipped: the tests on a real GPU, as %s\n", why.c_str());
    std::fflush(stdout);
    std::_Exit(0);
  }
};

BOOST_TEST_GLOBAL_FIXTURE(SkipWithoutGpu);

BOOST_AUTO_TEST_SUITE(real_gpu_test)

// Through fifty fresh layers, two correct float32 gradients differ by some percent.
BOOST_AUTO_TEST_CASE(AStepOfResNet50MatchesTheCpu) {
  ExpectSameTraining(models::ResNet50V15(), false, 1, 1e-3, 0.2);
}

BOOST_AUTO_TEST_CASE(RunningOutOfMemorySuggestsASmallerBatchAndLeavesTheGpuUsable) {
  EXPECT_CONTAINS(ErrorOf([] { runners::cuda::Context().Allocate<char>(size_t{1} << 42); }),
                  "out of memory; choose a smaller --batch_size");
  ExpectCorrectEvaluation(Trial(EveryOperator(), OnGpu()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
