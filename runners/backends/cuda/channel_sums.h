#pragma once

#include <cmath>

#include "runners/backends/cuda/batch_norm_kernels.h"
#include "runners/backends/cuda/workspace.h"

namespace mlcomply::runners::cuda {

// Two sums for each channel of an activation, formed in a fixed order in the workspace's scratch memory.
template <class T>
class ChannelSums {
 public:
  static constexpr uint32_t kLeastRowsPerThread = 8;

  ChannelSums(Workspace<T>& workspace, const typename Workspace<T>::Activation& activation)
      : context_(workspace.context()),
        partition_(Slice(activation)),
        by_slice_(static_cast<float*>(workspace.scratch().memory)),
        folded_(by_slice_ + 2 * size_t{partition_.slices} * partition_.channels()) {}

  const RowPartition& partition() const { return partition_; }
  float* by_slice() const { return by_slice_; }
  const float* folded() const { return folded_; }

  // Launches a kernel that writes by_slice(), and folds that.
  template <class Kernel>
  void Queue(const Kernel& sum_slices) const {
    context_.Launch(partition_.threads(), sum_slices);
    context_.Launch(int64_t{2} * partition_.folds * partition_.channels(),
                    FoldSums{partition_, by_slice_, folded_});
  }

  // Forms the sums of the values and of their squares.
  void QueueMoments(const T* values) const { Queue(SumMoments<T>{partition_, values, by_slice_}); }

 private:
  static RowPartition Slice(const typename Workspace<T>::Activation& activation) {
    const uint32_t packs = activation.packs_per_pixel();
    if (packs > Workspace<T>::kNormThreads) throw Error("a batch norm has more than a million channels");
    const auto rows = static_cast<uint32_t>(activation.packs() / packs);
    const uint32_t slices =
        std::clamp<uint32_t>(rows / kLeastRowsPerThread, 1, Workspace<T>::kNormThreads / packs);
    return {rows, packs, slices, static_cast<uint32_t>(std::sqrt(slices))};
  }

  Context& context_;
  const RowPartition partition_;
  float* const by_slice_;
  float* const folded_;
};

}  // namespace mlcomply::runners::cuda
