#include <algorithm>
#include <atomic>

#include "runners/backends/cpu/winograd_layer.h"

namespace mlcomply::runners::cpu::winograd {
namespace {

class WideLayer : public WinogradLayer {
 public:
  WideLayer(Workspace& workspace, Activation& input, Activation& output, const models::Convolution& op)
      : WinogradLayer(workspace, input, output, op),
        group_size_(std::clamp<int64_t>(kTilesPerGroup / tiles_, 1, images_)) {
    ReserveScratch(group_size_, 1);
  }

 private:
  // A group of images has about that many tiles: enough for fast products, and few enough for the cache.
  static constexpr int64_t kTilesPerGroup = 512;
  static constexpr int64_t kChannelsInAStrip = 64;

  void ConvolveImages() override {
    const Scratch in = ScratchAt(0);
    for (int64_t first = 0; first < images_; first += group_size_) {
      const int64_t rows = std::min(group_size_, images_ - first) * tiles_;
      ForEachStrip(input_.values, in.inputs, first,
                   [](const Strip& strip, int64_t /*channel*/) { FromInput(strip); });
      ForEachProduct([&](int64_t i) {
        return Sgemm(i, 'N', in.inputs, 'N', filters_, in.outputs, rows, in.inputs.columns);
      });
      ForEachStrip(output_.values, in.outputs, first,
                   [&](const Strip& strip, int64_t channel) { ToOutput(strip, BiasFrom(channel)); });
    }
  }

  Matrices BackpropagateImages() override {
    const Scratch in = ScratchAt(0);
    for (int64_t first = 0; first < images_; first += group_size_) {
      const int64_t rows = std::min(group_size_, images_ - first) * tiles_;
      ForEachStrip(input_.values, in.inputs, first,
                   [](const Strip& strip, int64_t /*channel*/) { FromInput(strip); });
      ForEachStrip(output_gradient_, in.outputs, first,
                   [](const Strip& strip, int64_t /*channel*/) { FromOutputGradient(strip); });
      ForEachProduct([&](int64_t i) {
        return Sgemm(i, 'T', in.inputs, 'N', in.outputs, in.filters_gradient, in.inputs.columns, rows,
                     first > 0) &&
               Sgemm(i, 'N', in.outputs, 'T', filters_, in.inputs, rows, in.outputs.columns);
      });
      ForEachStrip(input_gradient_, in.inputs, first,
                   [](const Strip& strip, int64_t /*channel*/) { ToInputGradient(strip); });
    }
    return in.filters_gradient;
  }

  // Visits the strips of the group that begins with image `first`.
  template <class Visit>
  void ForEachStrip(float* planes, const Matrices& of, int64_t first, const Visit& visit) const {
    const int64_t images = std::min(group_size_, images_ - first);
    int64_t count = kChannelsInAStrip;
    while (count > block_ && images * of.columns < 2 * workspace_.threads() * count) count /= 2;
#pragma omp parallel for collapse(2)
    for (int64_t image = 0; image < images; ++image) {
      for (int64_t channel = 0; channel < of.columns; channel += count)
        visit(StripOf(planes, first + image, of, image, channel, std::min(count, of.columns - channel)),
              channel);
    }
  }

  // With more threads than products, oneDNN divides each of them.
  template <class Product>
  void ForEachProduct(const Product& product) const {
    std::atomic<bool> failed = false;
#pragma omp parallel for if (workspace_.threads() <= kProducts)
    for (int64_t i = 0; i < kProducts; ++i) {
      if (!product(i)) failed = true;
    }
    if (failed) throw Error("oneDNN failed to multiply matrices; free some memory");
  }

  static bool Sgemm(int64_t i, char a_form, const Matrices& a, char b_form, const Matrices& b,
                    const Matrices& result, int64_t rows, int64_t inner, bool adds = false) {
    return dnnl::sgemm(a_form, b_form, rows, result.columns, inner, 1, a[i], a.columns, b[i], b.columns,
                       adds ? 1 : 0, result[i], result.columns) == dnnl::status::success;
  }

  const int64_t group_size_;
};

}  // namespace

std::unique_ptr<Layer> MakeWideLayer(Workspace& workspace, Activation& input, Activation& output,
                                     const models::Convolution& op) {
  return std::make_unique<WideLayer>(workspace, input, output, op);
}

}  // namespace mlcomply::runners::cpu::winograd
