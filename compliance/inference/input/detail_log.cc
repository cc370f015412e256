#include "compliance/inference/input/detail_log.h"

#include <fmt/format.h>

#include <cstring>
#include <ctime>
#include <utility>

#include "base/byte_block.h"
#include "base/json/plain_json.h"
#include "base/json/reader.h"
#include "base/json/writer.h"
#include "base/text/utf8.h"
#include "compliance/inference/input/files.h"
#include "compliance/inference/input/python_values.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr std::string_view kLoadGenMarker = ":::MLLOG";
constexpr std::string_view kEndpointsMarker = ":::ENDPTS";
constexpr size_t kMaxKeys = 100'000;
constexpr size_t kExcerptBytes = 200;

[[gnu::always_inline]] inline bool Skip(std::string_view& text, std::string_view expected) {
  // With a constant size, this becomes a few comparisons of words.
  if (text.size() < expected.size() || std::memcmp(text.data(), expected.data(), expected.size()) != 0)
    return false;
  text.remove_prefix(expected.size());
  return true;
}

bool SkipDigits(std::string_view& text) {
  const auto others = [](const char* from) { return ByteBlock(LoadBlock(from) - '0') > 9; };
  size_t count = SkipBlocks(text.data(), text.data() + text.size(), 16, others) - text.data();
  while (count < text.size() && IsDigit(text[count])) ++count;
  text.remove_prefix(count);
  return count > 0;
}

bool SkipNumber(std::string_view& text) {
  if (!Skip(text, "0") && !SkipDigits(text)) return false;
  if (Skip(text, ".") && !SkipDigits(text)) return false;
  return !(Skip(text, "e+") || Skip(text, "e-")) || SkipDigits(text);
}

// Whether `list` is like [12,0,345]. Such lists are nine tenths of a round's bytes.
bool IsListOfCounts(std::string_view list) {
  if (list.size() < 3 || !IsDigit(list[1]) || (list[1] == '0' && IsDigit(list[2]))) return false;
  size_t at = 1;
  ByteMask bad = {};
  for (; at + 16 + 2 <= list.size(); at += 16) {
    const ByteBlock here = LoadBlock(&list[at]);
    const ByteBlock next = LoadBlock(&list[at + 1]);
    const ByteMask comma = here == ',';
    const ByteMask leading_zero = (next == '0') & (ByteBlock(LoadBlock(&list[at + 2]) - '0') <= 9);
    bad |= ~((ByteBlock(here - '0') <= 9) | comma) | (comma & ((next == ',') | leading_zero));
  }
  for (; at + 2 < list.size(); ++at) {
    const bool separates =
        list[at] == ',' && IsDigit(list[at + 1]) && !(list[at + 1] == '0' && IsDigit(list[at + 2]));
    if (!IsDigit(list[at]) && !separates) return false;
  }
  return FirstLane(bad) == 16 && IsDigit(list[list.size() - 2]);
}

// {"a":"b","c":"d"}, after its brace.
bool SkipChecksums(std::string_view& text) {
  std::string_view ignored;
  do {
    if (!TakePlainString(text, ignored) || !Skip(text, ":") || !TakePlainString(text, ignored)) return false;
  } while (Skip(text, ","));
  return Skip(text, "}");
}

bool TakeFlag(std::string_view& text, bool& flag) {
  return (flag = Skip(text, "true")) || Skip(text, "false");
}

// What LoadGen writes after a value.
bool ReadUsualEnd(std::string_view text, bool& is_error, bool& is_warning) {
  std::string_view file;
  return Skip(text, R"(, "time_ms": )") && SkipNumber(text) &&
         Skip(text, R"(, "namespace": "mlperf::logging", "event_type": "POINT_IN_TIME", )") &&
         Skip(text, R"("metadata": {"is_error": )") && TakeFlag(text, is_error) &&
         Skip(text, R"(, "is_warning": )") && TakeFlag(text, is_warning) && Skip(text, R"(, "file": )") &&
         TakePlainString(text, file) && Skip(text, R"(, "line_no": )") && SkipNumber(text) &&
         Skip(text, R"(, "pid": )") && SkipNumber(text) && Skip(text, R"(, "tid": )") && SkipNumber(text) &&
         text == "}}";
}

