#pragma once

#include <string>
#include <string_view>

namespace mlcomply::compliance {

// Whether one name looks like a misspelling of the other: it differs in letter case, in
// punctuation, or in one letter. A differing digit makes it another name.
bool IsNearMiss(std::string_view left, std::string_view right);

}  // namespace mlcomply::compliance
