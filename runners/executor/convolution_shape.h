#pragma once

#include <cstdint>
#include <vector>

namespace mlcomply::runners {

enum class ConvolutionPass : uint8_t { kForward, kBackwardData, kBackwardFilter };

// y = convolution(x, w). Dims are images, channels and then the spatial ones; for the filter,
// outputs, inputs and the spatial ones. Strides count elements.
struct ConvolutionShape {
  using Sizes = std::vector<int>;

  Sizes x_dims{};
  Sizes x_strides{};
  Sizes w_dims{};
  Sizes y_dims{};
  Sizes y_strides{};
  Sizes padding{};
  Sizes window_strides{};
  Sizes dilation{};
  bool flips_filter = false;  // It asks for a true convolution, and not the usual cross-correlation.

  auto operator<=>(const ConvolutionShape&) const = default;
};

}  // namespace mlcomply::runners
