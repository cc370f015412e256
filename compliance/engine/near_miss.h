#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/finding.h"

namespace mlcomply::compliance {

// Whether one name looks like a misspelling of the other: it differs in letter case, in
// punctuation, or in one letter. A differing digit makes it another name.
bool IsNearMiss(std::string_view left, std::string_view right);

// A name that begins the text or is begun by it, or else the one that takes the fewest edits to reach.
// `names` is not empty.
const std::string& NearestName(std::string_view text, const std::vector<std::string>& names);

// The keys of a log that no rule knows.
class StrayKeys {
 public:
  void Note(const std::string& key, int64_t line);

  // Names a near miss of the missing key in the finding's help, if there is one.
  void Suggest(Finding& missing) const;

 private:
  std::map<std::string, int64_t> first_lines_;
  std::string latest_;
};

}  // namespace mlcomply::compliance
