#include <filesystem>
#include <map>

#include "logger/tags/registry.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

template <const auto& kTag, class T>
concept Logs = requires(T value) {
  Log(kTag, value);
};

static_assert(Logs<tag::kEvalAccuracy, double> && Logs<tag::kEvalAccuracy, int> &&
              !Logs<tag::kEvalAccuracy, const char*>);
static_assert(Logs<tag::kGlobalBatchSize, size_t> && !Logs<tag::kGlobalBatchSize, double> &&
              !Logs<tag::kGlobalBatchSize, bool>);
static_assert(Logs<tag::kOptName, std::string> && !Logs<tag::kOptName, int> &&
              !Logs<tag::kOptName, std::nullptr_t>);
static_assert(Logs<tag::kCacheClear, bool> && !Logs<tag::kCacheClear, const char*> &&
              !Logs<tag::kRunStart, int>);
static_assert(Logs<tag::kScales, std::vector<double>> && !Logs<tag::kScales, double> &&
              !Logs<tag::kScales, std::string>);

constexpr Tag<double> kGradNorm{"grad_norm", Delivery::kPerStep};

void LogOneEpoch() {
  Log(tag::kCacheClear, true);
  Log(tag::kInitStart);
  Log(tag::kGlobalBatchSize, 64);
  Log(tag::kEpochStart, {{"epoch_num", 1}});
  Log(tag::kEvalAccuracy, 0.5, {{"epoch_num", 1}});
  Log(tag::kRunStop, {{"status", "aborted"}});
  Log(tag::kRunFinal);
}

BOOST_AUTO_TEST_SUITE(tags_test)

BOOST_AUTO_TEST_CASE(ATagHasEachRoundsNameAndShape) {
  const Recording old("ncf");
  LogOneEpoch();
  BOOST_TEST(old.tails() == R"(run_clear_caches
input_batch_size: 64
train_epoch: 0
eval_accuracy: {"epoch": 0, "value": 0.5}
run_stop: {"success": false}
run_final
)");
  const Recording later("ncf", "0.7.0");
  LogOneEpoch();
  BOOST_TEST(later.keys() == "cache_clear init_start global_batch_size epoch_start eval_accuracy run_stop");
  BOOST_TEST(later.sink->events()[4].value == Value(0.5));
}

BOOST_AUTO_TEST_CASE(V05DoesNotClaimAnEvictionThatFailed) {
  const Recording log("resnet");
  Log(tag::kCacheClear, false);
  BOOST_TEST(log.keys() == "");
}

BOOST_AUTO_TEST_CASE(V05ReportsAnAccuracyWithoutItsEpochAndKeepsTheRecord) {
  const Recording log("resnet");
  EXPECT_CONTAINS(Log(tag::kEvalAccuracy, 0.5).message(), "epoch_num");
  BOOST_TEST(log.keys() == "eval_accuracy");
}

BOOST_AUTO_TEST_CASE(V05IgnoresATagOutsideTheModelsSetWithOneNotice) {
  const Exit exit = Child([] {
                      ScopedLogger guard(true, "ssd300");
                      for (int i = 0; i < 3; ++i) Log(tag::kModelHpRelu);
                      Log(tag::kInitStart);
                      Log(tag::kBackbone, "resnet34");
                      return guard.Close().ok() ? 0 : 1;
                    }).Wait();
  BOOST_TEST(exit.status == 0);
  BOOST_TEST(exit.err == "mlcomply: ignoring model_hp_relu: 0.5.0 has no such tag for the model ssd300\n");
  BOOST_TEST(CountOf(exit.out, "\n") == 1U);
  EXPECT_CONTAINS(exit.out, ":::MLPv0.5.0 ssd ");
}

