#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/graph.h"
#include "runners/cuda/context.h"
#include "runners/cuda/step_kernels.h"

namespace mlcomply::runners::cuda {

inline int64_t RoundUp(int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; }

// A graph's parameters on the device, in one array for each role, so that an update is two launches.
// Filters are stored as output, row, column, input, padded like the activations. With T a half, the
// network reads a half copy of the weights and writes half gradients; the masters are floats.
template <class T>
class Parameters {
 public:
  Parameters(Context& context, const models::Graph& graph);

  // For the role kWeight.
  T* weights(models::ParameterId id) const { return copy_ + places_[id].offset; }
  T* weights_gradient(models::ParameterId id) const { return weights_gradient_ + places_[id].offset; }
  // For the other roles.
  float* vector(models::ParameterId id) const {
    return masters_[static_cast<size_t>(places_[id].role)] + places_[id].offset;
  }
  float* vector_gradient(models::ParameterId id) const { return offsets_gradient_ + places_[id].offset; }

  // These wait for the stream. A gradient is returned as it is stored, with the loss scale in it.
  void Set(models::ParameterId id, std::span<const float> values);
  std::vector<float> Get(models::ParameterId id) const;
  std::vector<float> GetGradient(models::ParameterId id) const;

  // Skips the update where a half gradient has overflowed.
  void QueueUpdate(StepState* state, float momentum, float weight_decay) const;

 private:
  struct Place {
    models::ParameterRole role;
    int64_t offset, outputs, inputs, window, padded_inputs, padded_size;

    // Where element `i` of the parameter's own order is stored.
    int64_t IndexOf(int64_t i) const {
      return (i / window / inputs * window + i % window) * padded_inputs + i / window % inputs;
    }
    int64_t size() const { return outputs * inputs * window; }
  };

  template <class Stored>
  std::vector<float> Read(const Place& place, const Stored* array) const;

  Context& context_;
  std::vector<Place> places_;
  // By role.
  std::array<int64_t, 3> sizes_{};
  std::array<float*, 3> masters_{};
  std::array<float*, 2> velocities_{};
  T* copy_ = nullptr;
  T* weights_gradient_ = nullptr;
  float* offsets_gradient_ = nullptr;
};

}  // namespace mlcomply::runners::cuda
