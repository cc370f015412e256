#include "probes/diff/compare.h"

#include <array>
#include <cmath>
#include <cstring>

#include "probes/tensor/elements.h"

namespace mlcomply {
namespace {

constexpr int64_t kPiece = 32768;  // This many elements of both sides fit the cache.
constexpr int64_t kBlock = 512;

bool IsWideInteger(ElementType type) { return type.bits == 64 && type.family != ElementType::kFloat; }

// A block of one side.
class Side {
 public:
  Side(const TensorReader& own, const TensorReader& other)
      : type_(own.type()), as_floats_(own.decimal() && other.type() == kElementType<float>) {}

  void Load(const std::byte* piece, int64_t first, int64_t count) {
    bytes_ = piece + first * (type_.bits / 8);
    internal::ToDoubles(type_, bytes_, count, values.data());
    std::fill(values.begin() + count, values.end(), 0);
    if (!as_floats_) return;
    for (double& value : values) value = static_cast<float>(value);
  }

  // A double cannot tell all 64-bit integers apart.
  long double Exact(int64_t i) const {
    if (!IsWideInteger(type_)) return values[i];
    uint64_t bits = 0;
    std::memcpy(&bits, bytes_ + 8 * i, 8);
    return type_.family == ElementType::kInt ? static_cast<long double>(static_cast<int64_t>(bits))
                                             : static_cast<long double>(bits);
  }

  std::array<double, kBlock> values{};

 private:
  const ElementType type_;
  const bool as_floats_;
  const std::byte* bytes_ = nullptr;
};

// This is false for every NaN and infinity too.
bool SurelyAgree(const Side& a, const Side& b, double threshold, double rtol) {
  using Pair = double __attribute__((vector_size(16)));
  auto all = Pair{} == Pair{};
  for (int64_t i = 0; i < kBlock; i += 2) {
    const Pair right{b.values[i], b.values[i + 1]};
    const Pair gap = Pair{a.values[i], a.values[i + 1]} - right;
    const Pair share = rtol * Pair{std::abs(right[0]), std::abs(right[1])};
    all &= (gap - share <= threshold) & (-gap - share <= threshold);
  }
  return all[0] != 0 && all[1] != 0;
}

// Returns how far beyond its tolerance a pair is. That is not above 0 if it agrees, and NaN if one side is.
long double Excess(long double a, long double b, const DiffOptions& options) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  if (!std::isfinite(a) || !std::isfinite(b)) return std::abs(a - b);
  return std::abs(a - b) - options.rtol * std::abs(b) - options.threshold;
}

Shape IndexOf(int64_t element, const Shape& shape) {
  Shape index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) index[axis] = element % shape[axis];
  return index;
}

}  // namespace

std::optional<Difference> Compare(TensorReader a, TensorReader b, const DiffOptions& options) {
  Difference found{.kind = Difference::Kind::kShape, .shape_a = a.shape(), .shape_b = b.shape()};
  if (a.shape() != b.shape()) return found;
  found.kind = Difference::Kind::kValues;
  Side left(a, b);
  Side right(b, a);
  long double worst_excess = 0;
  int64_t worst_element = 0;
  const auto inspect = [&](int64_t first, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      const long double excess = Excess(left.Exact(i), right.Exact(i), options);
      if (excess <= 0) continue;
      ++found.differing;
      if (std::isnan(worst_excess) || excess <= worst_excess) continue;
      worst_excess = excess;
      worst_element = first + i;
      found.worst = {{}, left.Exact(i), right.Exact(i)};
    }
  };
  const bool exact = IsWideInteger(a.type()) || IsWideInteger(b.type());
  const int64_t size = internal::CountElements(a.shape());
  for (int64_t start = 0; start < size; start += kPiece) {
    const int64_t length = std::min(kPiece, size - start);
    const std::byte* piece_a = a.Next(length);
    const std::byte* piece_b = b.Next(length);
    if (a.type() == b.type() && std::memcmp(piece_a, piece_b, length * (a.type().bits / 8)) == 0) continue;
    for (int64_t first = 0; first < length; first += kBlock) {
      const int64_t count = std::min(kBlock, length - first);
      left.Load(piece_a, first, count);
      right.Load(piece_b, first, count);
      if (exact || !SurelyAgree(left, right, options.threshold, options.rtol)) inspect(start + first, count);
    }
  }
  if (found.differing == 0) return std::nullopt;
  found.worst.index = IndexOf(worst_element, a.shape());
  return found;
}

}  // namespace mlcomply
