#include <cmath>

#include "logger/format/line_format.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

std::string LineOf(const Event& event, LineFormat format) {
  std::string line;
  BOOST_TEST(FormatLine(event, format, line).message() == "");
  return line;
}

BOOST_AUTO_TEST_SUITE(format_test)

BOOST_AUTO_TEST_CASE(TheThreeFormats) {
  Event event{"run_stop",
              Kind::kIntervalEnd,
              1558570759204.5,
              7,
              Value::Object{{"status", "success"}},
              "my dir/a:b.cc",
              12,
              "ssd"};
  BOOST_TEST(LineOf(event, LineFormat::kV05) ==
             ":::MLPv0.5.0 ssd 1558570759.204500000 (my_dir/a_b.cc:12) run_stop: 7");
  const std::string body =
      R"("value": 7, "metadata": {"file": "my dir/a:b.cc", "lineno": 12, "status": "success"}})";
  BOOST_TEST(LineOf(event, LineFormat::kV06) == ":::MLL 1558570759.204 run_stop: {" + body);
  BOOST_TEST(
      LineOf(event, LineFormat::kMllog) ==
      R"(:::MLLOG {"namespace": "", "time_ms": 1558570759204, "event_type": "INTERVAL_END", "key": "run_stop", )" +
          body);
  event.deferred = true;
  EXPECT_CONTAINS(LineOf(event, LineFormat::kV05), R"(run_stop : { "deferred": true, "value": 7 })");
}

BOOST_AUTO_TEST_CASE(TheRulesetChoosesTheFormatAndTheCallerIsNamed) {
  for (const auto& [round, marker] :
       {std::pair("0.5.0", ":::MLPv0.5.0 "), {"0.6.0", ":::MLL "}, {"0.7.0", ":::MLLOG "}}) {
    const Recording log("resnet", round);
    Log(tag::kRunStart);
    BOOST_TEST(log.sink->events()[0].line == __LINE__ - 1);
    BOOST_TEST(log.sink->events()[0].file == __FILE__);
    BOOST_TEST(log.sink->lines()[0].starts_with(marker));
  }
}

BOOST_AUTO_TEST_CASE(NumbersAreSpeltAsPythonSpellsThem) {
  BOOST_TEST(
      ToJson(
          Value::Array{1.0, -0.0, 0.0001, 0.00001, 1e15, 1e16, 0.1 + 0.2, 5e-324, 1.5e300, 100, INT64_MIN}) ==
      "[1.0, -0.0, 0.0001, 1e-05, 1000000000000000.0, 1e+16, 0.30000000000000004, 5e-324, 1.5e+300, 100, "
      "-9223372036854775808]");
  BOOST_TEST(ToJson(Value::Array{NAN, INFINITY, -HUGE_VAL, 0.9F}) == "[NaN, Infinity, -Infinity, 0.9]");
}

BOOST_AUTO_TEST_CASE(TextIsEscapedAsPythonEscapesIt) {
  using namespace std::string_literals;
  BOOST_TEST(ToJson("\"\\/\b\f\n\r\t\0\x1b\x7f é€😀"s) ==
             R"("\"\\/\b\f\n\r\t\u0000\u001b\u007f \u00e9\u20ac\ud83d\ude00")");
}

BOOST_AUTO_TEST_CASE(AMarkerInsideAValueDoesNotHideTheRecord) {
  const std::string line =
      LineOf({.key = "note", .value = "saw :::MLLOG {} and ::::MLP"}, LineFormat::kMllog);
  BOOST_TEST(line.rfind(":::ML") == 0U);
  EXPECT_CONTAINS(line, R"(saw :::\u004dLLOG {})");
}

BOOST_AUTO_TEST_CASE(WhatCannotBeEncodedIsAnErrorAndTheRecordSurvives) {
  static constexpr Tag<Any> kNote{"a note"};
  Value deep;
  for (int i = 0; i < 300; ++i) deep = Value::Array{std::move(deep)};
  Recording log;
  EXPECT_CONTAINS(Log(kNote, "caf\xE9").message(), "not UTF-8");
  EXPECT_CONTAINS(Log(kNote, deep).message(), "deeper than 256");
  EXPECT_CONTAINS(Log(kNote, std::string(kMaxRecordBytes, 'x')).message(), "larger than 16 MiB");
  BOOST_TEST(Log(kNote, 1).ok());
  EXPECT_CONTAINS(log.guard.Close().status.message(), "format_test.cc");
  const Strings lines = log.sink->lines();
  BOOST_REQUIRE(lines.size() == 4U);
  EXPECT_CONTAINS(lines[0], R"("caf\udce9")");
  BOOST_TEST(CountOf(lines[1], "[") == 255U);
  BOOST_TEST(lines[2].size() < 5000U);

  const Recording old("resnet", "0.6.0");
  EXPECT_CONTAINS(Log(kNote, 1).message(), "letters, digits");
  EXPECT_CONTAINS(old.sink->lines()[0], " a_note: ");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
