#include "compliance/inference/run/round_choice.h"

#include <algorithm>

#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {

const RoundRules* RoundBySeeds(const DetailLog& log) {
  const auto matches = [&](const RoundRules& rules) {
    return std::ranges::count_if(
        rules.seeds, [&](const Seed& seed) { return log["effective_" + seed.setting] == Value(seed.value); });
  };
  const RoundRules& best = *std::ranges::max_element(AllRounds(), {}, matches);
  return matches(best) > 0 ? &best : nullptr;
}

const RoundRules* RoundByDate(const DetailLog& log) {
  const std::string_view date = TextOf(&log[tag::kTestDatetime.name]);
  for (const RoundRules& rules : AllRounds()) {
    if (date < rules.published && !date.empty()) return &rules;
  }
  return date.empty() ? nullptr : &AllRounds().back();
}

const RoundRules& RoundOf(const DetailLog& log) {
  for (const RoundRules* rules : {RoundBySeeds(log), RoundByDate(log)}) {
    if (rules != nullptr) return *rules;
  }
  return AllRounds().back();
}

const RoundRules& CommonRound(const std::vector<const RoundRules*>& rounds) {
  const auto votes = [&](const RoundRules& rules) { return std::ranges::count(rounds, &rules); };
  return *std::ranges::max_element(AllRounds().rbegin(), AllRounds().rend(), {}, votes);
}

}  // namespace mlcomply::compliance::inference
