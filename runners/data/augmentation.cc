#include "runners/data/augmentation.h"

#include <algorithm>
#include <cmath>

namespace mlcomply::runners {
namespace {

using models::Box;

bool HoldsCentre(const Box& crop, const Box& box) {
  return box.x() > crop.left && box.x() < crop.right && box.y() > crop.top && box.y() < crop.bottom;
}

Box Within(const Box& crop, const Box& box) {
  const auto across = [&](float x) { return std::clamp((x - crop.left) / crop.width(), 0.0F, 1.0F); };
  const auto down = [&](float y) { return std::clamp((y - crop.top) / crop.height(), 0.0F, 1.0F); };
  return {across(box.left), down(box.top), across(box.right), down(box.bottom)};
}

// The channels are kept apart, so that the loops over them become vector code.
struct Planes {
  std::vector<float> red, green, blue;

  template <class Change>
  void Apply(const Change& change) {
    float* __restrict r = red.data();
    float* __restrict g = green.data();
    float* __restrict b = blue.data();
    for (size_t i = 0, count = red.size(); i < count; ++i) change(r[i], g[i], b[i]);
  }
};

float Least(float a, float b) { return a < b ? a : b; }
float Most(float a, float b) { return a > b ? a : b; }
float Grey(float red, float green, float blue) { return 0.299F * red + 0.587F * green + 0.114F * blue; }

// Moves each pixel away from the grey that `base` gives for it.
template <class Base>
void Interval(Planes& planes, float factor, const Base& base) {
  planes.Apply([=](float& r, float& g, float& b) {
    const float from = base(r, g, b);
    const auto stretched = [=](float level) { return Least(Most(from + factor * (level - from), 0), 255); };
    r = stretched(r);
    g = stretched(g);
    b = stretched(b);
  });
}

// `turn` is a share of the colour wheel, here in sixths.
void TurnHue(Planes& planes, float turn) {
  planes.Apply([=](float& r, float& g, float& b) {
    const float most = Most(r, Most(g, b));
    const float range = most - Least(r, Least(g, b));
    const float lead = r == most ? g - b : g == most ? b - r + 2 * range : r - g + 4 * range;
    const float hue = lead / Most(range, 1e-6F) + 6 * turn;
    const auto level = [=](float offset) {
      float place = hue + offset;
      place += place < 0 ? 6 : 0;
      place -= place >= 6 ? 6 : 0;
      return most - range * Most(0, Least(Least(place, 4 - place), 1));
    };
    r = level(5);
    g = level(3);
    b = level(1);
  });
}

}  // namespace

Region RandomCrop(Extent whole, RandomStream& random) {
  const auto between = [&](double least, double most) {
    return least + (most - least) * random.Between(0, 1);
  };
  for (int64_t attempt = 0; attempt < kCropAttempts; ++attempt) {
    const double area =
        static_cast<double>(whole.width * whole.height) * between(kCropAreas[0], kCropAreas[1]);
    const double aspect = std::exp(between(std::log(kCropAspects[0]), std::log(kCropAspects[1])));
    const Extent crop{std::lround(std::sqrt(area * aspect)), std::lround(std::sqrt(area / aspect))};
    if (crop.width > 0 && crop.height > 0 && crop.width <= whole.width && crop.height <= whole.height)
      return {random.Below(whole.width - crop.width + 1), random.Below(whole.height - crop.height + 1), crop};
  }
  const auto longest = [](int64_t other) {
    return std::lround(static_cast<double>(other) * kCropAspects[1]);
  };
  const Extent crop{std::min(whole.width, longest(whole.height)),
                    std::min(whole.height, longest(whole.width))};
  return {(whole.width - crop.width) / 2, (whole.height - crop.height) / 2, crop};
}

Region CropAroundObjects(Extent whole, std::vector<Object>& objects, RandomStream& random) {
  constexpr std::array kLeastOverlaps = {-1.0F, 0.1F, 0.3F, 0.5F, 0.7F, 0.9F};
  const auto width = static_cast<float>(whole.width);
  const auto height = static_cast<float>(whole.height);
  for (size_t choice = 0; (choice = random.Below(kLeastOverlaps.size() + 1)) < kLeastOverlaps.size();) {
    const float across = random.Between(0.3F, 1);
    const float down = random.Between(0.3F, 1);
    if (across > 2 * down || down > 2 * across) continue;
    const Extent extent{std::max(1L, std::lround(across * width)), std::max(1L, std::lround(down * height))};
    const Region region{random.Below(whole.width - extent.width + 1),
                        random.Below(whole.height - extent.height + 1), extent};
    const Box crop{static_cast<float>(region.left) / width, static_cast<float>(region.top) / height,
                   static_cast<float>(region.left + extent.width) / width,
                   static_cast<float>(region.top + extent.height) / height};
    const auto overlaps = [&](const Object& object) {
      return Overlap(object.box, crop) > kLeastOverlaps[choice];
    };
    const auto outside = [&](const Object& object) { return !HoldsCentre(crop, object.box); };
    if (!std::ranges::all_of(objects, overlaps) || std::ranges::all_of(objects, outside)) continue;
    std::erase_if(objects, outside);
    for (Object& object : objects) object.box = Within(crop, object.box);
    return region;
  }
  return {0, 0, whole};
}

void JitterColours(std::span<uint8_t> pixels, RandomStream& random) {
  const size_t count = pixels.size() / 3;
  Planes planes{std::vector<float>(count), std::vector<float>(count), std::vector<float>(count)};
  const uint8_t* from = pixels.data();
  planes.Apply([&](float& r, float& g, float& b) {
    r = *from++;
    g = *from++;
    b = *from++;
  });
  std::array order = {0, 1, 2, 3};
  for (int i = 3; i > 0; --i) std::swap(order[i], order[random.Below(i + 1)]);
  for (const int change : order) {
    if (change == 0)
      Interval(planes, random.Between(0.875F, 1.125F), [](float, float, float) { return 0.0F; });
    if (change == 1)
      Interval(planes, random.Between(0.5F, 1.5F), [](float r, float g, float b) { return Grey(r, g, b); });
    if (change == 2) TurnHue(planes, random.Between(-0.05F, 0.05F));
    if (change != 3) continue;
    int64_t sum = 0;
    planes.Apply([&](float r, float g, float b) { sum += static_cast<int32_t>(Grey(r, g, b) * 256); });
    const float mean = static_cast<float>(sum) / 256 / static_cast<float>(count);
    Interval(planes, random.Between(0.5F, 1.5F), [=](float, float, float) { return mean; });
  }
  uint8_t* to = pixels.data();
  const auto rounded = [](float level) {
    return static_cast<uint8_t>(static_cast<int32_t>(2 * level + 1) / 2);
  };
  planes.Apply([&](float r, float g, float b) {
    *to++ = rounded(r);
    *to++ = rounded(g);
    *to++ = rounded(b);
  });
}

}  // namespace mlcomply::runners
