// The random changes to training images, with the figures of MLPerf's reference implementations.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "runners/data/rgb_image.h"
#include "runners/executor/arithmetic/examples.h"

namespace mlcomply::runners {

inline constexpr std::array kCropAreas = {0.08, 1.0};
inline constexpr std::array kCropAspects = {0.75, 4.0 / 3};
inline constexpr int64_t kCropAttempts = 10;

// Returns a region of a random share of the area and a random aspect (Szegedy et al., 2015), or else the
// middle.
Region RandomCrop(Extent whole, RandomStream& random);

// SSD's: the whole image, or a region that overlaps every object by a random minimum and holds a centre. The
// objects whose centres it holds are kept, cut to it and measured by it.
Region CropAroundObjects(Extent whole, std::vector<Object>& objects, RandomStream& random);

// Changes brightness, contrast, saturation and hue of pixels of red, green and blue, in a random order.
void JitterColours(std::span<uint8_t> pixels, RandomStream& random);

}  // namespace mlcomply::runners
