#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "compliance/finding.h"
#include "logger/event.h"

namespace mlcomply::compliance {

// Where a record stands in its log.
struct Place {
  int64_t line = 0;
  std::string_view text{};
  bool terminated = true;
};

// A Place that is kept. Its text is cut to the length of an excerpt.
struct KeptPlace {
  KeptPlace() = default;
  explicit KeptPlace(const Place& place);

  // Returns the finding with this line and excerpt.
  Finding Locate(Finding finding) const;

  int64_t line = 0;
  std::string excerpt;
};

// What the records of one key have been so far.
struct KeyHistory {
  void Add(const Event& event, const Place& place);

  int64_t count = 0;
  double earliest_ms = 0;
  Value first_value;
  Value latest_value;
  KeptPlace first;
  KeptPlace second;
  // The first record whose value is not `first_value`; its line is 0 if there is none.
  KeptPlace differing;
  Value differing_value;
};

// Has an entry for every key that a rule mentions, and for no other.
using History = std::unordered_map<std::string, KeyHistory>;

}  // namespace mlcomply::compliance