InputError Malformed(const DetailLog& log, int64_t number, std::string_view line, std::string message,
                     std::string_view help) {
  return {RuleId::kMalformedRecord,
          {.line = number,
           .message = std::move(message),
           .help = fmt::format("{}; the official checker crashes on this line", help),
           .excerpt = std::string(line.substr(0, kExcerptBytes)) + (line.size() > kExcerptBytes ? "..." : ""),
           .file = log.path}};
}

InputError TooLong(const DetailLog& log, int64_t line) {
  return {RuleId::kRecordTooLarge,
          {.line = line,
           .message = "the line is longer than 64 MiB",
           .help = "give the log as LoadGen wrote it",
           .file = log.path}};
}

}  // namespace

const Record* DetailLog::Find(std::string_view key) const {
  const auto found = first_records.find(key);
  return found == first_records.end() ? nullptr : &found->second;
}

const Value& DetailLog::operator[](std::string_view key) const {
  static const Value kNull;
  const Record* record = Find(key);
  return record == nullptr ? kNull : record->value;
}

std::string DetailLog::Fingerprint() const {
  if (Find(tag::kTestDatetime.name) == nullptr) return "";
  std::string text;
  for (const std::string_view key :
       {tag::kTestDatetime.name, tag::kEffectiveScenario.name, tag::kQslReportedTotalCount.name,
        tag::kPowerBegin.name, tag::kPowerEnd.name, tag::kResultMeanLatencyNs.name})
    text += ToJson((*this)[key]) + " ";
  return text;
}

std::optional<double> DetailLog::StartMs() const {
  const std::string date(TextOf(&(*this)[tag::kTestDatetime.name]));
  std::tm time{};
  if (strptime(date.c_str(), "%Y-%m-%dT%H:%M:%SZ", &time) == nullptr) return std::nullopt;
  return 1000.0 * static_cast<double>(timegm(&time));
}

DetailLogReader::DetailLogReader(std::string path)
    : log_{.path = std::move(path)}, splitter_(kMaxTextBytes, [this](const LineSplitter::Line& line) {
        if (line.cut) throw TooLong(log_, line.number);
        ReadLine(line.text, line.number);
      }) {
  log_.first_records.reserve(128);
}

void DetailLogReader::Feed(std::string_view bytes) {
  splitter_.Feed(bytes);
  if (splitter_.will_cut()) throw TooLong(log_, line_ + 1);
}

void DetailLogReader::ReadLine(std::string_view line, int64_t number) {
  line_ = number;
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (marker_ == kLoadGenMarker && ReadUsualRecord(line)) return;
  if (FindInvalidUtf8(line) != std::string_view::npos)
    throw Malformed(log_, line_, line, "the line is not UTF-8", "give the log as LoadGen wrote it");
  for (const std::string_view part : Split(line, '\r')) ReadAnyLine(part);
}

// The quick way through LoadGen's own layout. If it returns false, the line may still be valid.
bool DetailLogReader::ReadUsualRecord(std::string_view line) {
  std::string_view rest = line;
  std::string_view key;
  if (!Skip(rest, R"(:::MLLOG {"key": )") || !TakePlainString(rest, key) || !Skip(rest, R"(, "value": )"))
    return false;
  Value value;
  if (key == tag::kLoadedQslSet.name && rest.starts_with('[')) {
    const size_t size = rest.rfind(']') + 1;
    if (!IsListOfCounts(rest.substr(0, size))) return false;
    line = rest = rest.substr(size);
  } else if (key == tag::kLoadGenFileSha1.name && Skip(rest, "{")) {
    if (!SkipChecksums(rest)) return false;
  } else if (std::string_view text; rest.starts_with('"')) {
    if (!TakePlainString(rest, text)) return false;
    value = text;
  } else {
    const std::string_view token = rest.substr(0, rest.find(','));
    if (token == "0") {
      value = 0;  // Most records of a long log are counters that have stayed there.
    } else if (ParseJson(token, value)) {
      return false;
    }
    rest.remove_prefix(token.size());
  }
  bool is_error = false;
  bool is_warning = false;
  if (!ReadUsualEnd(rest, is_error, is_warning) || FindInvalidUtf8(line) != std::string_view::npos)
    return false;
  Add(key, std::move(value), is_error, is_warning);
  return true;
}

