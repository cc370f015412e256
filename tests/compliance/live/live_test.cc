#include <fstream>
#include <future>

#include "compliance/live/follow.h"
#include "compliance/live/live_check.h"
#include "logger/scoped_logger.h"
#include "tests/compliance/sample_logs.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;
using namespace std::chrono_literals;

// "rule:key@N" for each finding, where N records had come by then. The sample logs have no seed.
std::string Live(const SampleLog& log, std::string_view ignored_rule = "missing-seed") {
  Strings seen;
  std::string when;
  const auto sink = LiveCheck(LiveMode::kWarn, {.report = [&](const Finding& each) {
                                if (each.rule != ignored_rule)
                                  seen.push_back(each.rule + ":" + each.key + "@" + when);
                              }});
  sink->Open({Usage::kTraining, {5, 1}});
  int records = 0;
  for (const std::string& line : SplitLines(log.Text())) {
    when = std::to_string(++records);
    BOOST_REQUIRE(sink->Write({}, line).ok());
  }
  when = "end";
  BOOST_REQUIRE(sink->Close().ok());
  return Joined(seen);
}

struct Followed {
  void Append(std::string_view bytes) const { std::ofstream(path, std::ios::app) << bytes; }
  bool Waits() const { return report.wait_for(400ms) == std::future_status::timeout; }

  const std::string path = ScratchPath("run.log");
  std::future<Report> report =
      std::async(std::launch::async, [this] { return FollowLog(Checker(), path, {.settling = 50ms}); });
};

BOOST_AUTO_TEST_SUITE(live_test)

BOOST_AUTO_TEST_CASE(AFindingComesWhenItIsCertain) {
  BOOST_TEST(Live(Llama()) == "");
  BOOST_TEST(Live(Llama().Set("opt_name", "sgd")) == "wrong-value:opt_name@13");
  BOOST_TEST(Live(Llama().Set("opt_name", "sgd").MoveToEnd("submission_benchmark")) ==
             "wrong-value:opt_name@30");
  BOOST_TEST(Live(Llama().Add("train_samples", 1000).Add("train_samples", 7)) ==
             "repeated-key:train_samples@31 conflicting-values:train_samples@32");
  BOOST_TEST(Live(Llama().Drop("max_sequence_length")) ==
             "missing-key:max_sequence_length@27 missing-key:max_sequence_length@end");
  BOOST_TEST(Live(Llama().Set("eval_accuracy", 9)).starts_with("target-missed:eval_accuracy@end"));
}

BOOST_AUTO_TEST_CASE(AMissingSeedIsToldAtAClosedRunsFirstEvaluation) {
  BOOST_TEST(Live(Llama(), "") == "missing-seed:seed@28");
  BOOST_TEST(CountOf(Live(Llama().Set("submission_division", "open"), ""), "missing-seed") == 0U);
  SampleLog seeded = Llama().Add("seed", 7);
  std::ranges::rotate(seeded.events, seeded.events.end() - 1);
  BOOST_TEST(Live(seeded, "") == "");
}

BOOST_AUTO_TEST_CASE(ACommonRuleWaitsForTheBenchmarkThatMayReplaceIt) {
  SampleLog log =
      Llama().Set("gradient_accumulation_steps", 0).Set("submission_benchmark", "llama2_70b_lora");
  BOOST_TEST(CountOf(Live(log.MoveToEnd("submission_benchmark")), "gradient_accumulation_steps") == 0U);
}

BOOST_AUTO_TEST_CASE(WhatIsCertainStaysTrueWhateverFollows) {
  RandomInput random(13);
  size_t passing = 0;
  size_t certain = 0;
  for (int i = 0; i < 400; ++i) {
    SampleLog log = Llama();
    for (size_t edits = 1 + random.Below(3); edits > 0; --edits) {
      const std::string key = log.events[random.Below(log.events.size())].key;
      random.Below(4) == 0 ? log.Set(key, random.AnyValue(0)) : log.MoveToEnd(key);
    }
    const std::string text = log.Text();
    const bool passes = Checker().CheckText(text).passed;
    bool fails_early = false;
    for (size_t size = 0; size < text.size(); size += 1 + random.Below(900))
      fails_early = fails_early || !Checker({.partial = true}).CheckText(text.substr(0, size)).passed;
    BOOST_REQUIRE_MESSAGE(!(passes && fails_early), text);
    passing += passes ? 1 : 0;
    certain += fails_early ? 1 : 0;
  }
  BOOST_TEST((passing > 50 && certain > 50));
}

