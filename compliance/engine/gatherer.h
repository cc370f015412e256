#pragma once

#include <map>
#include <string>

#include "compliance/reader/place.h"
#include "compliance/rules/rule.h"
#include "logger/event.h"

namespace mlcomply::compliance {

// Makes the records of a Gathering.
class Gatherer {
 public:
  static constexpr size_t kMaxRecords = 5000;

  struct Gathered {
    Event event;
    KeptPlace place;  // Of its first part.
  };

  Gatherer(const std::string& key, const Gathering& gathering) : key_(key), gathering_(gathering) {}

  // False if there is no room for another record.
  bool Add(const Event& event, const Place& place);

  const std::map<std::string, Gathered>& records() const { return records_; }

 private:
  const std::string& key_;
  const Gathering& gathering_;
  std::map<std::string, Gathered> records_;
};

}  // namespace mlcomply::compliance
