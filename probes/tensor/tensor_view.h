// How summaries and dumps are given a tensor.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace mlcomply {
namespace internal {
class DeviceLink;
}  // namespace internal

using Shape = std::vector<int64_t>;

// Elements of fewer than 8 bits are packed, the first in a byte's lowest bits.
struct ElementType {
  // DLPack's type codes. Those from 7 to 17 are its reals of 8, 6 and 4 bits.
  enum Family : uint8_t { kInt = 0, kUInt = 1, kFloat = 2, kBfloat = 4, kBool = 6 };

  uint8_t family;
  uint8_t bits;

  // Returns a name such as "float32", "bfloat16" and "int4". Throws an Error for a type that does not exist.
  std::string name() const;

  friend bool operator==(ElementType, ElementType) = default;
};

template <class T>
requires std::is_arithmetic_v<T>
inline constexpr ElementType kElementType{std::same_as<T, bool>    ? ElementType::kBool
                                          : std::floating_point<T> ? ElementType::kFloat
                                          : std::is_signed_v<T>    ? ElementType::kInt
                                                                   : ElementType::kUInt,
                                          8 * sizeof(T)};

// It owns nothing. For memory on a GPU, pass it through OnStream of probes/cuda/on_stream.h.
struct TensorView {
  const void* data;
  ElementType type;
  Shape shape;
  Shape strides{};  // They count elements, and may have any sign. Empty means row-major order.
  bool on_gpu = false;
  internal::DeviceLink* link = nullptr;
  void* stream = nullptr;
};

template <class T>
TensorView TensorOf(const T* data, Shape shape, Shape strides = {}) {
  return {data, kElementType<T>, std::move(shape), std::move(strides)};
}

namespace internal {
TensorView FromDlpackParts(const void* data, uint64_t byte_offset, int device_type, ElementType type,
                           int lanes, int ndim, const int64_t* shape, const int64_t* strides);
}  // namespace internal

// Views the DLTensor of any release of dlpack.h. Lanes, and the two parts of complex numbers, become a last
// dimension. Throws an Error for memory that is neither the host's nor CUDA's.
template <class DLTensor>
TensorView FromDlpack(const DLTensor& tensor) {
  return internal::FromDlpackParts(tensor.data, tensor.byte_offset, tensor.device.device_type,
                                   {tensor.dtype.code, tensor.dtype.bits}, tensor.dtype.lanes, tensor.ndim,
                                   tensor.shape, tensor.strides);
}

// Returns a text such as "[2, 3]".
std::string ShowShape(const Shape& shape);

}  // namespace mlcomply
