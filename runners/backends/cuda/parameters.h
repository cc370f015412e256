#pragma once

#include <array>
#include <span>
#include <vector>

#include "runners/backends/cuda/context.h"
#include "runners/backends/cuda/step_kernels.h"
#include "runners/executor/backend.h"

namespace mlcomply::runners::cuda {

// A graph's parameters on the device, in one array for each role, so that an update is two launches.
// Filters are stored as output, row, column, input, padded like the activations. With a 16-bit T, the
// network reads a copy of the weights and writes gradients in that type; the masters are floats.
template <class T>
class Parameters {
 public:
  // A bfloat16 has the range of a float.
  static constexpr bool kCanOverflow = std::is_same_v<T, __half>;

  Parameters(Context& context, const models::Graph& graph);

  // These serve the role kWeight.
  T* weights(models::ParameterId id) const { return copy_ + places_[id].offset; }
  T* weights_gradient(models::ParameterId id) const { return weights_gradient_ + places_[id].offset; }
  // These serve the other roles.
  float* vector(models::ParameterId id) const {
    return masters_[static_cast<size_t>(places_[id].role)] + places_[id].offset;
  }
  float* vector_gradient(models::ParameterId id) const { return offsets_gradient_ + places_[id].offset; }

  // Returns the gradients of the weights among the parameters from `first` up to `end`.
  std::span<T> WeightsGradients(models::ParameterId first, models::ParameterId end) const;
  std::span<float> offsets_gradients() const {
    return {offsets_gradient_, SizeOf(models::ParameterRole::kOffset)};
  }
  std::span<float> statistics() const { return {masters_.back(), SizeOf(models::ParameterRole::kStatistic)}; }
  int64_t largest_size() const;

  // It waits for the stream.
  void Set(models::ParameterId id, Part part, std::span<const float> values);
  // A gradient is written to `scratch`, without the loss scale of `state`.
  TensorView View(models::ParameterId id, Part part, const StepState* state, float* scratch) const;

  // Skips the update where a half gradient has overflowed.
  void QueueUpdate(StepState* state, const StepSettings& settings) const;

 private:
  struct Place {
    models::ParameterRole role;
    int64_t offset, outputs, inputs, window, padded_inputs, padded_size;

    // Returns where element `i` of the parameter's own order is stored.
    int64_t IndexOf(int64_t i) const {
      return (i / window / inputs * window + i % window) * padded_inputs + i / window % inputs;
    }
    int64_t size() const { return outputs * inputs * window; }
  };

  size_t SizeOf(models::ParameterRole role) const { return sizes_[static_cast<size_t>(role)]; }
  float* Stored(models::ParameterId id, Part part) const;
  void PrepareLars();

  Context& context_;
  const models::Graph& graph_;
  std::vector<Place> places_;
  // The index of these is the role.
  std::array<int64_t, 3> sizes_{};
  std::array<float*, 3> masters_{};
  std::array<float*, 2> velocities_{};
  T* copy_ = nullptr;
  T* weights_gradient_ = nullptr;
  float* offsets_gradient_ = nullptr;
  int64_t weight_tensors_ = 0;
  LarsArrays lars_{};
};

}  // namespace mlcomply::runners::cuda
