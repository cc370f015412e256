#include "probes/tensor/tensor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/status.h"
#include "probes/tensor/elements.h"
#include "probes/tensor/host_copy.h"

namespace mlcomply {

std::string ShowShape(const Shape& shape) {
  std::string text;
  for (const int64_t extent : shape) text.append(text.empty() ? "" : ", ").append(std::to_string(extent));
  return std::string("[").append(text).append("]");
}

namespace internal {
namespace {

constexpr double kMaxElements = 0x1p48;

// Calls visit(offset) for the start of each run along the last dimension.
template <class Visit>
void ForEachRow(const Shape& shape, const Shape& strides, const Visit& visit) {
  Shape index(shape.size());
  for (int64_t offset = 0;;) {
    visit(offset);
    int64_t axis = std::ssize(shape) - 2;
    for (; axis >= 0 && ++index[axis] == shape[axis]; --axis) {
      offset -= (shape[axis] - 1) * strides[axis];
      index[axis] = 0;
    }
    if (axis < 0) return;
    offset += strides[axis];
  }
}

Tensor Gather(const TensorView& view) {
  Tensor dense{StorableType(view.type), view.shape, {}};
  const size_t width = dense.type.bits / 8;
  dense.bytes.resize(CountElements(view.shape) * width);
  if (dense.bytes.empty()) return dense;
  const auto* from = static_cast<const std::byte*>(view.data);
  std::byte* to = dense.bytes.data();
  const Shape strides = StridesOf(view);
  const int64_t length = view.shape.empty() ? 1 : view.shape.back();
  const int64_t stride = view.shape.empty() ? 1 : strides.back();
  ForEachRow(view.shape, strides, [&](int64_t offset) {
    if (stride == 1 && dense.type == view.type) {
      std::memcpy(to, from + offset * static_cast<int64_t>(width), length * width);
    } else {
      for (int64_t i = 0; i < length; ++i) StoreElement(view.type, from, offset + i * stride, to + i * width);
    }
    to += length * width;
  });
  return dense;
}

}  // namespace

TensorView FromDlpackParts(const void* data, uint64_t byte_offset, int device_type, ElementType type,
                           int lanes, int ndim, const int64_t* shape, const int64_t* strides) {
  enum : uint8_t { kCpu = 1, kCuda = 2, kCudaHost = 3, kCudaManaged = 13, kComplex = 5 };
  const bool on_gpu = device_type == kCuda || device_type == kCudaManaged;
  if (!on_gpu && device_type != kCpu && device_type != kCudaHost) {
    throw Error("DLPack's device type " + std::to_string(device_type) +
                " is neither the host nor CUDA; copy the tensor to the host first");
  }
  if (ndim < 0 || ndim > static_cast<int>(kMaxDimensions) || (ndim > 0 && shape == nullptr) || lanes < 1)
    throw Error("the DLTensor's ndim, shape or lanes are not valid");
  TensorView view{static_cast<const std::byte*>(data) + byte_offset, type, {shape, shape + ndim}};
  view.on_gpu = on_gpu;
  if (strides != nullptr) view.strides.assign(strides, strides + ndim);
  const auto split_elements = [&](int64_t parts) {
    for (int64_t& stride : view.strides) stride *= parts;
    if (strides != nullptr) view.strides.push_back(1);
    view.shape.push_back(parts);
  };
  if (lanes > 1) split_elements(lanes);
  if (type.family == kComplex) {
    view.type = {ElementType::kFloat, static_cast<uint8_t>(type.bits / 2)};
    split_elements(2);
  }
  return view;
}

int64_t CountElements(const Shape& shape) {
  if (shape.size() > kMaxDimensions) throw Error("its shape has more than 64 dimensions");
  double bound = 1;
  int64_t count = 1;
  for (const int64_t extent : shape) {
    bound *= static_cast<double>(std::max<int64_t>(extent, 1));
    if (extent < 0 || bound > kMaxElements) throw Error("no tensor can have the shape " + ShowShape(shape));
    count *= extent;
  }
  return count;
}

Shape StridesOf(const TensorView& view) {
  if (!view.strides.empty()) return view.strides;
  Shape strides(view.shape.size(), 1);
  for (size_t axis = strides.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * view.shape[axis - 1];
  return strides;
}

Extent ExtentOf(const TensorView& view) {
  view.type.name();
  if (!view.strides.empty() && view.strides.size() != view.shape.size())
    throw Error("its strides and its shape differ in length");
  if (view.on_gpu && view.link == nullptr) throw Error("it is on a GPU; name its stream with OnStream");
  if (CountElements(view.shape) == 0) return {0, 0};
  if (view.data == nullptr) throw Error("its data is null");
  const Shape strides = StridesOf(view);
  int64_t least = 0;
  int64_t most = 0;
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    const int64_t steps = view.shape[axis] - 1;
    if (std::abs(static_cast<double>(strides[axis]) * static_cast<double>(steps)) > kMaxElements)
      throw Error("no tensor can have the strides " + ShowShape(strides));
    (strides[axis] < 0 ? least : most) += strides[axis] * steps;
  }
  const int64_t first = (least * view.type.bits) >> 3;
  return {first, static_cast<size_t>(((most + 1) * view.type.bits + 7) / 8 - first)};
}

Tensor Fetch(const TensorView& view) {
  ExtentOf(view);
  if (!view.on_gpu) return Gather(view);
  HostCopy copy(view);
  copy.Fill(view);
  view.link->Wait();
  return Gather(copy.view());
}

void Tensor::ForEachBlock(const std::function<void(std::span<const double>)>& take) const {
  std::array<double, 2048> block;
  for (size_t first = 0; first < size(); first += block.size()) {
    const size_t count = std::min(block.size(), size() - first);
    ToDoubles(type, bytes.data() + first * (type.bits / 8), count, block.data());
    take({block.data(), count});
  }
}

std::vector<float> Tensor::ToFloats() const {
  std::vector<float> all;
  all.reserve(size());
  ForEachBlock([&](std::span<const double> block) { all.insert(all.end(), block.begin(), block.end()); });
  return all;
}

// It uses long doubles, in which neither the sum nor the squares of doubles overflow.
Statistics Measure(const Tensor& tensor) {
  Statistics of{.min = HUGE_VAL, .max = -HUGE_VAL, .mean = NAN, .l2 = NAN, .sd = NAN};
  long double sum = 0;
  tensor.ForEachBlock([&](std::span<const double> block) {
    for (const double value : block) {
      ++(std::isfinite(value) ? of.finite : std::isnan(value) ? of.nans : of.infinities);
      if (!std::isfinite(value)) continue;
      of.min = std::min(of.min, value);
      of.max = std::max(of.max, value);
      sum += value;
    }
  });
  if (of.finite == 0) {
    of.min = of.max = NAN;
    return of;
  }
  const long double mean = sum / of.finite;
  long double squares = 0;
  tensor.ForEachBlock([&](std::span<const double> block) {
    for (const double value : block) squares += std::isfinite(value) ? (value - mean) * (value - mean) : 0;
  });
  of.mean = static_cast<double>(mean);
  of.l2 = static_cast<double>(std::sqrt(squares / of.finite + mean * mean));
  if (of.finite > 1) of.sd = static_cast<double>(std::sqrt(squares / (of.finite - 1)));
  return of;
}

}  // namespace internal
}  // namespace mlcomply
