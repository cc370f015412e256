#include "compliance/render/render.h"

#include "base/json/reader.h"
#include "compliance/render/formats.h"
#include "tests/compliance/sample_logs.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

BOOST_AUTO_TEST_SUITE(render_test)

BOOST_AUTO_TEST_CASE(GithubGetsOneCommandForEachFinding) {
  const std::string log = SampleLog::Llama405b().Set("opt_name", "50%\n::stop-commands::x ##[y]").Text();
  const Strings lines = SplitLines(RenderGithub(Checker().CheckText(log, "a,b.log")));
  BOOST_REQUIRE(lines.size() == 2U);
  BOOST_TEST(lines[0].starts_with("::error file=a%2Cb.log,line=13,title=wrong-value::opt_name is \"50%25"));
  BOOST_TEST(CountOf(lines[0], "##[") == 0U);
}

BOOST_AUTO_TEST_CASE(JsonHasTheFixedFields) {
  Value report;
  const std::string json =
      RenderJson(Checker().CheckText(SampleLog::Llama405b().Drop("cache_clear").Text(), "a\"b.log"));
  BOOST_REQUIRE(!ParseJson(json, report));
  BOOST_TEST(json.starts_with(R"({"path": "a\"b.log", "usage": "training", "ruleset": "5.1.0", )"));
  EXPECT_CONTAINS(json, R"("verdict": "fail", )");
  EXPECT_CONTAINS(
      json,
      R"("findings": [{"severity": "error", "rule": "missing-key", "key": "cache_clear", )"
      R"("file": "a\"b.log", "line": null, "message": "the log has no cache_clear", "help": "log cache_clear")");
}

BOOST_AUTO_TEST_CASE(TextFromALogCannotSteerTheTerminal) {
  const std::string text =
      RenderText(Checker().CheckText(":::MLLOG \x1b[2J\xc2\x9b é\xff\n", "\x1b.log"), false);
  BOOST_TEST(CountOf(text, "\x1b") == 0U);
  EXPECT_CONTAINS(text, R"(\x1b[2J\xc2\x9b é\xff)");
}

BOOST_AUTO_TEST_CASE(NoTextInAnyPartOfAnAnswerGivesARecordOrAWorkflowCommand) {
  RandomInput random(15);
  const auto any = [&] {
    return random.TextOf({"::error::", ":", "::", ":::MLLOG ", "ML", "#", "##[", "##vso[", " ", "\t", "\n",
                          "\r", "\xC2\xA0", "a"},
                         4);
  };
  for (int i = 0; i < 500; ++i) {
    Answer answer{.path = any(), .summary = any(), .headline = any(), .fields = {{any(), any()}}};
    answer.findings = {{.rule = "own",
                        .key = any(),
                        .line = 1,
                        .message = any(),
                        .help = any(),
                        .excerpt = any(),
                        .file = any()}};
    answer.blocks = {{any(), Table{{{any()}}, {{any()}}}},
                     {any(), Facts{{any(), any()}}},
                     {any(), Paragraph{any()}},
                     {any(), Preformatted{any()}}};
    const std::string annotated = RenderGithub(answer);
    const std::string shown = RenderText(answer, false) + RenderMarkdown(answer) + RenderJson(answer);
    for (const char* marker : {":::ML", "##[", "##vso[", "\r"})
      BOOST_REQUIRE_MESSAGE(CountOf(shown + annotated, marker) == 0, shown + annotated);
    // The first line of the annotations is our own command.
    for (const std::string& line : SplitLines(shown + annotated.substr(annotated.find('\n')))) {
      const size_t indent = std::min(line.find_first_not_of(" \t\xC2\xA0"), line.size());
      BOOST_REQUIRE_MESSAGE(!line.substr(indent).starts_with("::"), line);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
