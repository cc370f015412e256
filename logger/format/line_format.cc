#include "logger/format/line_format.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json/writer.h"

namespace mlcomply {
namespace {

constexpr std::string_view kMarkerStem = ":::ML";

class LineWriter {
 public:
  LineWriter(const Event& event, std::string& line) : event_(event), line_(line), json_(line) {}

  void WriteV05() {
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE(":::MLPv0.5.0 {} "), event_.benchmark);
    WriteSeconds(9);
    line_ += " (";
    // The format has no escapes, and a colon or a space would end the file name.
    for (const char c : event_.file) line_ += c > ' ' && c <= '~' && c != ':' ? c : '_';
    if (event_.file.empty()) line_ += '_';
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE(":{}) "), event_.line);
    WriteBareKey();
    if (event_.deferred) {
      line_ += R"( : { "deferred": true, "value": )";
      json_.Write(event_.value, 1);
      line_ += " }";
    } else if (!event_.value.is_null()) {
      line_ += ": ";
      json_.Write(event_.value);
    }
  }

  void WriteV06() {
    line_ += ":::MLL ";
    WriteSeconds(3);
    line_ += ' ';
    WriteBareKey();
    line_ += ": {";
    WriteValueAndMetadata();
  }

  void WriteMllog() {
    line_ += R"(:::MLLOG {"namespace": )";
    json_.WriteString(event_.name_space);
    line_ += R"(, "time_ms": )";
    json_.Write(static_cast<int64_t>(event_.time_ms));
    line_ += R"(, "event_type": ")";
    line_ += EventTypeName(event_.kind);
    line_ += R"(", "key": )";
    json_.WriteString(event_.key);
    line_ += ", ";
    WriteValueAndMetadata();
  }

  std::string_view fault() const { return key_fault_.empty() ? json_.fault() : key_fault_; }

 private:
  // It computes in integers, which is several times faster than rounding a double to nine places.
  void WriteSeconds(int places) {
    const auto ms = static_cast<int64_t>(event_.time_ms);
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE("{}.{:03}"), ms / 1000, ms % 1000);
    if (places == 3) return;
    const auto ns = static_cast<int>((event_.time_ms - static_cast<double>(ms)) * 1e6);
    fmt::format_to(std::back_inserter(line_), FMT_COMPILE("{:06}"), ns);
  }

  void WriteBareKey() {
    const size_t start = line_.size();
    for (const char c : event_.key) line_ += IsKeyCharacter(c) ? c : '_';
    if (event_.key.empty()) line_ += '_';
    if (std::string_view(line_).substr(start) != event_.key) {
      key_fault_ = "before 0.7.0 a key is made of letters, digits and '_'; the rest was written as '_'";
    }
  }

  // As in the official logger, a caller's own "file" or "lineno" replaces the call site's.
  void WriteValueAndMetadata() {
    line_ += R"("value": )";
    json_.Write(event_.value, 1);
    line_ += R"(, "metadata": {"file": )";
    if (const Value* file = event_.metadata.Find("file")) {
      json_.Write(*file, 2);
    } else {
      json_.WriteString(event_.file);
    }
    line_ += R"(, "lineno": )";
    if (const Value* line = event_.metadata.Find("lineno")) {
      json_.Write(*line, 2);
    } else {
      json_.Write(event_.line);
    }
    if (const auto* members = event_.metadata.As<Value::Object>()) {
      for (const auto& [name, value] : *members) {
        if (name == "file" || name == "lineno") continue;
        line_ += ", ";
        json_.WriteString(name);
        line_ += ": ";
        json_.Write(value, 2);
      }
    }
    line_ += "}}";
  }

  const Event& event_;
  std::string& line_;
  JsonWriter json_;
  std::string_view key_fault_;
};

