#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <future>

#include "models/resnet.h"
#include "models/ssd.h"
#include "runners/backends/cuda/context.h"
#include "tests/gpu/comparison.h"

namespace mlcomply::testing {
namespace {

using runners::Precision;

// Exit status 77 stands for "skipped". A GPU that is there but does not work is a failure, not a skip.
struct SkipWithoutGpu {
  SkipWithoutGpu() {
    const std::string why = runners::WhyNoGpu();
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess && CountOf(why, "compute capability") == 0) return;
    std::printf("%s\n", why.c_str());
    std::fflush(stdout);
    std::_Exit(77);
  }
};

BOOST_TEST_GLOBAL_FIXTURE(SkipWithoutGpu);

// Threads in the place of a launcher's processes. Even one alone goes through NCCL.
class ThreadRanks : public runners::Ranks {
 public:
  ThreadRanks(int rank, int size, std::barrier<>& meeting, std::vector<std::byte>& message)
      : Ranks({.rank = rank, .size = size, .timeout_seconds = 30}), meeting_(meeting), message_(message) {}

  bool exchanges() const override { return true; }

  void Broadcast(std::span<std::byte> bytes) override {
    if (rank() == 0) message_.assign(bytes.begin(), bytes.end());
    meeting_.arrive_and_wait();
    std::ranges::copy(message_, bytes.begin());
    meeting_.arrive_and_wait();
  }

 private:
  std::barrier<>& meeting_;
  std::vector<std::byte>& message_;
};

// Of the first filter in the last of that many steps, which change no weight.
std::vector<float> GradientAfter(const Trial& trial, int steps) {
  const runners::Plan step = trial.backend->PlanStep(trial.examples, {});
  for (int i = 0; i < steps; ++i) step.Run();
  trial.backend->FinishSteps();
  return trial.backend->GetGradient(0);
}

BOOST_AUTO_TEST_SUITE(real_gpu_test)

// These two test the wiring: through fifty fresh layers, two correct float32 gradients differ by some
// percent.
BOOST_AUTO_TEST_CASE(AStepOfResNet50MatchesTheCpu) {
  ExpectSameTraining(models::ResNet50V15(), Precision::kFp32, 1, 1e-3, 0.2);
}

BOOST_AUTO_TEST_CASE(AStepOfSsd300MatchesTheCpu) {
  ExpectSameTraining(models::Ssd300(), Precision::kFp32, 1, 1e-3, 0.2);
}

BOOST_AUTO_TEST_CASE(NcclGivesTheMeanGradientInAReplayedStep) {
  int size = 0;
  cudaGetDeviceCount(&size);
  size = std::min(size, 2);
  std::printf("NCCL is tried with %d of the 2 GPUs that a real exchange takes\n", size);
  std::barrier<> meeting(size);
  std::vector<std::byte> message;
  std::deque<ThreadRanks> ranks;
  std::deque<Trial> trials;
  std::vector<float> mean(EveryOperator().parameters()[0].size());
  for (int rank = size - 1; rank >= 0; --rank) {
    runners::ChooseGpu(rank);
    ranks.emplace_front(rank, size, meeting, message);
    trials.emplace_front(EveryOperator(), OnGpu());
    const std::vector<float> own = GradientAfter(Trial(EveryOperator()), 2 * size + rank + 1);
    for (size_t i = 0; i < mean.size(); ++i) mean[i] += own[i] / static_cast<float>(size);
  }
  const auto train = [&](int rank) {
    runners::ChooseGpu(rank);
    trials[rank].backend->Join(ranks[rank]);
    return GradientAfter(trials[rank], 3);
  };
  std::future<std::vector<float>> last = std::async(std::launch::async, train, size - 1);
  if (size > 1) BOOST_TEST(RelativeError(train(0), mean) < 0.01);
  BOOST_TEST(RelativeError(last.get(), mean) < 0.01);
}

BOOST_AUTO_TEST_CASE(RunningOutOfMemorySuggestsASmallerBatchAndLeavesTheGpuUsable) {
  EXPECT_CONTAINS(ErrorOf([] { runners::cuda::Context().Allocate<char>(size_t{1} << 42); }),
                  "out of memory; choose a smaller --batch_size");
  ExpectCorrectEvaluation(Trial(EveryOperator(), OnGpu()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
