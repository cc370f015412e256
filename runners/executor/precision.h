#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mlcomply::runners {

// The type of a network's activations, gradients and products. Sums, statistics and master weights are floats
// in all of them.
enum class Precision : uint8_t {
  kFp32,  // No operand is rounded for a tensor core.
  kTf32,  // Tensors are floats, which a tensor core may round to 10 bits of mantissa.
  kBf16,
  kFp16,  // It has a dynamic loss scale.
};

inline constexpr std::array kPrecisions = {Precision::kFp32, Precision::kTf32, Precision::kBf16,
                                           Precision::kFp16};

// Returns the name as --precision spells it.
constexpr std::string_view NameOf(Precision precision) {
  constexpr std::array kNames = {"fp32", "tf32", "bf16", "fp16"};
  return kNames[static_cast<size_t>(precision)];
}

// Throws an Error that lists the names.
Precision ParsePrecision(std::string_view name);

}  // namespace mlcomply::runners
