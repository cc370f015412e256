#include "base/json/plain_json.h"
#include "base/json/reader.h"
#include "tests/support/random_input.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

std::string Reread(const std::string& json) {
  Value value;
  const auto fault = ParseJson(json, value);
  return fault ? "fault: " + fault->cause : ToJson(value);
}

BOOST_AUTO_TEST_SUITE(json_test)

BOOST_AUTO_TEST_CASE(JsonIsReadAsPythonReadsIt) {
  BOOST_TEST(Reread(" [NaN, Infinity, -Infinity, -0, 1E2, 18446744073709551616]") ==
             "[NaN, Infinity, -Infinity, 0, 100.0, 1.8446744073709552e+19]");
  BOOST_TEST(Reread("[1e999, -1e999, 1e-99999999999, 0e999, 7]") == "[Infinity, -Infinity, 0.0, 0.0, 7]");
  BOOST_TEST(Reread(R"(["\ud83d", "\ud83d\ude00", "\\ud83d"])") ==
             R"(["\ufffd", "\ud83d\ude00", "\\ud83d"])");
  for (const char* bad : {"", "Inf", "-NaN", "NaN.5", "nan", "01", "1.", "[1,]", "{'a': 1}", "\"\t\"", "1 2",
                          "True", "[1e999, 1e5.5]"}) {
    BOOST_TEST(Reread(bad).starts_with("fault"), bad);
  }
  BOOST_TEST(Reread(std::string("1\0 2", 4)) == "fault: it holds a NUL byte");
  BOOST_TEST(Reread(R"({"a": "b)") == "fault: its JSON is cut off");
  BOOST_TEST(Reread(std::string(256, '[') + std::string(256, ']')).starts_with("[["));
  EXPECT_CONTAINS(Reread(std::string(1000000, '[')), "deeper than 256");
}

BOOST_AUTO_TEST_CASE(EveryValueSurvivesWritingAndReading) {
  RandomInput random(1);
  for (int i = 0; i < 3000; ++i) {
    const std::string json = ToJson(random.AnyValue());
    BOOST_REQUIRE_EQUAL(Reread(json), json);
  }
}

BOOST_AUTO_TEST_CASE(WhatTheQuickReaderTakesItReadsAsTheFullOneDoes) {
  RandomInput random(7);
  size_t taken = 0;
  for (int i = 0; i < 10000; ++i) {
    const std::string json =
        i % 2 == 0 ? ToJson(random.AnyValue(2)) : random.Damaged(ToJson(random.AnyValue(2)));
    std::string_view rest = json;
    std::string_view skipped = json;
    Value value;
    if (TakePlainJson(skipped, nullptr) && skipped.empty())
      BOOST_REQUIRE_MESSAGE(!Reread(json).starts_with("fault"), json);
    if (!TakePlainJson(rest, &value) || !rest.empty()) continue;
    BOOST_REQUIRE_EQUAL(ToJson(value), Reread(json));
    ++taken;
  }
  BOOST_TEST(taken > 2000U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
