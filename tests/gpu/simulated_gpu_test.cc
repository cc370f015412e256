#include "logger/cuda/device_ring.h"
#include "logger/cuda/kernels.h"
#include "runners/cuda/context.h"
#include "tests/gpu/comparison.h"
#include "tests/gpu/simulator/simulator.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

using simulator::counts;

BOOST_AUTO_TEST_SUITE(simulated_gpu_test)

BOOST_AUTO_TEST_CASE(LogDeferredIsOneLaunchAndUnderTheNullLoggerNone) {
  runners::cuda::Context context;
  const float* value = context.Allocate<float>(1);
  counts() = {};
  PrepareDeferred();
  LogDeferred(tag::kTrainLoss, value, context.stream());
  BOOST_TEST(counts().launches + counts().allocations == 0U);
  const Recording log;
  PrepareDeferred();
  counts() = {};
  LogDeferred(tag::kTrainLoss, value, context.stream());
  BOOST_TEST((counts().launches == 1 && counts().waits == 0 && counts().allocations == 0));
}

BOOST_AUTO_TEST_CASE(AStepIsOneGraphLaunchAndTheHostWaitsOncePerEvaluation) {
  const Recording log;
  const Trial trial(EveryOperator(), OnGpu(true));
  const runners::Plan step = trial.backend->PlanStep(trial.examples, kSettings);
  step.Run();
  step.Run();
  counts() = {};
  for (int i = 0; i < 30; ++i) step.Run();
  BOOST_TEST(trial.backend->LatestStep().steps < 32);
  trial.backend->FinishSteps();
  BOOST_TEST((counts().graph_launches == 30 && counts().launches == 0 && counts().waits == 0));
  trial.backend->CountCorrect(trial.examples, false);
  BOOST_TEST((counts().waits == 1 && counts().allocations == 0));
  BOOST_TEST(CountOf(log.keys(), "train_loss opt_learning_rate") == 32U);
}

#if __has_include(<nccl.h>)
BOOST_AUTO_TEST_CASE(AReplayedStepHalvesEveryGradientBesideARankOfZeros) {
  for (const bool use_fp16 : {false, true}) {
    runners::Ranks two({.size = 2});
    const Trial alone(EveryOperator(), OnGpu(use_fp16));
    const Trial joined(EveryOperator(), OnGpu(use_fp16));
    joined.backend->Join(two);
    // Step 1 of the two ranks begins with the examples of step 2 of one.
    for (const auto& [trial, steps] : {std::pair(&alone, 3), {&joined, 2}}) {
      const runners::Plan step = trial->backend->PlanStep(trial->examples, {});
      for (int i = 0; i < steps; ++i) step.Run();
      trial->backend->FinishSteps();
    }
    BOOST_TEST(joined.backend->LatestStep().loss == alone.backend->LatestStep().loss / 2);
    for (size_t id = 0; id < alone.graph.parameters().size(); ++id) {
      if (alone.graph.parameters()[id].role != models::ParameterRole::kStatistic)
        BOOST_CHECK_CLOSE(RelativeError(joined.backend->GetGradient(id), alone.backend->GetGradient(id)), 0.5,
                          0.01);
    }
  }
}
#endif

BOOST_AUTO_TEST_CASE(RunningOutOfMemorySuggestsASmallerBatch) {
  const size_t limit = std::exchange(simulator::memory_limit(), size_t{100} << 20);
  EXPECT_CONTAINS(ErrorOf([] { runners::MakeCudaBackend(EveryOperator(), 20000, false); }),
                  "out of memory; choose a smaller --batch_size");
  simulator::memory_limit() = limit;
}

BOOST_AUTO_TEST_CASE(ADeviceClockThatHasDriftedIsBroughtBack) {
  internal::TickClock clock;
  for (const int64_t drift_ns : {int64_t{60'000'000'000}, int64_t{-60'000'000'000}}) {
    internal::DeviceRing ring(0, 4);
    const uint64_t made = internal::DeviceTime();
    std::vector<internal::RingRecord> records = {{0, made + drift_ns, 0, 0, 0}};
    ring.ConvertTimes(records, clock);
    BOOST_CHECK_SMALL(clock.ToWallMs(records[0].time) - static_cast<double>(made) / 1e6, 5000.0);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
