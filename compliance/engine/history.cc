#include "compliance/engine/history.h"

#include <algorithm>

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
  latest_value = event.value;
  if (++count == 1) {
    earliest_ms = event.time_ms;
    first_value = event.value;
    first = KeptPlace(place);
    return;
  }
  earliest_ms = std::min(earliest_ms, event.time_ms);
  if (count == 2) second = KeptPlace(place);
  if (differing.line == 0 && event.value != first_value) {
    differing = KeptPlace(place);
    differing_value = event.value;
  }
}

}  // namespace mlcomply::compliance
