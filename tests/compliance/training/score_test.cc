#include "compliance/training/score/energy.h"
#include "compliance/training/score/scaling_file.h"
#include "compliance/training/score/scorer.h"
#include "tests/compliance/sample_submission.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;
using boost::test_tools::tolerance;

struct Scored : SampleSubmission {
  Result Score(const ScoreOptions& options = {}) const {
    return ScoreFolder(Checker(), root + kResult, options);
  }
  void Remove(int index) const {
    std::filesystem::remove(root + kResult + "result_" + std::to_string(index) + ".txt");
  }

  // Of a run from 0 to `seconds`, with these records in its one file; a switch gets an idle node beside it.
  double Joules(const std::string& file, const std::vector<std::tuple<std::string, double, double>>& records,
                double seconds) const {
    SampleLog log;
    for (const auto& [key, second, value] : records)
      log.Add(key, value).events.back().time_ms = second * 1000;
    Write("power/result_0/node_0.txt",
          SampleLog().Add("power_measurement_start").Add("power_reading", 0).Text());
    Write("power/result_0/" + file, log.Text());
    std::vector<Finding> advice;
    return MeasureEnergy(
               {.report = {.path = root + "result_0.txt"}, .start_ms = 0, .stop_ms = seconds * 1000}, advice)
        .value_or(-1);
  }
};

// The worked example of MLCommons' training rules, section 22.
RcpCurve Example() {
  return {
      {{{128, {16, 14, 16, 17, 16, 16, 15, 16, 15, 16}}, {256, {20, 21, 21, 20, 22, 22, 21, 21, 20, 20}}}},
      {.runs = 5},
      true};
}

std::string KeptBatches(const std::vector<double>& means) {
  ReferencePoints points;
  for (const double mean : means)
    points.batches.push_back({static_cast<double>(points.batches.size() + 1), {mean, mean, mean}});
  std::string kept;
  for (const RcpPoint& point : RcpCurve(points, {.runs = 5}, true).Kept())
    kept += std::to_string(static_cast<int>(point.batch));
  return kept;
}

BOOST_FIXTURE_TEST_SUITE(score_test, Scored)

BOOST_AUTO_TEST_CASE(TheLimitsAreTheOfficialOnes) {
  for (const auto& [batch, mean, deviation, limit] : {std::array{128.0, 15.75, 0.781025, 14.7807},
                                                      {256, 20.75, 0.748331, 19.8213},
                                                      {192, 18.25, 0.764678, 17.3460}}) {
    const RcpPoint point = Example().At(batch).value_or(RcpPoint());
    BOOST_TEST(point.mean == mean);
    BOOST_TEST(point.deviation == deviation, tolerance(1e-6));
    BOOST_TEST(point.limit == limit, tolerance(4e-6));
  }
}

BOOST_AUTO_TEST_CASE(OnlyAPassBelowTheMeanIsScaled) {
  using Verdict = RcpTest::Verdict;
  BOOST_TEST(TestConvergence(Example(), 128, 15).scaling == 1.05, tolerance(1e-12));
  BOOST_TEST(TestConvergence(Example(), 128, 17).scaling == 1);
  BOOST_TEST(TestConvergence(Example(), 128, 14).scaling == 1);
  BOOST_CHECK(TestConvergence(Example(), 192, 17.3).verdict == Verdict::kTooFast);
  BOOST_CHECK(TestConvergence(Example(), 64, 15).verdict == Verdict::kPassed);
  BOOST_CHECK(TestConvergence(Example(), 64, 14).verdict == Verdict::kUncovered);
  BOOST_CHECK(TestConvergence(Example(), 257, 99).verdict == Verdict::kUncovered);
}

BOOST_AUTO_TEST_CASE(PruningSweepsOnceAndNeverStepsBack) {
  BOOST_TEST(KeptBatches({5, 4, 9, 6}) == "24");
  BOOST_TEST(KeptBatches({1, 2, 3, 4}) == "1234");
  BOOST_TEST(KeptBatches({1, 5, 10, 2}) == "124");
}

