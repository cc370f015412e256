#include "runners/data/rgb_image.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace mlcomply::runners {
namespace {

using Pixel = float __attribute__((vector_size(16)));
using WholePixel = int32_t __attribute__((vector_size(16)));

// Each place along one side of the result is a weighted sum of the `width` source places from its start on.
struct Filter {
  Filter(int64_t from, int64_t to, int64_t first, int64_t count) {
    const double scale = static_cast<double>(from) / static_cast<double>(to);
    const double reach = std::max(scale, 1.0);
    width = std::min<int64_t>(from, std::lround(std::ceil(2 * reach)));
    for (int64_t place = first; place < first + count; ++place) {
      const double centre = (static_cast<double>(place) + 0.5) * scale - 0.5;
      const int64_t start = std::clamp<int64_t>(std::lround(std::floor(centre - reach)) + 1, 0, from - width);
      const auto weight = [&](int64_t i) {
        return std::max(0.0, 1 - std::abs(static_cast<double>(start + i) - centre) / reach);
      };
      double sum = 0;
      for (int64_t i = 0; i < width; ++i) sum += weight(i);
      for (int64_t i = 0; i < width; ++i) weights.push_back(static_cast<float>(weight(i) / sum));
      starts.push_back(start);
    }
  }

  int64_t width;
  std::vector<int64_t> starts;
  std::vector<float> weights;
};

void AddRow(const uint8_t* __restrict row, float weight, int64_t count, float* __restrict sums) {
  for (int64_t i = 0; i < count; ++i) sums[i] += weight * static_cast<float>(row[i]);
}

void ResizeRow(const float* row, const Filter& across, bool flipped, uint8_t* to) {
  const int64_t width = std::ssize(across.starts);
  const int64_t filter_width = across.width;
  const int64_t* starts = across.starts.data();
  const float* weight = across.weights.data();
  for (int64_t x = 0; x < width; ++x) {
    Pixel sum = {0.5F, 0.5F, 0.5F, 0.5F};
    for (int64_t i = 0; i < filter_width; ++i) {
      Pixel pixel;
      std::memcpy(&pixel, row + (starts[x] + i) * RgbImage::kPixelBytes, sizeof(pixel));
      sum += *weight++ * pixel;
    }
    const WholePixel levels = __builtin_convertvector(sum, WholePixel);
    uint8_t* out = to + 3 * (flipped ? width - 1 - x : x);
    for (int channel = 0; channel < 3; ++channel) out[channel] = static_cast<uint8_t>(levels[channel]);
  }
}

}  // namespace

void Resize(const RgbImage& rgb, Extent scaled, Region kept, bool flipped, uint8_t* to) {
  const Filter down(rgb.extent.height, scaled.height, kept.top, kept.extent.height);
  const Filter across(rgb.extent.width, scaled.width, kept.left, kept.extent.width);
  std::vector<float> row(rgb.extent.width * RgbImage::kPixelBytes);
  for (int64_t y = 0; y < kept.extent.height; ++y) {
    std::ranges::fill(row, 0);
    for (int64_t i = 0; i < down.width; ++i) {
      if (const float weight = down.weights[y * down.width + i]; weight > 0)
        AddRow(rgb.first + (down.starts[y] + i) * rgb.row_bytes, weight, std::ssize(row), row.data());
    }
    ResizeRow(row.data(), across, flipped, to + y * kept.extent.width * 3);
  }
}

}  // namespace mlcomply::runners
