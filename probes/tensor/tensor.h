#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "probes/tensor/tensor_view.h"

namespace mlcomply::internal {

inline constexpr size_t kMaxDimensions = 64;  // NumPy has the same limit.

// The values lie on the host in row-major order, and have a type that NumPy has.
struct Tensor {
  ElementType type{};
  Shape shape;
  std::vector<std::byte> bytes;

  TensorView view() const { return {bytes.data(), type, shape}; }
  size_t size() const { return bytes.size() / (type.bits / 8); }

  // Passes all values to `take`, a few thousand at a time.
  void ForEachBlock(const std::function<void(std::span<const double>)>& take) const;
  std::vector<float> ToFloats() const;
};

// Throws an Error for a negative or absurd shape.
int64_t CountElements(const Shape& shape);

// Returns the bytes that a view reaches, counted from its `data`. Throws an Error if the view is not sound.
struct Extent {
  int64_t first;
  size_t size;
};
Extent ExtentOf(const TensorView& view);

// Returns the view's own strides, or those of row-major order.
Shape StridesOf(const TensorView& view);

// It waits for a tensor on a GPU. Throws an Error.
Tensor Fetch(const TensorView& view);

// All but the counts are of the finite values, and are NaN where there are too few of those.
struct Statistics {
  int64_t finite = 0;
  int64_t nans = 0;
  int64_t infinities = 0;
  double min, max, mean;
  double l2;  // This is the root of the mean square.
  double sd;  // This is the sample's standard deviation, with n - 1 degrees of freedom.
};
Statistics Measure(const Tensor& tensor);

}  // namespace mlcomply::internal
