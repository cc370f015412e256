#pragma once

#include <string_view>
#include <vector>

#include "logger/tags/tag.h"

namespace mlcomply {

// Returns the tags that every 0.5.0 benchmark has.
std::vector<const TagInfo*> CommonV05Tags();

// Returns the further tags of one of the seven benchmarks, and none for any other name.
std::vector<const TagInfo*> OwnV05Tags(std::string_view benchmark);

}  // namespace mlcomply
