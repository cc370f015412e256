// The bit patterns of every element type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "probes/tensor/tensor_view.h"

namespace mlcomply::internal {

// Returns the narrowest type of NumPy that holds every value of `type`.
ElementType StorableType(ElementType type);

// Writes the element that is `index` elements away from `data`, as the storable type.
void StoreElement(ElementType type, const std::byte* data, int64_t index, std::byte* to);

// `type` must be storable.
void ToDoubles(ElementType type, const std::byte* from, size_t count, double* to);

}  // namespace mlcomply::internal
