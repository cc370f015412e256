#pragma once

#include <optional>

#include "compliance/diff/diff.h"
#include "compliance/diff/tensor_reader.h"

namespace mlcomply::compliance {

// Empty if they agree. It fills in the kind, the shapes and the values.
std::optional<Difference> Compare(TensorReader a, TensorReader b, const DiffOptions& options);

}  // namespace mlcomply::compliance
