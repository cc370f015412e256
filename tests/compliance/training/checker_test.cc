#include <cmath>

#include "tests/compliance/sample_logs.h"

namespace mlcomply::testing {
namespace {

SampleLog Old() { return SampleLog::MaskRcnnV05(); }

BOOST_AUTO_TEST_SUITE(checker_test)

BOOST_AUTO_TEST_CASE(ALogPassesHoweverItWasSaved) {
  const SampleLog wrong = Llama().Set("opt_name", "sgd");
  for (const char* line_end : {"\n", "\r\n", "\r", " \n"}) {
    for (const char* prefix : {"", " 12: ", "\x1b[0m\xff"}) {
      BOOST_TEST(Judged("\xEF\xBB\xBF" + Llama().Text(prefix, line_end)) == "pass");
      BOOST_TEST(Judged(wrong.Text(prefix, line_end)) == "fail wrong-value:opt_name:13");
      BOOST_TEST(Judged(Old().Text(prefix, line_end)) == "pass");
    }
  }
  BOOST_TEST(Judged(wrong.Text("other output\n10%\r20%\r")) == "fail wrong-value:opt_name:26");
}

BOOST_AUTO_TEST_CASE(OneCauseGivesOneFinding) {
  for (const char* key : {"run_start", "init_start", "init_stop", "global_batch_size", "submission_division",
                          "eval_accuracy"}) {
    BOOST_TEST(Judged(Llama().Drop(key)) == std::string("fail missing-key:") + key + ":0");
  }
  BOOST_TEST(Judged(Llama().Set("submission_division", "Closed")) ==
             "fail wrong-value:submission_division:4");
  BOOST_TEST(Judged(Llama().Set("submission_benchmark", "bert"), {.ruleset = "5.1.0"}) ==
             "fail unknown-benchmark:submission_benchmark:1");
  BOOST_TEST(Judged(Llama().Drop("run_stop").Text() + R"(:::MLLOG {"key": "run_stop", "val)") ==
             "fail malformed-record:run_stop:30");
  BOOST_TEST(Judged(Llama().MoveToEnd("init_stop")) == "fail wrong-order:init_stop:30");
  BOOST_TEST(Judged(Llama().Set("eval_accuracy", nullptr)) == "fail wrong-type:eval_accuracy:28");
}

BOOST_AUTO_TEST_CASE(TheBenchmarkMayBeNamedAfterTheRecordsThatItsRulesJudge) {
  BOOST_TEST(Judged(Llama().MoveToEnd("submission_benchmark")) == "pass");
  BOOST_TEST(Judged(Llama().Set("opt_name", "sgd").MoveToEnd("submission_benchmark")) ==
             "fail wrong-value:opt_name:12");
}

BOOST_AUTO_TEST_CASE(AFormulaSeesOnlyEarlierRecords) {
  BOOST_TEST(Judged(Llama().Set("opt_learning_rate_decay_steps", 596001)) ==
             "fail wrong-value:opt_learning_rate_decay_steps:22");
  BOOST_TEST(Judged(Llama().MoveToEnd("global_batch_size")) == "fail wrong-order:opt_base_learning_rate:18");
  BOOST_TEST(Judged(Llama().MoveToEnd("submission_division")) == "fail wrong-order:init_stop:23");
}

BOOST_AUTO_TEST_CASE(ARepeatWarnsAndAConflictFails) {
  const SampleLog repeated = Llama().Add("opt_gradient_clip_norm", 1);
  BOOST_TEST(Judged(repeated) == "pass repeated-key:opt_gradient_clip_norm:31");
  BOOST_TEST(Judged(repeated, {.werror = true}).starts_with("fail"));
  BOOST_TEST(Judged(repeated, {.strict = true}).starts_with("fail"));
  BOOST_TEST(Judged(Llama().Add("train_samples", 1001)) == "fail conflicting-values:train_samples:31");
  BOOST_TEST(Judged(Llama().Set("train_samples", NAN).Add("train_samples", NAN)).starts_with("pass"));
}

BOOST_AUTO_TEST_CASE(TheTargetMustBeReachedOnce) {
  BOOST_TEST(Judged(Llama().Add("eval_accuracy", NAN, {{"samples_count", 368640}})) ==
             "pass diverged:eval_accuracy:31");
  BOOST_TEST(Judged(Llama().Set("eval_accuracy", std::nextafter(5.6, 6))) ==
             "fail target-missed:eval_accuracy:28 status-mismatch:run_stop:30");
}

BOOST_AUTO_TEST_CASE(TheInitAllowanceDependsOnTheDivision) {
  SampleLog log = Llama();
  log["init_stop"].time_ms = log["init_start"].time_ms + 30 * 60000 - 1;
  BOOST_TEST(Judged(log) == "pass");
  log["init_stop"].time_ms += 1;
  BOOST_TEST(Judged(log) == "fail wrong-duration:init_stop:24");
  log.Set("submission_division", "open").Drop("eval_accuracy").Add("eval_accuracy", 5, {{"epoch_num", 1}});
  BOOST_TEST(Judged(log) == "pass");
}

BOOST_AUTO_TEST_CASE(ABenchmarksRuleReplacesTheCommonRuleOnItsKey) {
  SampleLog log = Llama().Set("gradient_accumulation_steps", 0);
  EXPECT_CONTAINS(Judged(log.Set("submission_benchmark", "rgat")), "wrong-value:gradient_accumulation_steps");
  BOOST_TEST(CountOf(Judged(log.Set("submission_benchmark", "llama2_70b_lora")),
                     "gradient_accumulation_steps") == 0U);
}

BOOST_AUTO_TEST_CASE(AFileWithoutUsableRecordsIsToldWhy) {
  const auto why = [](const std::string& text) {
    return compliance::Checker({.ruleset = "5.1.0"}).CheckText(text).findings.at(0).message;
  };
  BOOST_TEST(Judged("plain output\n") == "fail no-records::0");
  BOOST_TEST(why("") == "the file is empty");
  EXPECT_CONTAINS(why(std::string("\xFF\xFE:\0:\0", 6)), "UTF-16");
  EXPECT_CONTAINS(why(Old().Text()), "line format of 0.5.0");
  BOOST_TEST(Judged(Llama().Text() + ":::MLLOG {\"key\"") == "fail malformed-record::31");
  BOOST_TEST(Judged(Llama().Text() + ":::MLLOG " + std::string(300, '[')) == "fail record-too-large::31");
}

BOOST_AUTO_TEST_CASE(FindingsDoNotGrowWithTheLog) {
  SampleLog log = Llama();
  for (int i = 0; i < 1000; ++i) log.Add("epoch_start");
  const auto findings =
      compliance::Checker().CheckText(log.Text() + Joined(Strings(1000, ":::MLLOG x\n"), "")).findings;
  BOOST_REQUIRE(findings.size() == 3U);
  BOOST_TEST((findings[0].repeats == 999 && findings[1].repeats == 999));
  BOOST_TEST(findings[2].rule == "training-after-stop");
}

BOOST_AUTO_TEST_CASE(V05CountsIdenticalLinesOnceAndTakesThemInTimeOrder) {
  SampleLog log = Old();
  std::ranges::reverse(log.events);
  BOOST_TEST(Judged(log.Text() + log.Text("rank 1: ")) == "pass");
  BOOST_TEST(Judged(Old().Add("run_final")) == "fail repeated-key:run_final:13");
  log["run_final"].time_ms -= 5000;
  BOOST_TEST(Judged(log) == "fail wrong-order:run_final:1");
  log = Old();
  log["run_start"].time_ms -= 366 * 864e5;
  BOOST_TEST(Judged(log) == "fail wrong-duration:run_stop:11");
}

BOOST_AUTO_TEST_CASE(V05FailsWhatItsOfficialToolCrashesOn) {
  BOOST_TEST(Judged(Old().Set("eval_accuracy", Value::Object{{"epoch", 0}, {"value", "0.5"}})) ==
             "fail wrong-type:eval_accuracy:9");
  BOOST_TEST(Judged(Old().Set("eval_target", Value::Array{0.3})) == "fail wrong-type:eval_target:8");
}

BOOST_AUTO_TEST_CASE(AnInferredRoundSaysWhatItLeftOut) {
  BOOST_TEST(Judged(Llama().Text() + Old().Text()) == "pass other-format::0");
  BOOST_TEST(Judged(Llama().Text() + Old().Text(), {.ruleset = "5.1.0"}) == "pass");
}

BOOST_AUTO_TEST_CASE(TheRoundFollowsFromTheBenchmarkAndTheDate) {
  const auto round_of = [](SampleLog log, double time_ms) {
    for (Event& event : log.events) event.time_ms = time_ms;
    return ToString(compliance::Checker().CheckText(log.Text()).ruleset);
  };
  BOOST_TEST(round_of(Llama(), 1.745e12) == "training 5.0.0");
  BOOST_TEST(round_of(Llama().MoveToEnd("submission_benchmark"), 1.76e12) == "training 5.1.0");
  SampleLog late_clock = Llama();
  late_clock["submission_benchmark"].time_ms = 0;
  BOOST_TEST(ToString(compliance::Checker().CheckText(late_clock.Text()).ruleset) == "training 5.1.0");
  BOOST_TEST(round_of(Llama(), 1.9e12) == "training 6.0.0");
  BOOST_TEST(round_of(Llama(), 0) == "training 6.0.0");
  BOOST_TEST(round_of(Llama().Set("submission_benchmark", "deepcam"), 1.665e12) == "hpc 2.0.0");
  BOOST_TEST(round_of({LineFormat::kV06, Llama().events}, 1.76e12) == "training 0.6.0");
}

BOOST_AUTO_TEST_CASE(TheRoundIsFoundHoweverLateTheBenchmarkIsNamed) {
  SampleLog log = Llama().Set("opt_name", "sgd");
  for (int i = 0; i < 30000; ++i) log.Add("train_loss", 1.5);
  BOOST_TEST(Judged(log.MoveToEnd("submission_benchmark")) == "fail wrong-value:opt_name:12");
}

BOOST_AUTO_TEST_CASE(TheHelpSaysWhenARuleIsYoungerThanItsRound) {
  const auto help = [](const char* round) {
    const auto report =
        compliance::Checker({.ruleset = round}).CheckText(Llama().Set("submission_benchmark", "bert").Text());
    return std::ranges::find(report.findings, "opt_lamb_epsilon", &compliance::Finding::key)->help;
  };
  EXPECT_CONTAINS(help("2.1.0"), "younger than the round");
  BOOST_TEST(help("3.0.0") == "log opt_lamb_epsilon");
}

BOOST_AUTO_TEST_CASE(CachesAreLateOnlyIfBothTheLineAndTheClockSaySo) {
  SampleLog log = Llama();
  log["cache_clear"].time_ms += 1e6;
  BOOST_TEST(Judged(log) == "pass");
  BOOST_TEST(Judged(log.MoveToEnd("cache_clear")) == "pass cache-not-cleared:cache_clear:30");
  BOOST_TEST(Judged(Llama().MoveToEnd("cache_clear")) == "pass");
}

BOOST_AUTO_TEST_CASE(AdviceChangesTheVerdictOnlyWhenStrict) {
  const SampleLog log = Llama().Set("opt_end_learning_rate", 1.0);
  BOOST_TEST(Judged(log, {.werror = true}) == "pass unchecked-value:opt_end_learning_rate:20");
  BOOST_TEST(Judged(log, {.strict = true}).starts_with("fail"));
  BOOST_TEST(Judged(Llama().Set("opt_end_learning_rate", static_cast<double>(8e-7F))) == "pass");
}

BOOST_AUTO_TEST_CASE(RanksThatRepeatEachOtherAreNoSecondAttempt) {
  SampleLog twice;
  for (const Event& event : Llama().events) twice.events.insert(twice.events.end(), 2, event);
  BOOST_TEST(CountOf(Judged(twice), "second-attempt") == 0U);
}

BOOST_AUTO_TEST_CASE(V05HasTwoLevels) {
  BOOST_TEST(Judged(Old().Drop("eval_size")) == "fail missing-key:eval_size:0");
  BOOST_TEST(Judged(Old().Drop("eval_size").Drop("eval_start"), {.level = 1}) == "pass");
  BOOST_TEST(Judged(Old().Drop("eval_accuracy")) == "fail missing-key:eval_accuracy:0");
  BOOST_TEST(Judged(Old().Set("eval_accuracy", Value::Object{{"epoch", 1}, {"value", 1}}), {.level = 1}) ==
             "fail no-matching-record:eval_accuracy:9");
  SampleLog minigo = Old();
  for (Event& event : minigo.events) event.benchmark = "minigo";
  BOOST_TEST(Judged(minigo, {.level = 1}) == "pass");
  BOOST_TEST(Judged(minigo) == "fail cannot-pass::0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
