#pragma once

#include <map>
#include <string>

#include "compliance/reader/place.h"
#include "compliance/rules/rule.h"
#include "logger/event.h"

namespace mlcomply::compliance {

// Makes the records of an Aggregation.
class RecordAggregator {
 public:
  static constexpr size_t kMaxRecords = 5000;

  struct Aggregate {
    Event event;
    KeptPlace place;  // Of its first part.
  };

  RecordAggregator(const std::string& key, const Aggregation& aggregation)
      : key_(key), aggregation_(aggregation) {}

  // False if there is no room for another record.
  bool Add(const Event& event, const Place& place);

  const std::map<std::string, Aggregate>& records() const { return records_; }

 private:
  const std::string& key_;
  const Aggregation& aggregation_;
  std::map<std::string, Aggregate> records_;
};

}  // namespace mlcomply::compliance
