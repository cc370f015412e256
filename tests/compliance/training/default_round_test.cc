#include "compliance/training/log/checker.h"
#include "logger/scoped_logger.h"
#include "logger/tags/registry.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

BOOST_AUTO_TEST_SUITE(default_round_test)

// Otherwise a log would pass the live check of its guard, and fail afterwards.
BOOST_AUTO_TEST_CASE(AGuardWritesTheRoundThatCheckInfersForItsLog) {
  BOOST_REQUIRE(AllModels().size() > 30);
  for (const Model* model : AllModels()) {
    const std::string path = ScratchPath("run.log");
    ScopedLogger guard(true, model->name, {.file = path});
    Log(tag::kSubmissionBenchmark, model->benchmark);
    Log(tag::kRunStart);
    BOOST_REQUIRE(guard.Close().ok());
    BOOST_TEST(ToString(compliance::Checker().CheckFile(path).ruleset) == ToString(model->default_ruleset),
               model->name);
  }
}

BOOST_AUTO_TEST_CASE(EveryBenchmarkOfTheRulesIsAModel) {
  const compliance::RuleBook& book = compliance::RuleBook::Builtin();
  for (const Ruleset ruleset : book.rulesets()) {
    for (const std::string& name : book.Select(ruleset, 2).benchmarks())
      BOOST_TEST(FindModel(name).benchmark == name);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
