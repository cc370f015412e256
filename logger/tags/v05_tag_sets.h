#pragma once

#include <string_view>
#include <vector>

#include "logger/tags/tag.h"

namespace mlcomply {

// The tags that every 0.5.0 benchmark has.
std::vector<const TagInfo*> CommonV05Tags();

// The further tags of one of the seven benchmarks; none for any other name.
std::vector<const TagInfo*> OwnV05Tags(std::string_view benchmark);

}  // namespace mlcomply
