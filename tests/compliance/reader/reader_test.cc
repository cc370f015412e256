#include "base/text/strings.h"
#include "compliance/reader/line_scanner.h"
#include "compliance/reader/line_splitter.h"
#include "compliance/reader/record_parser.h"
#include "logger/format/line_format.h"
#include "tests/support/random_input.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

bool Parses(const std::string& line, LineFormat format) {
  Event event;
  return !ParseRecord(FindRecord(line, format), format, event);
}

std::string Scanned(std::string_view bytes, size_t piece) {
  std::string found;
  LineScanner scanner(
      [&](const MarkedLine& line) { found += std::to_string(line.number) + std::string(line.text) + "|"; });
  for (size_t at = 0; at < bytes.size(); at += piece) scanner.Feed(bytes.substr(at, piece));
  scanner.Finish();
  return scanner.oversized_line() != 0 ? found + "oversized " + std::to_string(scanner.oversized_line())
                                       : found;
}

std::string ScannedPlainly(const std::string& bytes) {
  const char counted = bytes.find('\n') != std::string::npos ? '\n' : '\r';
  std::string found;
  for (size_t at = bytes.find(":::ML"); at != std::string::npos;) {
    const size_t end = bytes.find_first_of("\r\n", at);
    found +=
        std::to_string(1 + CountOf(bytes.substr(0, at), {&counted, 1})) + bytes.substr(at, end - at) + "|";
    at = bytes.find(":::ML", end);
  }
  return found;
}

BOOST_AUTO_TEST_SUITE(reader_test)

BOOST_AUTO_TEST_CASE(EveryRecordSurvivesWritingAndReadingAndDamageIsHarmless) {
  RandomInput random(2);
  size_t refused = 0;
  for (int i = 0; i < 3000; ++i) {
    const auto format = static_cast<LineFormat>(i % 3);
    const Event written{
        "key_1", Kind::kPoint, 1.5e12, random.AnyValue(), Value::Object{{"m", random.AnyValue()}}, "a.cc",
        i,       "ssd"};
    std::string line;
    BOOST_REQUIRE(FormatLine(written, format, line).ok());
    Event read;
    BOOST_REQUIRE_MESSAGE(!ParseRecord(FindRecord(" 3: " + line + " \t", format), format, read), line);
    BOOST_REQUIRE(read.key == written.key && read.value == written.value && read.time_ms == 1.5e12 &&
                  read.line == i);
    refused += Parses(random.Damaged(line), format) ? 0 : 1;
  }
  BOOST_TEST(refused > 1000U);
}

BOOST_AUTO_TEST_CASE(TheQuickWayThroughARecordAgreesWithTheJsonParser) {
  RandomInput random(8);
  const std::vector<std::string> numbers = {
      "0",    "-0",   "7",  "-12",     "0.5",      "1e-05",    "1E5",
      "01",   "1.",   "-",  "1e+999",  "NaN",      "\"1\"",    "[1]",
      "1, 2", "null", "3 ", "2.5e+20", "12345678", "1234567:", "18446744073709551615"};
  const auto number = [&] {
    return random.Below(12) == 0 ? numbers[random.Below(numbers.size())]
                                 : std::to_string(random.Below(2'000'000'000));
  };
  const auto describe = [](const Event& event, bool whole) {
    return ToJson(whole ? Value::Array{event.key, event.time_ms, static_cast<int>(event.kind), event.value,
                                       event.metadata, event.file, event.line}
                        : Value::Array{event.key, event.time_ms});
  };
  Event quick;
  size_t read = 0;
  for (size_t i = 0; i < 12000; ++i) {
    const size_t key = random.Below(6);
    std::string record =
        R"(:::MLLOG {"namespace": "", "time_ms": )" + number() + R"(, "event_type": ")" +
        (key % 2 == 0 ? "INTERVAL_END" : "POINT_IN_TIME") + R"(", "key": "k)" + std::to_string(key) +
        R"(", "value": )" + (key % 3 == 0 ? number() : R"({"top-1": [true, )" + number() + "]}") +
        R"(, "metadata": {"file": "3.py", "lineno": )" + (random.Below(9) == 0 ? number() : "5") +
        R"(, "step": )" + number() + "}}" + std::string(random.Below(3), ' ');
    if (random.Below(8) == 0) record = random.Damaged(record);
    const bool whole = random.Below(4) > 0;
    Event slow;
    // A second space after the marker bars the quick way.
    const bool faulty =
        ParseRecord(ReplaceAll(record, ":::MLLOG {", ":::MLLOG  {"), LineFormat::kMllog, slow).has_value();
    BOOST_REQUIRE_MESSAGE(
        ParseRecord(record, LineFormat::kMllog, quick, [&](auto) { return whole; }).has_value() == faulty,
        record);
    if (faulty) continue;
    if (!Contains(record.substr(1), ":::MLLOG"))
      BOOST_REQUIRE_EQUAL(describe(quick, whole), describe(slow, whole));
    ++read;
  }
  BOOST_TEST(read > 8000U);
}

