#include "compliance/reader/record_parser.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/json/plain_json.h"
#include "base/text/strings.h"
#include "logger/format/line_format.h"

namespace mlcomply::compliance {
namespace {

// What Python's str.strip removes from Latin-1 text.
bool IsSpace(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r') || (c >= '\x1c' && c <= '\x1f') || c == '\x85' || c == '\xa0';
}

std::string_view StripLatin1(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<double> ReadReal(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool Skip(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }

  template <class Fits>
  std::string_view Take(const Fits& fits) {
    const std::string_view taken(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), fits));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool TakeSeconds(Event& event) {
    const auto seconds = ReadReal(Take([](char c) { return IsDigit(c) || c == '.'; }));
    event.time_ms = seconds.value_or(0) * 1000;
    return seconds && Skip(" ");
  }

  bool TakeKey(Event& event) {
    event.key = Take(IsKeyCharacter);
    Skip(" ");
    return !event.key.empty();
  }

  bool SkipColon() { return Skip(":") && !Take(IsSpace).empty(); }

 private:
  std::string_view rest_;
};

ParseFault Lacks(std::string_view what) {
  return {.cause = std::string("it has no valid ").append(what), .lacks_member = true};
}

// The last member of that name, or null.
Value* FindMember(Value& object, std::string_view name) { return const_cast<Value*>(object.Find(name)); }

void NoteSource(Event& event) {
  const Value* file = event.metadata.Find("file");
  const Value* line = event.metadata.Find("lineno");
  event.file.assign(file != nullptr && file->As<std::string>() != nullptr ? *file->As<std::string>()
                                                                          : std::string_view());
  event.line = line != nullptr && line->As<int64_t>() != nullptr ? *line->As<int64_t>() : 0;
}

void TakeValueAndMetadata(Value& body, Event& event) {
  Value* metadata = FindMember(body, "metadata");
  event.value = std::move(*FindMember(body, "value"));
  event.metadata = metadata == nullptr ? Value() : std::move(*metadata);
  NoteSource(event);
}

Kind KindOf(std::string_view event_type) {
  for (const Kind kind : {Kind::kIntervalStart, Kind::kIntervalEnd}) {
    if (event_type == EventTypeName(kind)) return kind;
  }
  return Kind::kPoint;
}

// With its size known here, the comparison is a few instructions and no call.
template <size_t kSize>
bool SkipLiteral(std::string_view& text, const char (&expected)[kSize]) {  // NOLINT(modernize-avoid-c-arrays)
  if (text.size() < kSize - 1 || std::memcmp(text.data(), expected, kSize - 1) != 0) return false;
  text.remove_prefix(kSize - 1);
  return true;
}

std::optional<ParseFault> ParseV05(Cursor cursor, Event& event) {
  if (!cursor.Skip("v") || cursor.Take(IsDigit).empty() || !cursor.Skip(".") ||
      cursor.Take(IsDigit).size() != 1 || !cursor.Skip(".") || cursor.Take(IsDigit).size() != 1 ||
      !cursor.Skip(" ")) {
    return Lacks("version");
  }
  event.benchmark = cursor.Take([](char c) { return c >= 'a' && c <= 'z'; });
  if (event.benchmark.empty() || !cursor.Skip(" ")) return Lacks("benchmark name in lower-case letters");
  if (!cursor.TakeSeconds(event)) return Lacks("time");
  if (cursor.Skip("(")) event.file = cursor.Take([](char c) { return c != ':' && c != ' '; });
  const std::string_view line = cursor.Skip(":") ? cursor.Take(IsDigit) : "";
  if (event.file.empty() || line.empty() || !cursor.Skip(") ")) return Lacks("(file:line)");
  std::from_chars(line.data(), line.data() + line.size(), event.line);
  if (!cursor.TakeKey(event)) return Lacks("tag");
  if (cursor.rest().empty()) return std::nullopt;
  if (!cursor.SkipColon())
    return Lacks("tag of letters, digits and '_', followed by \": value\" or by nothing");
  return ParseJson(cursor.rest(), event.value);
}

std::optional<ParseFault> ParseV06(Cursor cursor, Event& event) {
  if (!cursor.Skip(" ") || !cursor.TakeSeconds(event)) return Lacks("time");
  if (!cursor.TakeKey(event) || !cursor.SkipColon()) return Lacks("\"key: \"");
  Value body;
  if (auto fault = ParseJson(cursor.rest(), body)) return fault;
  if (body.Find("value") != nullptr) {
    TakeValueAndMetadata(body, event);
  } else {
    event.key.clear();  // The official checker passes over it.
  }
  return std::nullopt;
}

std::optional<ParseFault> ParseMllog(std::string_view json, Event& event) {
  Value body;
  if (auto fault = ParseJson(json, body)) return fault;
  std::optional<double> time_ms;
  if (const Value* time = body.Find("time_ms")) {
    time_ms = time->As<std::string>() != nullptr ? ReadReal(StripLatin1(*time->As<std::string>()))
                                                 : time->ToNumber();
  }
  if (!time_ms) return Lacks("\"time_ms\"");
  event.time_ms = *time_ms;
  Value* key = FindMember(body, "key");
  if (key == nullptr) return Lacks("\"key\"");
  if (auto* name = key->As<std::string>()) event.key = std::move(*name);  // Any other key is merely unknown.
  if (const Value* type = body.Find("event_type"); type != nullptr && type->As<std::string>() != nullptr)
    event.kind = KindOf(*type->As<std::string>());
  if (body.Find("value") == nullptr) return Lacks("\"value\"");
  if (body.Find("metadata") == nullptr) return Lacks("\"metadata\"");
  TakeValueAndMetadata(body, event);
  return std::nullopt;
}

// The quick way through a record that is spelt exactly as mllog spells it. It more than halves the time of a
// check. If it returns false, the record may still be valid.
bool ParsePlainRecord(std::string_view rest, Event& event, const KeyFilter& wanted) {
  if (!SkipLiteral(rest, R"(:::MLLOG {"namespace": "", "time_ms": )") || rest.starts_with('0')) return false;
  uint64_t time_ms = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), time_ms);
  if (error != std::errc()) return false;
  rest.remove_prefix(end - rest.data());
  event.time_ms = static_cast<double>(time_ms);
  std::string_view type;
  std::string_view key;
  if (!SkipLiteral(rest, R"(, "event_type": )") || !TakePlainString(rest, type) ||
      !SkipLiteral(rest, R"(, "key": )") || !TakePlainString(rest, key) ||
      !SkipLiteral(rest, R"(, "value": )")) {
    return false;
  }
  const bool whole = !wanted || wanted(key);
  if (!TakePlainJson(rest, whole ? &event.value : nullptr) || !SkipLiteral(rest, R"(, "metadata": )") ||
      !TakePlainJson(rest, whole ? &event.metadata : nullptr) || rest != "}") {
    return false;
  }
  if (event.key != key) event.key = key;
  if (whole) {
    event.kind = KindOf(type);
    NoteSource(event);
  }
  return true;
}

}  // namespace

std::string_view FindRecord(std::string_view line, LineFormat format) {
  const std::string_view marker = MarkerOf(format);
  size_t last = line.size();
  for (size_t at = line.find(marker); at != std::string_view::npos; at = line.find(marker, at + 1)) last = at;
  return line.substr(last);
}

std::optional<ParseFault> ParseRecord(std::string_view record, LineFormat format, Event& event,
                                      const KeyFilter& wanted) {
  record = StripLatin1(record);
  if (format == LineFormat::kMllog && ParsePlainRecord(record, event, wanted)) return std::nullopt;
  event = Event();
  record.remove_prefix(std::min(record.size(), MarkerOf(format).size()));
  if (format == LineFormat::kMllog) return ParseMllog(record, event);
  return format == LineFormat::kV05 ? ParseV05(Cursor(record), event) : ParseV06(Cursor(record), event);
}

}  // namespace mlcomply::compliance