BOOST_AUTO_TEST_CASE(EveryClosedBenchmarkButMinigoHasReferencePoints) {
  for (const Ruleset ruleset : RuleBook::Builtin().rulesets()) {
    for (const std::string& name : RuleBook::Builtin().Select(ruleset, 2).benchmarks())
      BOOST_TEST(BuiltinReferencePoints(ruleset, name).batches.empty() ==
                     (ruleset.round.major == 0 || name == "minigo"),
                 ToString(ruleset) << name);
  }
}

BOOST_AUTO_TEST_CASE(EnergyIsTheOfficialOne) {
  const std::string start = "power_measurement_start";
  BOOST_TEST(Joules("node_0.txt",
                    {{"power_reading", 2, 200},
                     {start, 0, 0},
                     {"power_reading", 1, 100},
                     {"power_measurement_stop", 2, 0}},
                    4) == 600);
  BOOST_TEST(Joules("node_0.txt",
                    {{start, 0, 0}, {"power_reading", 1, 100}, {"power_measurement_stop", 2, 0}}, 4) == 200);
  BOOST_TEST(Joules("node_0.txt", {{"power_reading", 1, 100}}, 4) == -1);
  BOOST_TEST(Joules("sw_0.txt", {{"conversion_eff", 0, 0.5}, {"interconnect_power_est", 0, 100}}, 10) == 500);
  BOOST_TEST(Joules("sw_0.txt", {{"interconnect_power_est", 0, 100}, {"conversion_eff", 0, 0.5}}, 10) ==
             1000);
}

BOOST_AUTO_TEST_CASE(EnergyIsOfTheRunsThatTheTimeKeeps) {
  for (int i = 0; i < 5; ++i) Meter(i, 10 + i, i == 0 || i == 4 ? 1e4 : 100);
  BOOST_TEST(Score().joules.value_or(0) == 12 * 60 * 100);
  BOOST_TEST(Kinds(Score()) == "pass");
  Meter(1, 11, 100, 5);
  Meter(2, 6, 100);
  const Result result = Score();
  BOOST_TEST(result.findings.at(0).message == "the power readings come every 5.0 s, expected every second");
  BOOST_TEST(result.findings.at(1).message == "the power readings cover 360 s of the run's 720 s");
}

BOOST_AUTO_TEST_CASE(ARunThatDoesNotComplyStandsInForTheSlowest) {
  BOOST_TEST(Score().minutes.value_or(0) == 12);
  Put(1, Run(1, 11).Set("opt_name", "sgd"));
  BOOST_TEST(Score().minutes.value_or(0) == 13);
  BOOST_TEST(Kinds(Score()) ==
             "pass warning[dropped-run] warning[wrong-value] advice[mixed-hyperparameters]");
  Put(2, Run(2, 12).Set("opt_name", "sgd"));
  BOOST_TEST(!Score().minutes);
  BOOST_TEST(Kinds(Score()) ==
             "fail error[too-many-failed-runs] error[wrong-value] advice[mixed-hyperparameters]");
}

BOOST_AUTO_TEST_CASE(TooFewRunsGiveAProvisionalScore) {
  for (const auto& [removed, minutes] : {std::pair(4, 11.5), {3, 11}, {2, 10.5}, {1, 10}}) {
    Remove(removed);
    BOOST_TEST(Score().minutes.value_or(0) == minutes);
    BOOST_TEST(Kinds(Score()) == "pass warning[provisional]");
  }
  Remove(0);
  EXPECT_CONTAINS(ErrorOf([&] { Score(); }), "holds no log");
}

