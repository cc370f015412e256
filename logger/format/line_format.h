#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply {

// Replaces `line` with the event's record, without a line end. The record is always one that the
// official parsers read: what cannot be encoded is replaced, and the status says what that was.
Status FormatLine(const Event& event, LineFormat format, std::string& line);

// Makes the same :::MLLOG lines as FormatLine for the per-step records of one call site, in a third of the
// time: all but the time, the value and the step is encoded once.
class StepLineFormat {
 public:
  // Takes the event's key, kind, file and line.
  explicit StepLineFormat(const Event& event);

  // Returns false if the key or the file's name needs the care of FormatLine.
  bool usable() const { return usable_; }

  void Format(double time_ms, const Value& number, std::optional<int64_t> step, std::string& line) const;

 private:
  std::string before_value_;
  std::string after_value_;
  bool usable_;
};

// Whether a :::MLLOG line of valid JSON can be written as it is: it is well within the limits of a record,
// and holds no second marker.
bool NeedsNoCare(std::string_view line);

// Whether the character may stand in a key of the two older formats.
constexpr bool IsKeyCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// Returns "POINT_IN_TIME", "INTERVAL_START" or "INTERVAL_END".
std::string_view EventTypeName(Kind kind);

}  // namespace mlcomply
