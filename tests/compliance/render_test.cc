#include "compliance/report/render.h"

#include "compliance/reader/json_reader.h"
#include "tests/compliance/sample_logs.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

// Without the excerpts, which are long.
std::string Rendered(const SampleLog& log) {
  Strings lines = SplitLines(RenderText(Checker().CheckText(log.Text(), "run.log"), false));
  std::erase_if(lines,
                [](const std::string& line) { return line.starts_with("   |  :::MLLOG") || line.empty(); });
  return "\n" + Joined(lines, "\n");
}

BOOST_AUTO_TEST_SUITE(render_test)

BOOST_AUTO_TEST_CASE(AFindingHasItsLineTheValuesAndACure) {
  SampleLog log = SampleLog::Llama405b();
  log.Set("opt_name", "AdamW")
      .Set("opt_base_learning_rate", 0.1)
      .Set("max_sequence_length", "8192")
      .Set("eval_accuracy", 5.7);
  log["opt_adamw_beta_2"].key = "opt_adamw_beta2";
  log["run_stop"].metadata = Value::Object();
  BOOST_TEST(Rendered(log) == R"(
error[wrong-value]: max_sequence_length is "8192", expected 8192
  --> run.log:9
  help: log it as a number, without quotes
error[wrong-value]: opt_name is "AdamW", expected "adamw"
  --> run.log:13
  help: spell it "adamw"; the rules compare letter by letter
error[wrong-value]: opt_base_learning_rate is 0.1, expected 0.00016
  --> run.log:19
  help: run with a value that the rules allow, and log that
error[target-missed]: no eval_accuracy reaches the target: the nearest is 5.7, expected above 0 and at most 5.6
  --> run.log:28
  help: train until the target is reached, and log that evaluation
error[missing-field]: the metadata of run_stop has no status
  --> run.log:30
  help: add status to the metadata of every run_stop
error[missing-key]: the log has no opt_adamw_beta_2
  --> run.log
  help: line 15 has "opt_adamw_beta2"; if that is meant, spell it opt_adamw_beta_2
FAIL run.log: training 5.1.0, llama31_405b, 30 records, 6 errors)");
}

BOOST_AUTO_TEST_CASE(JsonHasTheFixedFields) {
  Value report;
  const std::string json =
      RenderJson(Checker().CheckText(SampleLog::Llama405b().Drop("cache_clear").Text(), "a\"b.log"));
  BOOST_REQUIRE(!ParseJson(json, report));
  BOOST_TEST(json.starts_with(R"({"path": "a\"b.log", "usage": "training", "ruleset": "5.1.0", )"));
  EXPECT_CONTAINS(
      json,
      R"("verdict": "fail", "findings": [{"severity": "error", "rule": "missing-key", "key": "cache_clear", )"
      R"("file": "a\"b.log", "line": null, "message": "the log has no cache_clear", "help": "log cache_clear")");
}

BOOST_AUTO_TEST_CASE(TextFromALogCannotSteerTheTerminal) {
  const std::string text =
      RenderText(Checker().CheckText(":::MLLOG \x1b[2J\xc2\x9b é\xff\n", "\x1b.log"), false);
  BOOST_TEST(CountOf(text, "\x1b") == 0U);
  EXPECT_CONTAINS(text, R"(\x1b[2J\xc2\x9b é\xff)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
