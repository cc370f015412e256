#include <cmath>
#include <filesystem>

#include "compliance/rules/name_pattern.h"
#include "compliance/rules/rule_loader.h"
#include "logger/tags/registry.h"
#include "tests/compliance/sample_logs.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

std::string MistakeIn(const std::string& yaml) {
  return ErrorOf([&] { ParseRuleFile("own.yaml", yaml); });
}

// A random formula in x, and its value for x = 3.
std::pair<std::string, double> RandomFormula(RandomInput& random, int depth) {
  if (depth == 0)
    return random.Below(2) == 0 ? std::pair<std::string, double>("x", 3)
                                : std::pair<std::string, double>("2.5e1", 25);
  const auto [a, first] = RandomFormula(random, depth - 1);
  const auto [b, second] = RandomFormula(random, depth - 1);
  const std::vector<std::pair<std::string, double>> choices = {
      {"(" + a + " - " + b + " - 1)", first - second - 1},
      {"(1+" + a + "*" + b + ")", 1 + first * second},
      {"ceil(-" + a + " / 7)", std::ceil(-first / 7)}};
  return choices[random.Below(choices.size())];
}

BOOST_AUTO_TEST_SUITE(rules_test)

BOOST_AUTO_TEST_CASE(EveryBuiltinRuleNamesTagsOfItsRound) {
  size_t checked = 0;
  for (const Ruleset ruleset : RuleBook::Builtin().rulesets()) {
    const LineFormat format = FormatOf(ruleset);
    for (const auto& [section, rule, key_index] : RuleBook::Builtin().Select(ruleset, 2).lines()) {
      if (!rule->refusal.empty()) continue;
      for (const std::string& key : KeysOf(*rule)) {
        const bool made_by_the_rule = rule->aggregation && key == rule->key;
        BOOST_TEST((made_by_the_rule || FindTag(key, format) != nullptr), ToString(ruleset) << " " << key);
      }
      if (format == LineFormat::kV05 && !section->benchmark.empty())
        BOOST_TEST(FindModel(section->benchmark).HasV05Tag(rule->key), rule->key);
      ++checked;
    }
  }
  BOOST_TEST(checked > 2000U);
}

BOOST_AUTO_TEST_CASE(ALineAppliesInItsOwnRoundsOnly) {
  const RuleBook book(
      {ParseRuleFile("own.yaml",
                     "rounds: 4.0.0..\r\nrules:\r\n- {key: seed, count: once, rounds: [..4.1.0, 6.0]}\r\n"),
       ParseRuleFile("benchmark.yaml", "{benchmark: llama31_405b, rounds: 3.1.0..}")});
  const auto passes = [&](const char* round) {
    return Checker({.ruleset = round}, book).CheckText(SampleLog::Llama405b().Text()).passed;
  };
  BOOST_TEST(
      (!passes("4.0.0") && !passes("4.1.0") && passes("5.0.0") && !passes("6.0.0") && passes("6.1.0")));
  EXPECT_CONTAINS(ErrorOf([&] { passes("3.1.0"); }), "no rules for '3.1.0'");
}

BOOST_AUTO_TEST_CASE(AMistakeInARuleFileIsReportedWithItsLine) {
  const auto in_rule = [](const std::string& rule) {
    return MistakeIn("rounds: 5.1.0\nrules:\n  - " + rule);
  };
  EXPECT_CONTAINS(in_rule("{key: a, cuont: once}"), "own.yaml:3: \"cuont\" is none of: key,");
  EXPECT_CONTAINS(in_rule("{key: a, min: low}"), "own.yaml:3: a number");
  EXPECT_CONTAINS(in_rule("{key: a, min: 1, min: 2}"), "own.yaml:3: 'min' is given twice");
  EXPECT_CONTAINS(in_rule("{key: a, equals: {formula: 1 +}}"),
                  "own.yaml:3: the formula needs a number or a key at its end");
  EXPECT_CONTAINS(in_rule("{key: a, has: status}"), "metadata.NAME");
  EXPECT_CONTAINS(in_rule("{key: a, rounds: 5.2.0}"), "own.yaml:3: training has no ruleset '5.2.0'");
  EXPECT_CONTAINS(in_rule("{key: a, rounds: 4.0.0}"), "own.yaml:3: these rounds are none");
  EXPECT_CONTAINS(in_rule("{key: a, min: 5, max: 1}"), "own.yaml:3: 'min' is above");
  EXPECT_CONTAINS(in_rule("{count: once}"), "needs a 'key'");
  EXPECT_CONTAINS(in_rule("{key: a"), "not valid YAML");
  EXPECT_CONTAINS(MistakeIn("rounds: 5.1.0\rrules:\r  - {key: a, min: low}"), "own.yaml:3: a number");
  EXPECT_CONTAINS(MistakeIn("rounds: 5.1.0\nrules:\n\t- key: a"), "not tabs");
  EXPECT_CONTAINS(MistakeIn(""), "own.yaml:1:");
  EXPECT_CONTAINS(MistakeIn(std::string(100000, '[')), "not valid YAML");
  EXPECT_CONTAINS(MistakeIn(std::string(2 << 20, ' ')), "larger than 1 MiB");
  EXPECT_CONTAINS(MistakeIn("rules: [&r {key: a, after: [" + Joined(Strings(999, "b"), ",") + "]}," +
                            Joined(Strings(999, "*r"), ",") + "]"),
                  "100,000");
}

