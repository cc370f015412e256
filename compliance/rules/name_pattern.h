#pragma once

#include <string>
#include <vector>

namespace mlcomply::compliance {

// Expands braces as a shell does: "fc{1..2}_{w,b}" gives fc1_w, fc1_b, fc2_w and fc2_b. Throws an Error
// if a brace is not closed, or past 20,000 names.
std::vector<std::string> ExpandNames(const std::vector<std::string>& patterns);

}  // namespace mlcomply::compliance
