#include "runners/bench/convolution_reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/status.h"
#include "runners/bench/convolution_config.h"
#include "runners/executor/arithmetic/random.h"

namespace mlcomply::runners {
namespace {

using Sizes = ConvolutionShape::Sizes;

// Calls visit(index) for every index within the dims, the last axis fastest.
template <class Visit>
void ForEachIndex(const Sizes& dims, const Visit& visit) {
  Sizes index(dims.size());
  for (size_t axis = dims.size(); axis > 0;) {
    visit(index);
    for (axis = dims.size(); axis > 0 && ++index[axis - 1] == dims[axis - 1]; --axis) index[axis - 1] = 0;
  }
}

int64_t OffsetOf(const Sizes& index, const Sizes& strides) {
  return std::inner_product(index.begin(), index.end(), strides.begin(), int64_t{0});
}

int64_t CountOf(const Sizes& dims) {
  return std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies<>());
}

// It holds something for each of the three tensors.
struct PerTensor {
  Sizes x, w, y;
};

// Returns one element of the pass's output, as the sum of all the products that it takes part in.
class Reference {
 public:
  Reference(const ConvolutionConfig& config, const ConvolutionData& data)
      : pass_(config.pass), shape_(config.shape), data_(data), w_strides_(DenseStrides(shape_.w_dims)) {}

  // Forward sums over the filter's inputs and window, backward data over its outputs and window,
  // and backward filter over y's images and positions.
  Sizes summed_dims() const {
    Sizes dims = pass_ == ConvolutionPass::kBackwardFilter ? shape_.y_dims : shape_.w_dims;
    dims[pass_ == ConvolutionPass::kForward ? 0 : 1] = 1;
    return dims;
  }

  double At(const Sizes& wanted) const {
    double sum = 0;
    PerTensor at{wanted, wanted, wanted};
    ForEachIndex(summed_dims(), [&](const Sizes& summed) {
      if (!Locate(wanted, summed, at)) return;
      const double x =
          pass_ == ConvolutionPass::kBackwardData ? 1 : data_.x[OffsetOf(at.x, shape_.x_strides)];
      const double w = pass_ == ConvolutionPass::kBackwardFilter ? 1 : data_.w[OffsetOf(at.w, w_strides_)];
      const double y = pass_ == ConvolutionPass::kForward ? 1 : data_.y[OffsetOf(at.y, shape_.y_strides)];
      sum += x * w * y;
    });
    return sum;
  }

 private:
  // Returns false if the product would lie in the padding or between two strides.
  bool Locate(const Sizes& wanted, const Sizes& summed, PerTensor& at) const {
    if (pass_ == ConvolutionPass::kBackwardFilter) {
      at.y = summed;
      at.y[1] = wanted[0];
      at.x[0] = summed[0];
    } else {
      const bool forward = pass_ == ConvolutionPass::kForward;
      at.w = summed;
      at.w[forward ? 0 : 1] = wanted[1];
      (forward ? at.x : at.y)[1] = summed[forward ? 1 : 0];
    }
    for (size_t axis = 2; axis < wanted.size(); ++axis) {
      const int64_t observer = shape_.flips_filter ? shape_.w_dims[axis] - 1 - at.w[axis] : at.w[axis];
      const int64_t shift = observer * shape_.dilation[axis - 2] - shape_.padding[axis - 2];
      const int64_t stride = shape_.window_strides[axis - 2];
      const int64_t y =
          pass_ == ConvolutionPass::kBackwardData ? (wanted[axis] - shift) / stride : at.y[axis];
      const int64_t x = y * stride + shift;
      if (x < 0 || x >= shape_.x_dims[axis] || y < 0 || y >= shape_.y_dims[axis]) return false;
      if (pass_ == ConvolutionPass::kBackwardData && x != wanted[axis]) return false;
      at.x[axis] = static_cast<int>(x);
      at.y[axis] = static_cast<int>(y);
    }
    return true;
  }

  const ConvolutionPass pass_;
  const ConvolutionShape& shape_;
  const ConvolutionData& data_;
  const Sizes w_strides_;
};

}  // namespace

ConvolutionData MakeConvolutionData(const ConvolutionConfig& config, uint64_t seed) {
  const auto draw = [&](uint64_t tensor, int64_t size) {
    std::vector<float> values(size);
    for (int64_t i = 0; i < size; ++i)
      values[i] = static_cast<float>(Draw(Draw(seed, tensor), i) % 129) / 64 - 1;
    return values;
  };
  const ConvolutionShape& shape = config.shape;
  ConvolutionData data{draw(0, StorageSize(shape.x_dims, shape.x_strides)), draw(1, CountOf(shape.w_dims)),
                       draw(2, StorageSize(shape.y_dims, shape.y_strides))};
  std::ranges::fill(OutputOf(config.pass, data), NAN);
  return data;
}

void VerifyConvolution(const ConvolutionConfig& config, const ConvolutionData& data,
                       const std::vector<float>& result) {
  const ConvolutionShape& shape = config.shape;
  const PerTensor all_dims{shape.x_dims, shape.w_dims, shape.y_dims};
  const PerTensor all_strides{shape.x_strides, DenseStrides(shape.w_dims), shape.y_strides};
  const Sizes& dims = OutputOf(config.pass, all_dims);
  const Sizes& strides = OutputOf(config.pass, all_strides);
  const Reference reference(config, data);
  const auto check = [&](const Sizes& index, double tolerance) {
    const double expected = reference.At(index);
    const float found = result[OffsetOf(index, strides)];
    if (std::abs(found - expected) <= tolerance) return;
    throw Error(fmt::format("the result is wrong: element [{}] is {}, and the reference has {:.6g}",
                            fmt::join(index, ", "), found, expected));
  };
  ForEachIndex(dims, [&](const Sizes& index) {
    if (!std::isfinite(result[OffsetOf(index, strides)])) check(index, 0);
  });

  // A share of the sum's typical size, which is a third of the root of its number of terms.
  const int64_t terms = CountOf(reference.summed_dims());
  const double share = config.half_sums ? 0.1 : (config.half_data ? 0.01 : 0.003);
  const double tolerance = share * std::sqrt(terms) / 3;
  const int64_t count = CountOf(dims);
  const int64_t samples = std::min(count, std::clamp<int64_t>(20'000'000 / terms, 8, 4096));
  const Sizes dense = DenseStrides(dims);
  for (int64_t sample = -2; sample < samples; ++sample) {
    const int64_t flat =
        sample < 0 ? (sample + 2) * (count - 1) : static_cast<int64_t>(Permute(1, sample, count));
    Sizes index(dims.size());
    for (size_t axis = 0; axis < dims.size(); ++axis)
      index[axis] = static_cast<int>(flat / dense[axis] % dims[axis]);
    check(index, tolerance);
  }
}

}  // namespace mlcomply::runners