void DetailLogReader::ReadAnyLine(std::string_view line) {
  if (marker_.empty()) {
    marker_ = line.starts_with(kEndpointsMarker) ? kEndpointsMarker : kLoadGenMarker;
    if (line.starts_with("\xEF\xBB\xBF"))
      throw Malformed(log_, line_, line, "the log begins with a byte order mark", "save it without one");
    if (!line.starts_with(marker_)) {
      throw Malformed(log_, line_, line, "the first line does not begin with :::MLLOG",
                      "remove what stands before the first record, and any prefix of the lines");
    }
  }
  if (!line.starts_with(marker_)) return;
  Value record;
  const std::string_view json = line.substr(0, line.find_last_not_of(kWhiteSpace) + 1).substr(marker_.size());
  constexpr std::string_view kCure = "give the log as LoadGen wrote it, or run the test again";
  if (const auto fault = ParseJson(json, record))
    throw Malformed(log_, line_, line, "the record cannot be read: " + fault->cause, kCure);
  const Value* key = record.Find("key");
  if (key == nullptr || key->As<Value::Array>() != nullptr || key->As<Value::Object>() != nullptr)
    throw Malformed(log_, line_, line, "the record has no key", kCure);
  const Value* value = record.Find("value");
  const Value* metadata = record.Find("metadata");
  const Value* is_error = metadata == nullptr ? nullptr : metadata->Find("is_error");
  const Value* is_warning = metadata == nullptr ? nullptr : metadata->Find("is_warning");
  if (is_error == nullptr && !log_.without_metadata)
    log_.without_metadata = {std::string(TextOf(key)), {}, line_};
  const bool kept = value != nullptr && (value->As<std::string>() != nullptr || json.size() < 4096);
  Add(TextOf(key), kept ? *value : Value(), is_error != nullptr && IsTruthy(*is_error),
      is_warning != nullptr && IsTruthy(*is_warning));
}

void DetailLogReader::Add(std::string_view key, Value value, bool is_error, bool is_warning) {
  ++log_.records;
  const std::string_view text = TextOf(&value);
  if (is_error) {
    LoadGenError kind = LoadGenError::kOther;
    if (Contains(text, "Loadgen built with uncommitted changes!")) kind = LoadGenError::kUncommittedChanges;
    if (Contains(text, "Multiple conf files are used")) kind = LoadGenError::kSeveralConfigs;
    if (Contains(text, "n_tokens argument")) kind = LoadGenError::kMissingTokens;
    DetailLog::Errors& errors = log_.errors[static_cast<size_t>(kind)];
    if (errors.count++ == 0) errors.first = {std::string(key), value, line_};
  }
  if (is_warning && !log_.audit_config && text.starts_with("Found Audit Config file"))
    log_.audit_config = {std::string(key), value, line_};
  if (log_.first_records.contains(key)) return;
  log_.first_records.emplace(key, Record{std::string(key), std::move(value), line_});
  if (log_.first_records.size() > kMaxKeys) {
    throw InputError(RuleId::kRecordTooLarge, {.line = line_,
                                               .message = "the log has more than 100,000 different keys",
                                               .help = "give the log as LoadGen wrote it",
                                               .file = log_.path});
  }
}

std::optional<DetailLog> ReadDetailLog(const std::string& path) {
  DetailLogReader reader(path);
  const auto feed = [&](std::string_view piece) {
    reader.Feed(piece);
    return true;
  };
  if (!ReadInPieces(path, feed)) return std::nullopt;
  reader.Finish();
  return std::move(reader.log());
}

bool LooksLikeDetailLog(std::string_view beginning) {
  return Contains(beginning, R"("loadgen_version")") || Contains(beginning, R"("mlperf::logging")");
}

}  // namespace mlcomply::compliance::inference
