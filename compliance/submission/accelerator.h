#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/text/strings.h"

namespace mlcomply::compliance {

// Submitters spell one accelerator in many ways. Two names are of the same one if this gives the same for
// both. It leaves out the letter case, the punctuation, and the words for the maker, the family, the memory's
// type and the cooling. It is empty for a name such as "N/A".
inline std::string AcceleratorKey(std::string_view name) {
  constexpr std::array<std::string_view, 12> kNoise = {
      "nvidia", "amd", "instinct", "blackwell", "ultra", "gpu", "hbm3", "hbm3e", "dlc", "n", "a", "none"};
  std::string words = LowerCase(name);
  std::ranges::replace_if(
      words, [](char c) { return !IsDigit(c) && (c < 'a' || c > 'z'); }, ' ');
  std::string key;
  for (const std::string_view word : Split(words, ' ')) {
    if (std::ranges::count(kNoise, word) == 0) key += word.starts_with("sxm") ? "sxm" : word;
  }
  return key;
}

}  // namespace mlcomply::compliance
