// The findings on how often a key is logged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/engine/history.h"

namespace mlcomply::compliance {

// `keys` are the key and those that may stand in for it.
Finding MissingKey(const std::vector<std::string>& keys, bool once);

Finding TooFewRecords(const std::string& key, int64_t count, int64_t wanted);

// For a key that is due once. An equal repeat has the given severity.
std::optional<Finding> CheckRepeats(const std::string& key, const KeyHistory& history, Severity of_equal);

}  // namespace mlcomply::compliance
