#include "probes/tensor/elements.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>

#include "base/status.h"

namespace mlcomply {
namespace {

struct SmallFloat {
  enum Specials : uint8_t { kIeee, kAllOnesIsNan, kMinusZeroIsNan, kNone };

  const char* name;
  int exponent_bits;
  int mantissa_bits;
  int bias;
  Specials specials;
  bool has_sign = true;

  int bits() const { return exponent_bits + mantissa_bits + (has_sign ? 1 : 0); }

  float Decode(uint32_t pattern) const {
    const uint32_t magnitudes = 1U << (exponent_bits + mantissa_bits);
    const uint32_t magnitude = pattern % magnitudes;
    const uint32_t fraction = magnitude % (1U << mantissa_bits);
    const int exponent = static_cast<int>(magnitude >> mantissa_bits);
    const float sign = has_sign && (pattern & magnitudes) != 0 ? -1 : 1;
    if (specials == kIeee && exponent == (1 << exponent_bits) - 1)
      return fraction == 0 ? sign * INFINITY : NAN;
    if (specials == kAllOnesIsNan && magnitude == magnitudes - 1) return NAN;
    if (specials == kMinusZeroIsNan && magnitude == 0 && sign < 0) return NAN;
    const bool subnormal = exponent == 0 && has_sign;
    return sign * std::ldexp(static_cast<float>(subnormal ? 2 * fraction : fraction + (1U << mantissa_bits)),
                             exponent - bias - mantissa_bits);
  }
};

constexpr SmallFloat kHalf{"float16", 5, 10, 15, SmallFloat::kIeee};
constexpr uint8_t kFirstSmallReal = 7;
constexpr std::array<SmallFloat, 11> kSmallReals = {{
    {"float8_e3m4", 3, 4, 3, SmallFloat::kIeee},
    {"float8_e4m3", 4, 3, 7, SmallFloat::kIeee},
    {"float8_e4m3b11fnuz", 4, 3, 11, SmallFloat::kMinusZeroIsNan},
    {"float8_e4m3fn", 4, 3, 7, SmallFloat::kAllOnesIsNan},
    {"float8_e4m3fnuz", 4, 3, 8, SmallFloat::kMinusZeroIsNan},
    {"float8_e5m2", 5, 2, 15, SmallFloat::kIeee},
    {"float8_e5m2fnuz", 5, 2, 16, SmallFloat::kMinusZeroIsNan},
    {"float8_e8m0fnu", 8, 0, 127, SmallFloat::kAllOnesIsNan, false},
    {"float6_e2m3fn", 2, 3, 1, SmallFloat::kNone},
    {"float6_e3m2fn", 3, 2, 3, SmallFloat::kNone},
    {"float4_e2m1fn", 2, 1, 1, SmallFloat::kNone},
}};

const SmallFloat* SmallRealOf(ElementType type) {
  const size_t index = type.family - kFirstSmallReal;
  return index < kSmallReals.size() ? &kSmallReals[index] : nullptr;
}

// It serves types of up to 16 bits.
uint32_t ReadBits(const std::byte* data, int64_t index, int bits) {
  const int64_t first = index * bits;
  uint32_t window = 0;
  std::memcpy(&window, data + (first >> 3), ((first & 7) + bits + 7) / 8);
  return (window >> (first & 7)) % (1U << bits);
}

template <class T, class Convert = std::identity>
void Widen(const std::byte* from, size_t count, double* to, Convert convert = {}) {
  for (size_t i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, from + i * sizeof(T), sizeof(T));
    to[i] = static_cast<double>(convert(value));
  }
}

template <class... T>
bool WidenOneOf(ElementType type, const std::byte* from, size_t count, double* to) {
  return ((type == kElementType<T> && (Widen<T>(from, count, to), true)) || ...);
}

}  // namespace

std::string ElementType::name() const {
  const bool wide = bits == 16 || bits == 32 || bits == 64;
  const bool narrow = bits >= 1 && bits <= 8;
  if (family == kInt && (wide || narrow)) return "int" + std::to_string(bits);
  if (family == kUInt && (wide || narrow)) return "uint" + std::to_string(bits);
  if (family == kFloat && wide) return "float" + std::to_string(bits);
  if (family == kBfloat && bits == 16) return "bfloat16";
  if (family == kBool && narrow) return "bool";
  if (const SmallFloat* real = SmallRealOf(*this); real != nullptr && (bits == real->bits() || bits == 8))
    return real->name;
  throw Error("DLPack has no element type with code " + std::to_string(family) + " and " +
              std::to_string(bits) + " bits");
}

namespace internal {

ElementType StorableType(ElementType type) {
  if (type.family == ElementType::kBfloat || SmallRealOf(type) != nullptr) return kElementType<float>;
  return {type.family, std::max<uint8_t>(type.bits, 8)};
}

void StoreElement(ElementType type, const std::byte* data, int64_t index, std::byte* to) {
  if (StorableType(type) == type) {
    std::memcpy(to, data + index * (type.bits / 8), type.bits / 8);
    return;
  }
  const uint32_t pattern = ReadBits(data, index, type.bits);
  if (const SmallFloat* real = SmallRealOf(type); real != nullptr || type.family == ElementType::kBfloat) {
    const float value = real != nullptr ? real->Decode(pattern) : std::bit_cast<float>(pattern << 16);
    std::memcpy(to, &value, sizeof(value));
    return;
  }
  const bool negative = type.family == ElementType::kInt && pattern >> (type.bits - 1) != 0;
  *to = static_cast<std::byte>(negative ? pattern - (1U << type.bits) : pattern);
}

void ToDoubles(ElementType type, const std::byte* from, size_t count, double* to) {
  if (WidenOneOf<float, double, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t>(
          type, from, count, to)) {
    return;
  }
  if (type.family == ElementType::kBool)
    return Widen<uint8_t>(from, count, to, [](uint8_t byte) { return byte != 0; });
  static const auto& halves = *[] {
    auto* table = new std::array<float, 65536>;
    for (uint32_t pattern = 0; pattern < table->size(); ++pattern) (*table)[pattern] = kHalf.Decode(pattern);
    return table;
  }();
  Widen<uint16_t>(from, count, to, [](uint16_t pattern) { return halves[pattern]; });
}

}  // namespace internal
}  // namespace mlcomply
