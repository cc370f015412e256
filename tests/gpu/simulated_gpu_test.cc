#include "logger/cuda/device_ring.h"
#include "logger/cuda/kernels.h"
#include "runners/backends/cuda/context.h"
#include "runners/train/train.h"
#include "tests/gpu/comparison.h"
#include "tests/gpu/simulator/simulator.h"
#include "tests/logger/recording.h"
#include "tests/runners/made_up_data.h"

namespace mlcomply::testing {
namespace {

using runners::Precision;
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
  const Trial trial(EveryOperator(), OnGpu(Precision::kFp16));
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

// Notes what the device had been asked for when the clock started.
class RunStartSink : public Sink {
 public:
  Status Write(const Event& event, std::string_view /*line*/) override {
    if (event.key == "run_start") at_start = counts();
    return {};
  }

  simulator::Counts at_start{};
};

BOOST_AUTO_TEST_CASE(TheStepIsCapturedBeforeRunStartAndEveryTimedStepReplaysIt) {
  const auto sink = std::make_shared<RunStartSink>();
  counts() = {};
  runners::Train({.model = "fashion_resnet",
                  .compliance_logging = true,
                  .log = {.sinks = {sink}},
                  .live_check = "off",
                  .data_dir = MakeEasyData(2, 1),
                  .batch_size = 1,
                  .num_batches = 2,
                  .device = "cuda"},
                 false, nullptr);
  BOOST_TEST((sink->at_start.captures == 1 && sink->at_start.graph_launches == 0));
  BOOST_TEST((counts().captures == 1 && counts().graph_launches == 2));
}

#if __has_include(<nccl.h>)
BOOST_AUTO_TEST_CASE(AReplayedStepHalvesEveryGradientBesideARankOfZeros) {
  for (const Precision precision : runners::kPrecisions) {
    runners::Ranks two({.size = 2});
    const Trial alone(EveryOperator(), OnGpu(precision));
    const Trial joined(EveryOperator(), OnGpu(precision));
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

BOOST_AUTO_TEST_CASE(TheTimeoutCoversNcclsStartAndItsConnecting) {
  using simulator::LibraryFaults;
  for (const auto fault : {&LibraryFaults::rank_never_joins, &LibraryFaults::rank_never_connects}) {
    runners::Ranks two({.size = 2, .timeout_seconds = 0.05});
    counts() = {};
    simulator::library_faults().*fault = true;
    const std::string error = ErrorOf([&] {
      const Trial trial(EveryOperator(), OnGpu());
      trial.backend->Join(two);
      trial.backend->PlanStep(trial.examples, {}).Run();
    });
    simulator::library_faults() = {};
    EXPECT_CONTAINS(error, "another rank has not answered for 0.05 s");
    BOOST_TEST(counts().communicators == 0);
  }
}

BOOST_AUTO_TEST_CASE(AllRanksCaptureAndLaunchTheirGraphsInTheSameSteps) {
  for (const int rank : {0, 1}) {
    runners::Ranks ranks({.rank = rank, .size = 2});
    counts() = {};
    runners::Train(
        {.model = "fashion_resnet",
         .data_dir = MakeEasyData(12, 2),
         .batch_size = 1,
         .num_batches = 6,
         .seed = 1,
         .device = "cuda",
         .probes = {.dump_dir = ScratchPath("dump"), .dump_steps = "2,4", .dump_operators = {"conv1"}},
         .ranks = &ranks},
        false, nullptr);
    BOOST_TEST(counts().launched_graphs == (std::vector<size_t>{0, 0, 1, 0, 1, 0}));
  }
}
#endif

BOOST_AUTO_TEST_CASE(AProfileTimesEachKernelAndLibraryCall) {
  const Trial trial(EveryOperator(), OnGpu());
  const runners::Plan step = trial.backend->PlanStep(trial.examples, kSettings);
  const runners::cuda::KernelProfile profile;
  step.Run();
  const auto rows = profile.Rows();
  EXPECT_CONTAINS(rows.front().name, "cuDNN ");
  const auto products =
      std::ranges::find(rows, "cuBLAS matrix product", &runners::cuda::KernelProfile::Row::name);
  BOOST_REQUIRE((products != rows.end() && products->calls == 3));
  BOOST_CHECK_CLOSE(products->seconds, 3e-6, 1e-3);
  EXPECT_CONTAINS(rows.back().name, "mlcomply::runners::");
}

BOOST_AUTO_TEST_CASE(RunningOutOfMemorySuggestsASmallerBatch) {
  const size_t limit = std::exchange(simulator::memory_limit(), size_t{100} << 20);
  EXPECT_CONTAINS(ErrorOf([] { runners::MakeCudaBackend(EveryOperator(), 20000); }),
                  "out of memory; choose a smaller --batch_size");
  simulator::memory_limit() = limit;
}

BOOST_AUTO_TEST_CASE(TuringIsTakenForThePrecisionsThatItHas) {
  const int usual = std::exchange(simulator::compute_capability(), 75);
  BOOST_TEST(runners::WhyNoGpu() + runners::WhyNoGpu(Precision::kFp16) == "");
  EXPECT_CONTAINS(
      ErrorOf([] { runners::Train({.model = "ssd300", .precision = Precision::kBf16}, false, nullptr); }),
      "7.5, which lacks bf16; choose --precision fp16");
  simulator::compute_capability() = 70;
  EXPECT_CONTAINS(runners::WhyNoGpu(), "7.5 or later is needed");
  simulator::compute_capability() = usual;
}

BOOST_AUTO_TEST_CASE(ARunSaysOnceThatSixteenBitPassesLackTensorCoresEvenFromTheCache) {
  const std::string cache = ScratchPath("engines");
  const auto warnings = [&](Precision precision, bool lacks_tensor_cores) {
    simulator::library_faults().lacks_tensor_cores = lacks_tensor_cores;
    const std::string path = ScratchPath("progress");
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> progress(std::fopen(path.c_str(), "we"),
                                                                   std::fclose);
    runners::Train({.model = "fashion_resnet",
                    .data_name = "synthetic",
                    .batch_size = 1,
                    .precision = precision,
                    .engine_cache = cache},
                   /*stop=*/true, progress.get());
    std::fflush(progress.get());
    simulator::library_faults() = {};
    return CountOf(ReadFile(path), "no tensor-core engine for 23 of the convolution passes");
  };
  BOOST_TEST(warnings(Precision::kFp16, true) == 1U);
  BOOST_TEST(warnings(Precision::kFp16, true) == 1U);
  BOOST_TEST(warnings(Precision::kFp16, false) == 0U);
  BOOST_TEST(warnings(Precision::kFp32, true) == 0U);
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
