// --only and --ignore. They choose which findings are shown; counts and verdicts are of all findings.
#pragma once

#include <string>
#include <vector>

#include "compliance/findings/finding.h"

namespace mlcomply::compliance {

struct FindingSelection {
  bool empty() const { return only.empty() && ignore.empty(); }

  // Throws an Error for an id that is neither in the table of rules nor among `own_ids`, so that a misspelt
  // --only cannot hide every finding.
  void Validate(std::vector<std::string> own_ids = {}) const;

  // Sets each finding's `hidden`.
  void Apply(std::vector<Finding>& findings) const;

  std::vector<std::string> only{};  // All, if empty.
  std::vector<std::string> ignore{};
};

}  // namespace mlcomply::compliance
