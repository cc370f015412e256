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
  std::string first_json;  // Text takes a twentieth of the memory of a parsed list.
  Value latest_value;      // Null for a list or an object, which no formula can use.
  KeptPlace first;
  KeptPlace second;
  // The first record whose value is not the first's; its line is 0 if there is none.
  KeptPlace differing;
  std::string differing_json;
};

// Has an entry for every key that a rule mentions, and for no other.
using History = std::unordered_map<std::string, KeyHistory>;

}  // namespace mlcomply::compliance
