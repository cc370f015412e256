#include <filesystem>

#include "tests/compliance/sample_logs.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

const std::string kCommon = R"yaml(
- BEGIN:
    CODE: "s['batch'] = None"
- KEY:
    NAME: submission_benchmark
    REQ: EXACTLY_ONE
    POST: "enqueue_config('training_7.0.0/{}.yaml'.format(v['value']))"
- KEY: {NAME: global_batch_size, REQ: EXACTLY_ONE, POST: "s['batch'] = v['value']"}
- KEY: {NAME: opt_base_learning_rate, CHECK: "v['value'] * 1152 == s['batch'] * 8e-5"}
- KEY: {NAME: opt_name, CHECK: "v['value'] == 'sgd'"}
)yaml";

struct Folder {
  Folder() {
    std::filesystem::create_directories(path);
    WriteFile(path + "llama31_405b.yaml", R"(
- KEY: {NAME: opt_name, CHECK: "v['value'] == 'adamw'"}
- KEY: {NAME: eval_accuracy, REQ: AT_LEAST_ONE, ATLEAST_ONE_CHECK: "v['value'] <= 5.6"}
)");
  }

  compliance::CheckOptions With(const std::string& common) const {
    WriteFile(path + "common.yaml", common);
    return {.config = path + "common.yaml"};
  }

  const std::string path = ScratchPath("training_7.0.0/");
};

BOOST_FIXTURE_TEST_SUITE(config_test, Folder)

BOOST_AUTO_TEST_CASE(AChainedFileAddsToAndOverrulesTheFirst) {
  BOOST_TEST(Judged(Llama(), With(kCommon)) == "pass");
  BOOST_TEST(Judged(Llama().Set("opt_name", "sgd"), With(kCommon)) == "fail wrong-value:opt_name:13");
  BOOST_TEST(Judged(Llama().Set("eval_accuracy", 6), With(kCommon)) == "fail target-missed:eval_accuracy:29");
  BOOST_TEST(Judged(Llama().Drop("global_batch_size"), With(kCommon)) ==
             "fail missing-key:global_batch_size:0");
  BOOST_TEST(ToString(compliance::Checker(With(kCommon)).CheckText(Llama().Text()).ruleset) ==
             "training 7.0.0");
}

BOOST_AUTO_TEST_CASE(ALogCannotSelectAFileElsewhere) {
  WriteFile(path + "../outside.yaml", "[]");
  EXPECT_CONTAINS(Judged(Llama().Set("submission_benchmark", "../outside"), With(kCommon)),
                  "unknown-benchmark");
  EXPECT_CONTAINS(Judged(Llama().Set("submission_benchmark", "common"), With(kCommon)), "cannot-pass");
}

BOOST_AUTO_TEST_CASE(WhatIsNotSupportedIsRefusedByNameBeforeAnyLog) {
  for (const auto& [code, name] :
       std::vector<std::pair<std::string, std::string>>{{"import os", "import"},
                                                        {"open('f')", "open"},
                                                        {"s.__class__", "__class__"},
                                                        {"while 1: pass", "while"},
                                                        {"f = lambda: 1", "lambda"}}) {
    const compliance::CheckOptions options = With("- KEY:\n    NAME: unlogged\n    POST: \"" + code + "\"\n");
    const std::string error = ErrorOf([&] { const compliance::Checker checker(options); });
    EXPECT_CONTAINS(error, "common.yaml:3: ");
    EXPECT_CONTAINS(error, name);
  }
}

BOOST_AUTO_TEST_CASE(ADamagedFileGivesAVerdictOrNamesItself) {
  RandomInput random(10);
  size_t refused = 0;
  for (int i = 0; i < 300; ++i) {
    const std::string error = ErrorOf([&] { Judged(Llama(), With(random.Damaged(kCommon))); });
    BOOST_REQUIRE_MESSAGE(
        error == "no error" || CountOf(error, "common.yaml:") + CountOf(error, "the rules chain") > 0, error);
    refused += error == "no error" ? 0 : 1;
  }
  BOOST_TEST(refused > 100U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
