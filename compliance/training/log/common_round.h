#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "logger/ruleset.h"

namespace mlcomply::compliance {

// A log, a result or a submission suggests a round. One that knows more, such as its date, has a higher rank.
struct Suggestion {
  Ruleset ruleset;
  int rank = 0;
};

// Chooses one round for several, of which only those of the highest rank and the commonest usage have a say.
// Runs may be older than their round but not newer, so it is the newest that `quorum` of them reach, or else
// half of them. With that, one wrong clock cannot choose.
inline std::optional<Suggestion> CommonRound(std::vector<Suggestion> all, size_t quorum) {
  if (all.empty()) return std::nullopt;
  const int rank = std::ranges::max(all, {}, &Suggestion::rank).rank;
  std::erase_if(all, [&](const Suggestion& each) { return each.rank < rank; });
  const Usage usage =
      std::ranges::max(std::array{Usage::kTraining, Usage::kHpc, Usage::kDemo}, {}, [&](Usage each) {
        return std::ranges::count(all, each, [](const Suggestion& one) { return one.ruleset.usage; });
      });
  std::erase_if(all, [&](const Suggestion& each) { return each.ruleset.usage != usage; });
  std::ranges::sort(all, std::greater(), [](const Suggestion& each) { return each.ruleset.round; });
  return all[std::min(quorum, (all.size() + 1) / 2) - 1];
}

}  // namespace mlcomply::compliance
