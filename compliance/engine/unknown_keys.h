#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "compliance/findings/finding.h"
#include "compliance/reader/place.h"

namespace mlcomply::compliance {

// The keys of a log that may be misspellings, each with its first record. It keeps the first 2,000.
class UnknownKeys {
 public:
  // Says whether the rules read a key as it stands, which is then no misspelling.
  using IsKnownKey = std::function<bool(std::string_view key)>;

  void Note(const std::string& key, const Place& place);

  // Points a missing-key finding at the record whose key is nearly the missing one, if there is one.
  void Suggest(Finding& missing, const IsKnownKey& is_known_key) const;

  // Advice, if a record's key is nearly this one, which is optional and was not logged.
  std::optional<Finding> FindMisspelling(const std::string& key, const IsKnownKey& is_known_key) const;

 private:
  using Entry = std::pair<const std::string, KeptPlace>;

  const Entry* Nearest(const std::string& key, const IsKnownKey& is_known_key) const;

  std::map<std::string, KeptPlace> first_records_;
  std::string latest_;
};

}  // namespace mlcomply::compliance