BOOST_AUTO_TEST_CASE(AnAbortFailsTheCallsAndLeavesAWholeLog) {
  const std::string path = ScratchPath("run.log");
  ScopedLogger guard(
      true, "rgat",
      {.file = path, .live_check = LiveCheck(LiveMode::kAbort, {.report = [](const Finding&) {}})});
  BOOST_TEST(Log(tag::kSubmissionBenchmark, "rgat").ok());
  BOOST_TEST(Log(tag::kSubmissionDivision, "closed").ok());
  BOOST_TEST(Log(tag::kOptName, "sgd").message() ==
             R"(the log is not compliant: opt_name is "sgd", expected "adam")");
  BOOST_TEST((Log(tag::kSeed, 1).kind() == ErrorKind::kNotCompliant));
  BOOST_TEST((guard.Close().status.kind() == ErrorKind::kNotCompliant));
  BOOST_TEST(SplitLines(ReadFile(path)).size() == 4U);
}

BOOST_AUTO_TEST_CASE(WhatOthersWriteToTheFileCounts) {
  const std::string path = ScratchPath("run.log");
  const auto options = [&] {
    return LogOptions{.ruleset = "5.1.0",
                      .file = path,
                      .if_exists = IfExists::kAppend,
                      .live_check = LiveCheck(LiveMode::kAbort, {.report = [](const Finding&) {}})};
  };
  WriteFile(path, Llama().Drop("opt_name").Text());
  ScopedLogger appending(true, "llama31_405b", options());
  BOOST_TEST(!Log(tag::kOptName, "sgd").ok());
  appending.Close();

  WriteFile(path, "");
  ScopedLogger sharing(true, "llama31_405b", options());
  std::ofstream(path, std::ios::app) << Llama().Text();
  BOOST_TEST(sharing.Close().status.message() == "");
}

BOOST_AUTO_TEST_CASE(TheNextTrialIsAwaitedWhileTheJobPrints) {
  const std::string path = ScratchPath("run.log");
  WriteFile(path, Llama().Drop("submission_org").Text());
  auto report = std::async(std::launch::async, [&] { return FollowLog(Checker(), path, {.idle = 1s}); });
  for (int line = 0; line < 100; ++line) {
    BOOST_REQUIRE(report.wait_for(20ms) == std::future_status::timeout);
    std::ofstream(path, std::ios::app) << "saving\n";
  }
  BOOST_TEST(!report.get().passed);
}

BOOST_FIXTURE_TEST_CASE(FollowingWaitsForTheFileForWholeLinesAndForLateRecords, Followed) {
  const std::string text = Llama().MoveToEnd("submission_org").Text();
  BOOST_TEST(Waits());
  Append(text.substr(0, 1000));
  BOOST_TEST(Waits());
  Append(text.substr(1000, text.size() - 1050));
  BOOST_TEST(Waits());
  Append(text.substr(text.size() - 50));
  BOOST_TEST(report.get().passed);
}

BOOST_FIXTURE_TEST_CASE(FollowingEndsAtTheFirstCertainErrorAlsoOfAReplacedFile, Followed) {
  Append(Llama().Drop("run_stop").Text());
  BOOST_TEST(Waits());
  WriteFile(path, Llama().Set("opt_name", "sgd").Drop("run_stop").Text("a longer line: "));
  const Report failed = report.get();
  BOOST_TEST((!failed.passed && failed.partial && failed.findings.at(0).line == 13));
}

BOOST_AUTO_TEST_CASE(ASilentLogIsJudgedWholeAfterTheIdleTime) {
  const std::string path = ScratchPath("run.log");
  WriteFile(path, Llama().Drop("run_stop").Text());
  BOOST_TEST(FollowLog(Checker(), path, {.idle = 10ms}).findings.at(0).key == "run_stop");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
