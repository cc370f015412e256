#include "runners/cuda/parameters.h"

namespace mlcomply::runners::cuda {
namespace {

using models::ParameterRole;

constexpr auto kWeight = static_cast<size_t>(ParameterRole::kWeight);
constexpr auto kOffset = static_cast<size_t>(ParameterRole::kOffset);

// In elements. It gives every filter the 256-byte alignment of an allocation of its own.
constexpr int64_t kAlignment = 128;

bool ReadsImages(const models::Graph& graph, models::ParameterId id) {
  return std::any_of(graph.nodes().begin(), graph.nodes().end(), [&](const models::Node& node) {
    const auto* convolution = std::get_if<models::Convolution>(&node.op);
    return convolution != nullptr && convolution->weights == id && node.inputs[0] == models::Graph::kInput;
  });
}

}  // namespace

template <class T>
Parameters<T>::Parameters(Context& context, const models::Graph& graph) : context_(context) {
  for (const models::Parameter& parameter : graph.parameters()) {
    int64_t& size = sizes_[static_cast<size_t>(parameter.role)];
    const bool filter = parameter.dims.size() > 1;
    const int64_t inputs = filter ? parameter.dims[1] : 1;
    const int64_t window = parameter.size() / parameter.dims[0] / inputs;
    const int64_t padded_inputs =
        filter ? RoundUp(inputs, ReadsImages(graph, places_.size()) ? kInputPack : kPack) : 1;
    places_.push_back({parameter.role, size, parameter.dims[0], inputs, window, padded_inputs,
                       RoundUp(parameter.dims[0], kPack) * window * padded_inputs});
    size += RoundUp(places_.back().padded_size, kAlignment);
  }
  for (size_t role = 0; role < masters_.size(); ++role)
    masters_[role] = context.Allocate<float>(sizes_[role]);
  for (size_t role = 0; role < velocities_.size(); ++role)
    velocities_[role] = context.Allocate<float>(sizes_[role]);
  weights_gradient_ = context.Allocate<T>(sizes_[kWeight]);
  offsets_gradient_ = context.Allocate<float>(sizes_[kOffset]);
  if constexpr (std::is_same_v<T, float>) {
    copy_ = masters_[kWeight];
  } else {
    copy_ = context.Allocate<T>(sizes_[kWeight]);
  }
}

template <class T>
void Parameters<T>::Set(models::ParameterId id, std::span<const float> values) {
  const Place& place = places_.at(id);
  if (std::ssize(values) != place.size())
    throw Error("a parameter is given another number of values than it has");
  std::vector<float> stored(place.padded_size);
  for (int64_t i = 0; i < place.size(); ++i) stored[place.IndexOf(i)] = values[i];
  context_.Upload(vector(id), stored.data(), stored.size() * sizeof(float));
  if (!std::is_same_v<T, float> && place.role == ParameterRole::kWeight) {
    context_.Launch(place.padded_size / kPack, Convert<float, T>{vector(id), weights(id)});
  }
}

template <class T>
template <class Stored>
std::vector<float> Parameters<T>::Read(const Place& place, const Stored* array) const {
  std::vector<Stored> stored(place.padded_size);
  context_.Download(stored.data(), array, stored.size() * sizeof(Stored));
  std::vector<float> values(place.size());
  for (int64_t i = 0; i < place.size(); ++i) values[i] = static_cast<float>(stored[place.IndexOf(i)]);
  return values;
}

template <class T>
std::vector<float> Parameters<T>::Get(models::ParameterId id) const {
  const Place& place = places_.at(id);
  return Read(place, vector(id));
}

template <class T>
std::vector<float> Parameters<T>::GetGradient(models::ParameterId id) const {
  const Place& place = places_.at(id);
  if (place.role == ParameterRole::kStatistic) return std::vector<float>(place.size());
  return place.role == ParameterRole::kWeight ? Read(place, weights_gradient(id))
                                              : Read(place, vector_gradient(id));
}

template <class T>
void Parameters<T>::QueueUpdate(StepState* state, float momentum, float weight_decay) const {
  constexpr bool kHalf = !std::is_same_v<T, float>;
  if (kHalf) {
    context_.Launch(sizes_[kWeight] / kPack, FindOverflow<T>{weights_gradient_, state});
    context_.Launch(sizes_[kOffset] / kPack, FindOverflow<float>{offsets_gradient_, state});
  }
  context_.Launch(sizes_[kWeight] / kPack,
                  UpdateWeights<T>{state, momentum, weight_decay, weights_gradient_, velocities_[kWeight],
                                   masters_[kWeight], kHalf ? copy_ : nullptr});
  context_.Launch(sizes_[kOffset] / kPack,
                  UpdateWeights<float>{state, momentum, 0, offsets_gradient_, velocities_[kOffset],
                                       masters_[kOffset], nullptr});
}

template class Parameters<float>;
template class Parameters<__half>;

}  // namespace mlcomply::runners::cuda
