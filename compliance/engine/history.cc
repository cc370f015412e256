#include "compliance/engine/history.h"

#include <cmath>

#include "compliance/reader/json_reader.h"
#include "logger/json/spelling.h"

namespace mlcomply::compliance {

KeptPlace::KeptPlace(const Place& place) : line(place.line) {
  constexpr size_t kExcerptBytes = 400;
  excerpt = place.text.substr(0, kExcerptBytes);
  if (place.text.size() > kExcerptBytes) excerpt += "...";
}

Finding KeptPlace::Locate(Finding finding) const {
  finding.line = line;
  finding.excerpt = excerpt;
  return finding;
}

void KeyHistory::Add(const Event& event, const Place& place) {
  const bool nested = event.value.As<Value::Array>() != nullptr || event.value.As<Value::Object>() != nullptr;
  latest_value = nested ? Value() : event.value;
  if (++count == 1) {
    earliest_ms = event.time_ms;
    first_json = ToJson(event.value);
    first = KeptPlace(place);
    return;
  }
  earliest_ms = std::fmin(earliest_ms, event.time_ms);
  if (count == 2) second = KeptPlace(place);
  if (differing.line != 0) return;
  std::string json = ToJson(event.value);
  if (Value first_value;
      json == first_json || (!ParseJson(first_json, first_value) && first_value == event.value))
    return;
  differing = KeptPlace(place);
  differing_json = std::move(json);
}

}  // namespace mlcomply::compliance