BOOST_AUTO_TEST_CASE(OfMoreRunsTheWindowIsTheMedianOneByStart) {
  Put(9, Run(5, 30));
  Put(7, Run(6, 40).Drop("cache_clear"));
  const Window window = Score().window.value_or(Window{});
  BOOST_TEST(window.candidates == 3U);
  BOOST_TEST(window.minutes.value_or(0) == 13);
  BOOST_TEST(window.runs == (std::vector<size_t>{1, 2, 3, 4, 6}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(FailedRunsOutsideTheWindowDoNotFailIt) {
  for (const int index : {-2, -1}) Put(10 + index, Run(index, 9).Drop("run_stop"));
  const Result result = Score();
  BOOST_TEST((!result.minutes && result.passed));
  BOOST_TEST(result.window.value_or(Window{}).minutes.value_or(0) == 12);
  Write(kResult + "scaling.json", R"({"scaling_factor": 1.1})");
  BOOST_TEST(!WriteScalingFile(result));
}

BOOST_AUTO_TEST_CASE(WeakScalingSpansAllRuns) {
  const Result result = Score({.weak_scaling = true});
  BOOST_TEST(result.minutes.value_or(0) == 4 * 60 + 14);
  BOOST_TEST(result.models == 5);
}

BOOST_AUTO_TEST_CASE(TheFactorIsComputedAndOnlyWrittenOnRequest) {
  const ScoreOptions options{.rcp = {.custom = {{256, {3, 4, 4, 5, 5, 6}}}}};
  Write(kResult + "scaling.json", R"({"scaling_factor": 2})");
  const Result result = Score(options);
  BOOST_TEST(result.score().value_or(0) == 12 * 4.5 / 4);
  BOOST_TEST(Kinds(result) == "pass advice[stale-scaling]");
  BOOST_TEST(WriteScalingFile(result));
  BOOST_TEST(ReadFile(root + kResult + "scaling.json") == R"({"scaling_factor": 1.125})");
  BOOST_TEST(Kinds(Score(options)) == "pass");
}

BOOST_AUTO_TEST_CASE(BertMayCountItsProgressInSamples) {
  Write("bert.log", Run(0, 1).Set("submission_benchmark", "bert").Text());
  BOOST_TEST(ReadRun(Checker(), root + "bert.log").progress().value_or(0) == 4);
  BOOST_TEST(ReadRun(Checker(), root + "bert.log", true).progress().value_or(0) == 1000);
  BOOST_TEST(ReadRun(Checker(), root + kResult + "result_0.txt", true).progress().value_or(0) == 4);
}

BOOST_AUTO_TEST_CASE(ALongCurveIsThinnedAndKeepsItsEnds) {
  Curve curve;
  for (int i = 0; i < 5000; ++i) {
    curve.Add({1.0 * i, 0});
    const auto& points = curve.points();
    BOOST_REQUIRE(points.size() <= 128 && std::ssize(points) > std::min(i, 63) && points[0].progress == 0 &&
                  points.back().progress == i);
  }
}

BOOST_AUTO_TEST_CASE(DamagedReferencePointsLoadOrNameTheirFile) {
  const std::string json = R"({"a": {"BS": 8, "Epochs to converge": [1, 2.5, 3]},
                               "b": {"BS": 16, "samples to converge": [4, 5, 6, 7]}})";
  BOOST_TEST(ParseReferenceRuns("own.json", json).at(1).progress.size() == 4U);
  EXPECT_CONTAINS(ErrorOf([&] { ParseReferenceRuns("own.json", json + ","); }), "own.json:2: ");
  RandomInput random(11);
  size_t refused = 0;
  for (int i = 0; i < 1000; ++i) {
    const std::string error = ErrorOf(
        [&] { RcpCurve({ParseReferenceRuns("own.json", random.Damaged(json))}, {.runs = 5}, true).At(12); });
    BOOST_REQUIRE_MESSAGE(error == "no error" || error.starts_with("own.json:"), error);
    refused += error == "no error" ? 0 : 1;
  }
  BOOST_TEST((refused > 300 && refused < 1000));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