BOOST_AUTO_TEST_CASE(UsersAddTagsAndModels) {
  RegisterModel({.name = "My Net 2", .v05_tags = {&kGradNorm}});
  const Recording old("My Net 2", "0.5.0");
  Log(kGradNorm, 2.5);
  BOOST_TEST(old.tails() == "grad_norm: 2.5\n");
  EXPECT_CONTAINS(old.sink->lines()[0], ":::MLPv0.5.0 mynet ");
  const Recording later("bert");
  Log(kGradNorm, 2.5);
  BOOST_TEST(later.keys() == "grad_norm");
  EXPECT_CONTAINS(ErrorOf([] { RegisterModel({.name = "My Net 2"}); }), "already registered");
  EXPECT_CONTAINS(ErrorOf([] { RegisterModel({.name = "42"}); }), "v05_benchmark");
}

BOOST_AUTO_TEST_CASE(EveryKindOfArgumentBecomesItsJson) {
  const Recording log("ssd");
  const char* no_text = nullptr;
  Log(tag::kSteps, {8, 16.5, "x"});
  Log(tag::kAspectRatios, std::vector<std::vector<int>>{{2}, {2, 3}});
  Log(tag::kNmsThreshold, 0.45F);
  Log(tag::kInputSize, UINT64_MAX);
  Log(tag::kBackbone, no_text);
  Log(tag::kEvalTarget, {{"BBOX", 0.377}, {"more", Value(Value::Array{true, nullptr})}});
  BOOST_TEST(log.tails() == R"(steps: [8, 16.5, "x"]
aspect_ratios: [[2], [2, 3]]
nms_threshold: 0.45
input_size: 18446744073709551615
backbone
eval_target: {"BBOX": 0.377, "more": [true, null]}
)");
}

BOOST_AUTO_TEST_CASE(MapsPathsAndMetadataMadeAtRunTimeAreTaken) {
  const Recording log;
  const std::map<std::string, double> stats = {{"speed", 2.5}};
  const Value::Object metadata = {{"rank", 1}};
  Log(tag::kTrackedStats, stats, metadata);
  Log(tag::kOptLearningRateDecaySteps, {100, 200}, {{"from", std::filesystem::path("a/b")}});
  Log(tag::kTrainLoss, 1, Step{size_t{3}});
  FlushLog();
  std::string found;
  for (const Event& event : log.sink->events()) found += ToJson(event.value) + ToJson(event.metadata);
  BOOST_TEST(found == R"({"speed": 2.5}{"rank": 1}[100, 200]{"from": "a/b"}1{"step_num": 3})");
}

BOOST_AUTO_TEST_CASE(APerStepTagMayEndBeforeItsRecordIsWritten) {
  const Recording log;
  for (const char* suffix : {"1", "2"}) {
    const std::string name = std::string("a_name_that_lives_on_the_heap_") + suffix;
    Log(Tag<double>(name, Delivery::kPerStep), 1);
  }
  const Tag<double> local{"local", Delivery::kPerStep};
  BOOST_TEST((local.lasting == nullptr && kGradNorm.lasting == &kGradNorm));
  BOOST_TEST(log.keys() == "a_name_that_lives_on_the_heap_1 a_name_that_lives_on_the_heap_2");
}

BOOST_AUTO_TEST_CASE(TheRegistryFindsTagsByTheirNameInARound) {
  BOOST_TEST(FindTag("input_batch_size", LineFormat::kV05) == &tag::kGlobalBatchSize);
  BOOST_TEST(FindTag("eval_accuracy", LineFormat::kMllog) == &tag::kEvalAccuracy);
  BOOST_TEST(FindTag("input_batch_size", LineFormat::kMllog) == nullptr);
  BOOST_TEST(FindTag("", LineFormat::kV05) == nullptr);
}

BOOST_AUTO_TEST_CASE(AModelGivesTheRulesetThatIsLeftOpen) {
  const auto choose = [](const char* model, const char* usage, const char* round) {
    return ToString(ChooseRuleset(FindModel(model), usage, round));
  };
  BOOST_TEST(choose("fashion_resnet", "", "") == "demo 1.0.0");
  BOOST_TEST(choose("fashion_resnet", "", "v5.1") == "training 5.1.0");
  BOOST_TEST(choose("fashion_resnet", "Training", "1.0.0") == "training 1.0.0");
  BOOST_TEST(choose("resnet50_v1.5", "", "") == "training 0.5.0");
  BOOST_TEST(choose("deepcam", "", "2.0.0") == "hpc 2.0.0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
