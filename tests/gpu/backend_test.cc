#include <sstream>

#include "models/resnet.h"
#include "runners/bench/cudnn_function.h"
#include "runners/train/run_records.h"
#include "runners/train/train.h"
#include "tests/gpu/comparison.h"
#include "tests/logger/recording.h"
#include "tests/runners/convolution_samples.h"
#include "tests/runners/made_up_data.h"

namespace mlcomply::testing {
namespace {

using namespace runners;

BOOST_AUTO_TEST_SUITE(backend_test)

BOOST_AUTO_TEST_CASE(GradientsOfEveryOperatorMatchFiniteDifferences) {
  ExpectFiniteDifferences(Trial(EveryOperator(), OnGpu()), 10);
}

BOOST_AUTO_TEST_CASE(ReplayedStepsMatchTheCpu) {
  ExpectSameTraining(EveryOperator(), Precision::kFp32, 20, 1e-4, 0.01);
  ExpectSameTraining(models::FashionResNet(), Precision::kFp32, 3, 1e-4, 0.02);
}

// A loss scale that is not taken out again, or weights that are not copied, would be off by 100% or more.
BOOST_AUTO_TEST_CASE(StepsInLowerPrecisionsAreWiredLikeThoseInFp32) {
  ExpectSameTraining(EveryOperator(), Precision::kTf32, 4, 5e-3, 0.15);
  ExpectSameTraining(EveryOperator(), Precision::kFp16, 4, 5e-3, 0.15);
  ExpectSameTraining(EveryOperator(), Precision::kBf16, 4, 2e-2, 0.3);
}

BOOST_AUTO_TEST_CASE(LarsAndLabelSmoothingMatchTheCpu) {
  StepSettings settings = kSettings;
  settings.lars = true;
  settings.label_smoothing = 0.1F;
  ExpectSameTraining(EveryOperator(), Precision::kFp32, 3, 1e-3, 0.01, settings);
}

BOOST_AUTO_TEST_CASE(ADetectorsStepsMatchTheCpu) {
  ExpectSameTraining(SmallDetector(), Precision::kFp32, 5, 1e-4, 0.01);
  ExpectSameTraining(SmallDetector(), Precision::kFp16, 2, 5e-3, 0.15);
}

BOOST_AUTO_TEST_CASE(StreamedExamplesTrainLikeThoseInMemory) { ExpectStreamingLikeMemory(OnGpu()); }

BOOST_AUTO_TEST_CASE(EvaluationUsesRunningStatisticsAndCountsEachExampleOnce) {
  ExpectCorrectEvaluation(Trial(EveryOperator(), OnGpu()));
}

BOOST_AUTO_TEST_CASE(AStepThatOverflowsIsSkippedUntilTheLossScaleFits) {
  const Trial trial(EveryOperator(), OnGpu(Precision::kFp16));
  const size_t dense = trial.graph.parameters().size() - 2;
  std::vector<float> huge = trial.backend->GetParameter(dense);
  for (float& weight : huge) weight *= 2000;
  trial.backend->Set(dense, Part::kValues, huge);
  StepSettings settings = kSettings;
  settings.schedule.base_rate = 1e-5;
  const Plan step = trial.backend->PlanStep(trial.examples, settings);
  const std::vector<float> first_filter = trial.backend->GetParameter(0);
  step.Run();
  BOOST_TEST((trial.backend->GetParameter(0) == first_filter && trial.backend->GetParameter(dense) == huge));
  for (int i = 0; i < 12; ++i) step.Run();
  const double change = RelativeError(trial.backend->GetParameter(0), first_filter);
  BOOST_TEST((change > 0 && change < 10), change);
}

BOOST_AUTO_TEST_CASE(TheWarmUpLeavesNoTraceInTheModelOrTheLog) {
  for (const models::Graph& graph : {EveryOperator(), SmallDetector()}) {
    const Recording log;
    const Trial cold(graph, OnGpu(Precision::kFp16));
    const Trial warm(graph, OnGpu(Precision::kFp16));
    const Parameters start = warm.parameters();
    StepSettings settings = kSettings;
    settings.first_step = 2;
    settings.loss_scale = LossScale{8, 7};
    Plan step = warm.backend->PlanStepOnNoise(settings);
    warm.backend->WarmUp(step);
    BOOST_TEST((warm.parameters() == start));
    BOOST_TEST(std::ranges::count(warm.backend->Get(0, Part::kVelocity), 0) == std::ssize(start[0]));
    BOOST_TEST(warm.backend->LatestStep().steps == 2);
    BOOST_TEST(warm.backend->GetLossScale().good_steps == 7);
    BOOST_TEST(CountOf(log.keys(), "train_loss") == 0U);

    // The graph that was captured on noise must take up the examples and the schedule.
    settings.schedule.base_rate = 1e-3;
    warm.backend->UseData(step, warm.examples, settings.schedule);
    step.Run();
    cold.backend->PlanStep(cold.examples, settings).Run();
    for (const Trial* trial : {&warm, &cold}) trial->backend->FinishSteps();
    BOOST_CHECK_CLOSE(warm.backend->LatestStep().loss, cold.backend->LatestStep().loss, 0.5);
    BOOST_TEST(RelativeError(warm.backend->GetParameter(0), cold.backend->GetParameter(0)) < 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(ARunLogsItsDeviceValuesAndTrainsAsOnTheCpu) {
  const auto sink = std::make_shared<RecordingSink>();
  TrainOptions options{.model = "fashion_resnet",
                       .compliance_logging = true,
                       .log = {.sinks = {sink}},
                       .log_every_n = 2,
                       .data_dir = MakeEasyData(6, 3),
                       .batch_size = 2,
                       .num_batches = 3,
                       .seed = 1,
                       .device = "cuda"};
  const TrainResult logged = Train(options, false, nullptr);
  EXPECT_CONTAINS(
      Joined(sink->keys()),
      "epoch_start train_loss opt_learning_rate train_loss opt_learning_rate epoch_stop eval_start");
  options.compliance_logging = false;
  options.device = "cpu";
  const TrainResult on_cpu = Train(options, false, nullptr);
  BOOST_TEST(RelativeError(logged.backend->GetParameter(0), on_cpu.backend->GetParameter(0)) < 0.05);
}

BOOST_AUTO_TEST_CASE(TheLogStatesThePrecisionWhereTheRoundAsksForIt) {
  const auto precisions_in = [](const char* ruleset, Precision precision) {
    const Recording log("resnet50_v1.5", ruleset);
    LogPrecision(ParseRuleset(Usage::kTraining, ruleset), precision);
    FlushLog();
    Strings values;
    for (const Event& event : log.sink->events())
      values.push_back(event.key.substr(30) + "=" + ToJson(event.value));
    return Joined(values);
  };
  BOOST_TEST(precisions_in("5.1.0", Precision::kFp16) == "");
  BOOST_TEST(precisions_in("6.0.0", Precision::kBf16) ==
             R"(linear="bfloat16" attn="bfloat16" comm="bfloat16")");
  BOOST_TEST(precisions_in("6.1.0", Precision::kTf32) == R"(linear="tf32" attn="tf32" comm="fp32")");
}

BOOST_AUTO_TEST_CASE(TheBenchmarkVerifiesCudnnAndReportsARefusal) {
  std::vector<ConvolutionConfig> configs = ConvolutionsForCudnn();
  configs[0].algorithm = 99;
  configs[1].auto_algorithm = true;
  std::ostringstream out;
  BOOST_TEST(!RunCudnnFunction(configs, {1, 2, 1}, {GpuName(), true, MakeCudnnJob}, out, out));
  BOOST_TEST(CountOf(out.str(), "[raw_data]") == 11U, out.str());
  BOOST_TEST(CountOf(out.str(), "[engine]: eng") == 11U);
  BOOST_TEST(CountOf(out.str(), "\nError: cuDNN has no algo 99") == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
