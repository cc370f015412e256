#pragma once

#include <optional>

#include "probes/diff/diff.h"
#include "probes/diff/tensor_reader.h"

namespace mlcomply {

// Returns nothing if they agree. Otherwise it fills in the kind, the shapes and the values.
std::optional<Difference> Compare(TensorReader a, TensorReader b, const DiffOptions& options);

}  // namespace mlcomply