BOOST_AUTO_TEST_CASE(ADamagedRuleFileLoadsOrNamesALine) {
  RandomInput random(4);
  Strings files;
  for (const auto& entry : std::filesystem::directory_iterator("compliance/training/data/rules"))
    files.push_back(ReadFile(entry.path()));
  std::ranges::sort(files);
  size_t refused = 0;
  for (int i = 0; i < 600; ++i) {
    const std::string mistake = MistakeIn(random.Damaged(files[random.Below(files.size())]));
    BOOST_REQUIRE_MESSAGE(mistake == "no error" || mistake.starts_with("own.yaml:"), mistake);
    refused += mistake == "no error" ? 0 : 1;
  }
  BOOST_TEST(refused > 200U);
}

BOOST_AUTO_TEST_CASE(FormulasComputeWhatCppComputes) {
  RandomInput random(5);
  for (int i = 0; i < 500; ++i) {
    const auto [text, expected] = RandomFormula(random, 3);
    BOOST_REQUIRE_EQUAL(
        Formula(text).Evaluate([](const Formula::Input& /*input*/, double /*index*/) { return 3.0; }),
        expected);
  }
  EXPECT_CONTAINS(ErrorOf([] { Formula("exp(1)"); }), "the functions are");
  EXPECT_CONTAINS(ErrorOf([] { Formula("1 2"); }), "an operator");
  EXPECT_CONTAINS(ErrorOf([] { Formula(std::string(5000, '(')); }), "longer than");
}

BOOST_AUTO_TEST_CASE(NamePatternsExpandAsInAShell) {
  BOOST_TEST(Joined(ExpandNames({"fc{1..2}_{w,b{,ias}}", "x"})) ==
             "fc1_w fc1_b fc1_bias fc2_w fc2_b fc2_bias x");
  EXPECT_CONTAINS(ErrorOf([] { ExpandNames({"{1..200}{1..200}"}); }), "20,000");
  RandomInput random(6);
  for (int i = 0; i < 500; ++i) {
    const std::string pattern = random.TextOf({"a", "{b,c}", "{1..2}", "{d,{e}f}"}, 6);
    BOOST_REQUIRE_EQUAL(ExpandNames({pattern}).size(),
                        size_t{1} << (CountOf(pattern, ",") + CountOf(pattern, "..")));
    BOOST_REQUIRE(ErrorOf([&] { ExpandNames({"{" + pattern}); }) != "no error");
  }
}

BOOST_AUTO_TEST_CASE(AUsersFileAddsABenchmark) {
  const std::string path = ScratchPath("own.yaml");
  WriteFile(path,
            "\xEF\xBB\xBF"
            "benchmark: own\r\nrounds: 5.1.0\r\nclosed:\r\n- {key: opt_name, equals: lion}\r\n- {key: "
            "run_stop, not: 1}\r\n");
  SampleLog log = SampleLog::Llama405b().Set("submission_benchmark", "own");
  BOOST_TEST(Judged(log, {.rules = {path}}) == "fail wrong-value:opt_name:13");
  BOOST_TEST(Judged(log.Set("opt_name", "lion"), {.rules = {path}}) == "pass");
  BOOST_TEST(Judged(SampleLog(log).Drop("run_stop"), {.rules = {path}}) == "fail missing-key:run_stop:0");
  BOOST_TEST(Judged(log) == "fail unknown-benchmark:submission_benchmark:1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