// Parsers keep what follows the last marker on a line, so a marker inside a string would destroy
// the record. Escaping its M leaves the string's value as it was.
void EscapeInnerMarkers(std::string& line) {
  if (line.find(kMarkerStem, 1) == std::string::npos) return;
  std::string escaped;
  size_t done = 0;
  for (size_t at = line.find(kMarkerStem, 1); at != std::string::npos; at = line.find(kMarkerStem, done)) {
    escaped.append(line, done, at - done).append(":::\\u004dL");
    done = at + kMarkerStem.size();
  }
  line = escaped.append(line, done);
}

std::string_view WriteLine(const Event& event, LineFormat format, std::string& line) {
  line.clear();
  LineWriter writer(event, line);
  if (format == LineFormat::kMllog) {
    writer.WriteMllog();
  } else if (format == LineFormat::kV06) {
    writer.WriteV06();
  } else {
    writer.WriteV05();
  }
  EscapeInnerMarkers(line);
  return writer.fault();
}

constexpr size_t kKeptBytes = 4096;

Value Beginning(const Value& value) {
  const std::string text = ToJson(value);
  return text.size() <= kKeptBytes ? value : Value(text.substr(0, kKeptBytes) + "...");
}

Event Shortened(const Event& event) {
  Event shortened = event;
  shortened.key = event.key.substr(0, kKeptBytes);
  shortened.value = Beginning(event.value);
  if (auto* members = shortened.metadata.As<Value::Object>()) {
    members->resize(std::min<size_t>(members->size(), 256));
    for (auto& [name, value] : *members) {
      name = name.substr(0, kKeptBytes);
      value = Beginning(value);
    }
  }
  return shortened;
}

}  // namespace

Status FormatLine(const Event& event, LineFormat format, std::string& line) {
  std::string_view fault = WriteLine(event, format, line);
  if (line.size() > kMaxRecordBytes) {
    WriteLine(Shortened(event), format, line);
    fault = "it is larger than 16 MiB; only its beginning was written";
  }
  if (fault.empty()) return {};
  return Status::Failure(fmt::format("{}:{}: the record {} could not be encoded exactly: {}", event.file,
                                     event.line, ToJson(event.key.substr(0, 100)), fault));
}

StepLineFormat::StepLineFormat(const Event& event) {
  JsonWriter before(before_value_);
  before_value_ = fmt::format(R"(, "event_type": "{}", "key": )", EventTypeName(event.kind));
  before.WriteString(event.key);
  before_value_ += R"(, "value": )";
  JsonWriter after(after_value_);
  after_value_ = R"(, "metadata": {"file": )";
  after.WriteString(event.file);
  after_value_ += fmt::format(R"(, "lineno": {})", event.line);
  usable_ = before.fault().empty() && after.fault().empty() && NeedsNoCare(before_value_ + after_value_);
}

void StepLineFormat::Format(double time_ms, const Value& number, std::optional<int64_t> step,
                            std::string& line) const {
  const auto append_integer = [&](int64_t integer) {
    const fmt::format_int digits(integer);
    line.append(digits.data(), digits.size());
  };
  line = R"(:::MLLOG {"namespace": "", "time_ms": )";
  append_integer(static_cast<int64_t>(time_ms));
  line += before_value_;
  JsonWriter(line).Write(number);
  line += after_value_;
  if (step) {
    line += R"(, "step_num": )";
    append_integer(*step);
  }
  line += "}}";
}

bool NeedsNoCare(std::string_view line) {
  const auto opens = [](char c) { return c == '[' || c == '{'; };
  return line.size() <= (size_t{64} << 10) && line.find(kMarkerStem, 1) == std::string_view::npos &&
         (line.size() <= size_t{2} * kMaxNesting || std::ranges::count_if(line, opens) <= kMaxNesting);
}

std::string_view EventTypeName(Kind kind) {
  static constexpr std::array<std::string_view, 3> kNames = {"POINT_IN_TIME", "INTERVAL_START",
                                                             "INTERVAL_END"};
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace mlcomply
