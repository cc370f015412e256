// Seeded properties of the parsers of MLPerf Inference, and known answers of its arithmetic.
#include <boost/test/unit_test.hpp>
#include <ctime>
#include <random>

#include "base/json/reader.h"
#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/input/files.h"
#include "compliance/inference/input/python_values.h"
#include "compliance/inference/power/readings.h"
#include "compliance/inference/run/early_stopping.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr std::string_view kMarker = ":::MLLOG ";

std::string RecordOf(const std::string& key, const std::string& value) {
  return R"({"key": ")" + key + R"(", "value": )" + value +
         R"(, "time_ms": 0.25, "namespace": "mlperf::logging", "event_type": "POINT_IN_TIME", "metadata": )"
         R"({"is_error": false, "is_warning": false, "file": "a.cc", "line_no": 5, "pid": 10, "tid": 10}})";
}

// Nothing if it is refused.
std::optional<DetailLog> ReadSecondRecord(const std::string& json, size_t piece) {
  const std::string log = std::string(kMarker) + RecordOf("first", "0") + "\n" + std::string(kMarker) + json;
  DetailLogReader reader("log");
  Findings faults;
  const bool read = Attempt(faults, [&] {
    for (size_t at = 0; at < log.size(); at += piece) reader.Feed(std::string_view(log).substr(at, piece));
    reader.Finish();
  });
  return read ? std::optional(reader.log()) : std::nullopt;
}

BOOST_AUTO_TEST_CASE(TheQuickWayThroughARecordAgreesWithTheJsonParser) {
  std::mt19937 random(1);
  const std::vector<std::pair<std::string, std::string>> samples = {
      {"loaded_qsl_set", "[12,0,345,6,7000,80,9,10,11,0,0,1234567,8,90,1,22,333,4444,0,5]"},
      {"loadgen_file_sha1", R"({"/a":"0f","/b":"1e"})"},
      {"seed", "16159082839903944936"},
      {"rate", "3.6e-08"},
      {"name", R"("a, b")"}};
  constexpr std::string_view kBytes = "00119,,.e-[]{}\"\\: ";
  int accepted = 0;
  for (int i = 0; i < 20'000; ++i) {
    const auto& [key, value] = samples[i % 2 == 0 ? 0 : random() % samples.size()];
    std::string json = RecordOf(key, value);
    const size_t at = random() % (i % 4 == 3 ? json.size() : json.find("time_ms"));
    json.replace(at, random() % 2, random() % 2, kBytes[random() % kBytes.size()]);
    Value record;
    const bool valid = !ParseJson(json, record) && record.Find("key") != nullptr;
    const std::optional<DetailLog> log = ReadSecondRecord(json, 1 + random() % 400);
    BOOST_TEST_REQUIRE(log.has_value() == valid, json);
    if (!valid) continue;
    ++accepted;
    if (const Value* read = record.Find("value");
        read != nullptr && (read->ToNumber() || !TextOf(read).empty()))
      BOOST_TEST_REQUIRE(((*log)[TextOf(record.Find("key"))] == *read), json);
  }
  BOOST_TEST((accepted > 5'000 && accepted < 18'000));
}

BOOST_AUTO_TEST_CASE(ATimestampIsReadAsItWasWritten) {
  std::mt19937 random(3);
  for (int i = 0; i < 2'000; ++i) {
    const time_t seconds = random();
    std::string text(32, '\0');
    text.resize(std::strftime(text.data(), text.size(), "%m-%d-%Y %H:%M:%S.25", std::gmtime(&seconds)));
    BOOST_TEST_REQUIRE(ParseTimestamp(text).value_or(-1) == seconds * 1'000'000 + 250'000);
  }
  for (const char* bad : {"", "02-30-2025 00:00:00.0", "13-01-2025 00:00:00.0", "01-01-2025 24:00:00.0",
                          "01-01-2025 00:00:00", "01-01-2025 00:00:00.1234567"})
    BOOST_TEST(!ParseTimestamp(bad), bad);
}

// LoadGen asks for 64 queries in SingleStream and for 662 in MultiStream.
BOOST_AUTO_TEST_CASE(EarlyStoppingNeedsLoadGensCounts) {
  BOOST_TEST(QueriesNeeded(1, 0.9) == 64);
  BOOST_TEST(QueriesNeeded(1, 0.99) == 662);
  BOOST_TEST(!ProvesPercentile(100, 0, 1.5).has_value());
}

}  // namespace
}  // namespace mlcomply::compliance::inference
