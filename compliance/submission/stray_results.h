#pragma once

#include <string>
#include <vector>

#include "base/files/folder.h"
#include "base/text/strings.h"
#include "compliance/findings/finding.h"

namespace mlcomply::compliance {

// Names each folder of the organisation, such as results_new, that looks like results and is not checked.
// `names` are those of its entries.
inline void AdviseOnOtherResults(const std::string& organisation, const std::vector<std::string>& names,
                                 std::vector<Finding>& findings) {
  for (const std::string& name : names) {
    const std::string path = std::string(organisation).append("/").append(name);
    if (name != "results" && Contains(LowerCase(name), "result") && IsFolder(path))
      findings.push_back(
          MakeFinding(RuleId::kNotChecked,
                      {.message = "only results/ is checked, and not " + name + "/",
                       .help = "move what is meant to be submitted into results/, and remove the rest",
                       .file = path}));
  }
}

}  // namespace mlcomply::compliance