BOOST_AUTO_TEST_CASE(RecordsAreAsStrictAsTheOfficialParsers) {
  const auto v05 = [](const std::string& rest) { return Parses(":::MLPv0.5.0 " + rest, LineFormat::kV05); };
  BOOST_TEST(v05(R"(ssd 1.5 (a.py:1) lr : { "deferred": true, "value": 0.1 })"));
  for (const char* bad : {"SSD 1.5 (a.py:1) x", "ssd 1.5.2 (a.py:1) x", "ssd 1.5 (a b.py:1) x",
                          "ssd 1.5 (a.py:1) x:1", "ssd 1 (a.py:1) x: y"}) {
    BOOST_TEST(!v05(bad), bad);
  }
  const auto mllog = [](const std::string& json) { return Parses(":::MLLOG " + json, LineFormat::kMllog); };
  BOOST_TEST(mllog(R"({"time_ms": "12", "key": 5, "value": null, "metadata": null})"));
  BOOST_TEST(mllog(R"({"cut": :::MLLOG {"time_ms": 1, "key": "k", "value": 1, "metadata": {}})"));
  BOOST_TEST(!mllog(R"({"time_ms": 1, "key": "k", "value": 1})"));
  BOOST_TEST(!mllog(R"({"time_ms": null, "key": "k", "value": 1, "metadata": {}})"));
  BOOST_TEST(!mllog(""));
}

BOOST_AUTO_TEST_CASE(TheScannerFindsTheSameLinesInAnyPieces) {
  RandomInput random(3);
  for (int i = 0; i < 3000; ++i) {
    const std::string bytes = random.TextOf(
        {":::ML", ":", "::", "M", "L", "x", "\r", i % 4 == 0 ? "\r" : "\n", i % 4 == 0 ? "" : "\r\n"}, 30);
    BOOST_REQUIRE_EQUAL(Scanned(bytes, 1 + random.Below(12)), ScannedPlainly(bytes));
  }
}

BOOST_AUTO_TEST_CASE(TheSplitterGivesEachLineWithItsOffsetInAnyPieces) {
  constexpr size_t kMaxBytes = 5;
  RandomInput random(14);
  for (int i = 0; i < 2000; ++i) {
    const std::string bytes = random.TextOf({"a", "bcd", "\r", "\n"}, 20);
    const Strings lines = SplitLines(bytes);
    int64_t count = 0;
    int64_t offset = 0;
    LineSplitter splitter(kMaxBytes, [&](const LineSplitter::Line& line) {
      const std::string& whole = lines.at(count++);
      BOOST_REQUIRE(line.text == whole.substr(0, kMaxBytes) && line.cut == (whole.size() > kMaxBytes) &&
                    line.number == count && line.offset == offset);
      offset += std::ssize(whole) + 1;
    });
    for (const std::string_view piece : random.PiecesOf(bytes, 8)) splitter.Feed(piece);
    splitter.Finish();
    BOOST_REQUIRE(count == std::ssize(lines));
  }
}

BOOST_AUTO_TEST_CASE(OnlyARecordHasASizeLimit) {
  const std::string huge(kMaxRecordBytes + 1, ':');
  BOOST_TEST(Scanned("\n" + huge + ":::ML a\n", 100000) == "2:::ML a|");
  for (const size_t piece : {size_t{100000}, 2 * kMaxRecordBytes}) {
    BOOST_TEST(Scanned(":::ML a\n:::ML" + huge + "\n:::ML b\n", piece) == "1:::ML a|oversized 2");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
