// A LoadGen log does not name its round.
#pragma once

#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/rules/round_rules.h"

namespace mlcomply::compliance::inference {

// These are null where the log has none of any round's seeds, or no date.
const RoundRules* RoundBySeeds(const DetailLog& log);
const RoundRules* RoundByDate(const DetailLog& log);

// Every command chooses so, live or not: by the seeds, or else by the date, or else the newest.
const RoundRules& RoundOf(const DetailLog& log);

// Returns the round that most of these have, and of equals the newest.
const RoundRules& CommonRound(const std::vector<const RoundRules*>& rounds);

}  // namespace mlcomply::compliance::inference
