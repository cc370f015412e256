#pragma once

#include "base/host_device.h"

namespace mlcomply::models {

// A detector predicts this many numbers for a box's place.
inline constexpr int kBoxOffsets = 4;

// The edges are in shares of the image's width and height.
struct Box {
  float left;
  float top;
  float right;
  float bottom;

  MLCOMPLY_HOST_DEVICE float width() const { return right - left; }
  MLCOMPLY_HOST_DEVICE float height() const { return bottom - top; }
  MLCOMPLY_HOST_DEVICE float x() const { return (left + right) / 2; }
  MLCOMPLY_HOST_DEVICE float y() const { return (top + bottom) / 2; }

  MLCOMPLY_HOST_DEVICE static Box Around(float x, float y, float width, float height) {
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }
};

// Returns the intersection over the union.
MLCOMPLY_HOST_DEVICE inline float Overlap(const Box& a, const Box& b) {
  const float width = (a.right < b.right ? a.right : b.right) - (a.left > b.left ? a.left : b.left);
  const float height = (a.bottom < b.bottom ? a.bottom : b.bottom) - (a.top > b.top ? a.top : b.top);
  if (width <= 0 || height <= 0) return 0;
  return width * height / (a.width() * a.height() + b.width() * b.height() - width * height);
}

}  // namespace mlcomply::models
