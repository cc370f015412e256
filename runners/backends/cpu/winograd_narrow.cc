#include <algorithm>

#include "runners/backends/cpu/small_product.h"
#include "runners/backends/cpu/winograd_layer.h"

namespace mlcomply::runners::cpu::winograd {
namespace {

class NarrowLayer : public WinogradLayer {
 public:
  NarrowLayer(Workspace& workspace, Activation& input, Activation& output, const models::Convolution& op)
      : WinogradLayer(workspace, input, output, op),
        shares_(std::min(workspace.threads(), images_)),
        group_size_(std::max<int64_t>(kTilesPerGroup / tiles_, 1)),
        transposed_filters_{filters_.columns, filters_.rows} {
    transposed_filters_.values = workspace.arena().Allocate(transposed_filters_.size() * sizeof(float));
    ReserveScratch(group_size_, shares_);
  }

 private:
  static constexpr int64_t kTilesPerGroup = 32;

  void ConvolveImages() override {
    ForEachGroup([&](const Scratch& in, int64_t first, int64_t images, bool /*later*/) {
      const int64_t inner = filters_.rows;
      for (int64_t i = 0; i < images; ++i) FromInput(Whole(input_.values, first + i, in.inputs, i));
      for (int64_t i = 0; i < kProducts; ++i) {
        Prefetch(output_.values, first, filters_.columns, i);
        Prefetch(input_.values, first + images, inner, i);
        Multiply({images * tiles_, inner, filters_.columns, in.inputs[i], inner, 1, filters_[i],
                  in.outputs[i], false});
      }
      for (int64_t i = 0; i < images; ++i)
        ToOutput(Whole(output_.values, first + i, in.outputs, i), BiasFrom(0));
    });
  }

  Matrices BackpropagateImages() override {
    TransposeFilters();
    ForEachGroup([&](const Scratch& in, int64_t first, int64_t images, bool later) {
      const int64_t rows = images * tiles_;
      const int64_t inputs = filters_.rows;
      const int64_t outputs = filters_.columns;
      for (int64_t i = 0; i < images; ++i) {
        FromInput(Whole(input_.values, first + i, in.inputs, i));
        FromOutputGradient(Whole(output_gradient_, first + i, in.outputs, i));
      }
      for (int64_t i = 0; i < kProducts; ++i) {
        Prefetch(input_gradient_, first, inputs, i);
        Prefetch(input_.values, first + images, inputs, i);
        Multiply(
            {inputs, rows, outputs, in.inputs[i], 1, inputs, in.outputs[i], in.filters_gradient[i], later});
        Prefetch(output_gradient_, first + images, outputs, i);
        Multiply(
            {rows, outputs, inputs, in.outputs[i], outputs, 1, transposed_filters_[i], in.inputs[i], false});
      }
      for (int64_t i = 0; i < images; ++i) ToInputGradient(Whole(input_gradient_, first + i, in.inputs, i));
    });
    return SumFiltersGradients();
  }

  // Calls visit(scratch, first image, count, whether that scratch has had a group before).
  template <class Visit>
  void ForEachGroup(const Visit& visit) const {
#pragma omp parallel for
    for (int64_t share = 0; share < shares_; ++share) {
      const int64_t begin = images_ * share / shares_;
      const int64_t end = images_ * (share + 1) / shares_;
      for (int64_t first = begin; first < end; first += group_size_)
        visit(ScratchAt(share), first, std::min(group_size_, end - first), first > begin);
    }
  }

  Strip Whole(float* planes, int64_t image, const Matrices& of, int64_t slot) const {
    return StripOf(planes, image, of, slot, 0, of.columns);
  }

  // Prefetches one product's part of the group of images from `first` on. The transforms wait for memory, and
  // the products leave it idle. GCC would drop a call that does nothing but prefetch.
  [[gnu::always_inline]] void Prefetch(const float* planes, int64_t first, int64_t channels,
                                       int64_t product) const {
    constexpr int64_t kFloatsInALine = 16;
    const int64_t image_size = channels * height_ * width_;
    const int64_t lines = std::min(group_size_, images_ - first) * image_size / kFloatsInALine;
    for (int64_t line = lines * product / kProducts; line < lines * (product + 1) / kProducts; ++line)
      __builtin_prefetch(planes + first * image_size + line * kFloatsInALine, 0, 2);
  }

  void TransposeFilters() const {
#pragma omp parallel for
    for (int64_t i = 0; i < kProducts; ++i) {
      for (int64_t row = 0; row < filters_.rows; ++row) {
        for (int64_t column = 0; column < filters_.columns; ++column)
          transposed_filters_[i][column * filters_.rows + row] = filters_[i][row * filters_.columns + column];
      }
    }
  }

  Matrices SumFiltersGradients() const {
    const Matrices total = ScratchAt(0).filters_gradient;
#pragma omp parallel for
    for (int64_t i = 0; i < kProducts; ++i) {
      float* sums = total[i];
      for (int64_t share = 1; share < shares_; ++share) {
        const float* part = ScratchAt(share).filters_gradient[i];
#pragma omp simd
        for (int64_t at = 0; at < total.rows * total.columns; ++at) sums[at] += part[at];
      }
    }
    return total;
  }

  const int64_t shares_;      // The batch has one share for each thread.
  const int64_t group_size_;  // This many images go through the products together.
  Matrices transposed_filters_;
};

}  // namespace

std::unique_ptr<Layer> MakeNarrowLayer(Workspace& workspace, Activation& input, Activation& output,
                                       const models::Convolution& op) {
  return std::make_unique<NarrowLayer>(workspace, input, output, op);
}

}  // namespace mlcomply::runners::cpu::winograd
