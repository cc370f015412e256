#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compliance/reader/place.h"
#include "compliance/rules/rule.h"
#include "logger/event.h"

namespace mlcomply::compliance {

// Ticks off the names of an ExpectedNames.
class NamesCheck {
 public:
  NamesCheck(const std::string& key, const ExpectedNames& names);

  void Add(const Event& event, const Place& place);
  std::optional<Finding> Finish() const;

 private:
  const std::string& key_;
  const Path& subject_;
  // Copies share the names, into which `seen_` points.
  const std::shared_ptr<const std::vector<std::string>> names_;
  std::unordered_map<std::string_view, bool> seen_;
  // The first record with a name that is foreign or has been seen.
  KeptPlace stray_;
  std::string stray_name_;
  bool stray_repeats_ = false;
  int64_t strays_ = 0;
};

}  // namespace mlcomply::compliance
