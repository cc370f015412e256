// Random numbers as pure functions of a seed and an index, so that any thread of any device can
// draw any of them.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/host_device.h"

namespace mlcomply::runners {

// What a run draws numbers for.
enum class Purpose : uint8_t { kWeights, kOrder, kFlips, kSyntheticTrain, kSyntheticEval, kAugmentation };

// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
MLCOMPLY_HOST_DEVICE inline uint64_t Scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

MLCOMPLY_HOST_DEVICE inline uint64_t Draw(uint64_t seed, uint64_t index) {
  return Scramble(seed + (index + 1) * 0x9E3779B97F4A7C15);
}

MLCOMPLY_HOST_DEVICE inline uint64_t SeedFor(uint64_t run_seed, Purpose purpose) {
  return Draw(Scramble(run_seed), static_cast<uint64_t>(purpose));
}

// It makes one draw after the other.
struct RandomStream {
  uint64_t seed;
  uint64_t drawn = 0;

  MLCOMPLY_HOST_DEVICE int64_t Below(int64_t end) { return static_cast<int64_t>(Draw(seed, drawn++) % end); }
  MLCOMPLY_HOST_DEVICE float Between(float least, float most) {
    return least + (most - least) * (static_cast<float>(Draw(seed, drawn++) >> 40) / (1 << 24));
  }
};

// A standard normal draw, repeated until it is within two sigma.
MLCOMPLY_HOST_DEVICE inline float TruncatedNormal(uint64_t seed, uint64_t index) {
  constexpr float kUnit = 1.0F / (1 << 24);
  for (uint64_t bits = Draw(seed, index);; bits = Draw(bits, 0)) {
    const float radius = sqrtf(-2 * logf(static_cast<float>((bits >> 40) + 1) * kUnit));
    const float value = radius * cosf(6.2831853F * static_cast<float>(bits & 0xFFFFFF) * kUnit);
    if (fabsf(value) <= 2) return value;
  }
}

// Element `index` of a random permutation of [0, count): a Feistel network over the next power of
// four, applied again while the result is out of range.
MLCOMPLY_HOST_DEVICE inline uint64_t Permute(uint64_t seed, uint64_t index, uint64_t count) {
  int half = 1;
  while ((uint64_t{1} << (2 * half)) < count) ++half;
  const uint64_t mask = (uint64_t{1} << half) - 1;
  do {
    uint64_t left = index >> half;
    uint64_t right = index & mask;
    for (uint64_t round = 0; round < 6; ++round) {
      const uint64_t mixed = left ^ (Draw(seed, right * 8 + round) & mask);
      left = right;
      right = mixed;
    }
    index = left << half | right;
  } while (index >= count);
  return index;
}

}  // namespace mlcomply::runners
