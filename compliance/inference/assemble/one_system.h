// LoadGen's logs do not name their machine, so only indirect signs show that two are mixed.
#pragma once

#include <vector>

#include "compliance/inference/assemble/raw_run.h"

namespace mlcomply::compliance::inference {

// Throws an Error that names both if one result has runs of two systems under test, or has a performance run
// and an accuracy run in each of two separate folders.
void RefuseTwoSystems(const std::vector<RawRun>& runs);

}  // namespace mlcomply::compliance::inference
