#include "runners/backends/cuda/parameters.h"

#include <algorithm>

namespace mlcomply::runners::cuda {
namespace {

using models::ParameterRole;

constexpr auto kWeight = static_cast<size_t>(ParameterRole::kWeight);
constexpr auto kOffset = static_cast<size_t>(ParameterRole::kOffset);

// It counts elements, and gives every filter the 256-byte alignment of an allocation of its own.
constexpr int64_t kAlignment = LarsArrays::kSegment;

bool ReadsImages(const models::Graph& graph, models::ParameterId id) {
  return std::any_of(graph.nodes().begin(), graph.nodes().end(), [&](const models::Node& node) {
    const auto* convolution = std::get_if<models::Convolution>(&node.op);
    return convolution != nullptr && convolution->weights == id && node.inputs[0] == models::Graph::kInput;
  });
}

}  // namespace

template <class T>
Parameters<T>::Parameters(Context& context, const models::Graph& graph) : context_(context), graph_(graph) {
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
  PrepareLars();
}

template <class T>
void Parameters<T>::PrepareLars() {
  std::vector<uint32_t> first_packs = {0};
  std::vector<uint32_t> owners;
  for (const Place& place : places_) {
    if (place.role != ParameterRole::kWeight) continue;
    const int64_t end = RoundUp(place.offset + place.padded_size, kAlignment);
    owners.resize(end / kAlignment, weight_tensors_++);
    first_packs.push_back(end / kPack);
  }
  const auto uploaded = [&](const std::vector<uint32_t>& values) {
    auto* copy = context_.Allocate<uint32_t>(values.size());
    context_.Upload(copy, values.data(), values.size() * sizeof(uint32_t));
    return copy;
  };
  lars_ = {uploaded(first_packs), uploaded(owners),
           context_.Allocate<Pack<float, 2>>(weight_tensors_ * LarsArrays::kSlices),
           context_.Allocate<float>(weight_tensors_)};
}

template <class T>
std::span<T> Parameters<T>::WeightsGradients(models::ParameterId first, models::ParameterId end) const {
  const auto start_of = [&](models::ParameterId id) {
    while (id < places_.size() && places_[id].role != ParameterRole::kWeight) ++id;
    return weights_gradient_ + (id < places_.size() ? places_[id].offset : sizes_[kWeight]);
  };
  return {start_of(first), start_of(end)};
}

template <class T>
int64_t Parameters<T>::largest_size() const {
  return std::ranges::max(places_, {}, &Place::padded_size).padded_size;
}

template <class T>
float* Parameters<T>::Stored(models::ParameterId id, Part part) const {
  return part == Part::kValues ? vector(id)
                               : velocities_[static_cast<size_t>(places_[id].role)] + places_[id].offset;
}

template <class T>
void Parameters<T>::Set(models::ParameterId id, Part part, std::span<const float> values) {
  if (part == Part::kGradient) throw Error("a gradient cannot be set on a GPU");
  const Place& place = places_.at(id);
  std::vector<float> stored(place.padded_size);
  for (int64_t i = 0; i < place.size(); ++i) stored[place.IndexOf(i)] = values[i];
  context_.Upload(Stored(id, part), stored.data(), stored.size() * sizeof(float));
  if constexpr (!std::is_same_v<T, float>) {
    if (place.role == ParameterRole::kWeight)
      context_.Launch(place.padded_size / kPack, Convert<float, T>{vector(id), weights(id)});
  }
}

template <class T>
TensorView Parameters<T>::View(models::ParameterId id, Part part, const StepState* state,
                               float* scratch) const {
  const Place& place = places_.at(id);
  const int64_t packs = place.padded_size / kPack;
  if (part == Part::kGradient && place.role == ParameterRole::kWeight) {
    context_.Launch(packs, InspectValues<T>{weights_gradient(id), nullptr, nullptr, state, scratch});
  } else if (part == Part::kGradient) {
    context_.Launch(packs, InspectValues<float>{vector_gradient(id), nullptr, nullptr, state, scratch});
  }
  const Shape& dims = graph_.parameters()[id].dims;
  Shape strides = {place.window * place.padded_inputs, 1, dims.back() * place.padded_inputs,
                   place.padded_inputs};
  strides.resize(dims.size());
  return context_.Viewed(
      TensorOf<float>(part == Part::kGradient ? scratch : Stored(id, part), dims, strides));
}

template <class T>
void Parameters<T>::QueueUpdate(StepState* state, const StepSettings& settings) const {
  if constexpr (kCanOverflow) {
    context_.Launch(sizes_[kWeight] / kPack, FindOverflow<T>{weights_gradient_, state});
    context_.Launch(sizes_[kOffset] / kPack, FindOverflow<float>{offsets_gradient_, state});
  }
  const Optimizer optimizer = settings.OptimizerFor(ParameterRole::kWeight);
  if (settings.lars) {
    context_.Launch(weight_tensors_ * LarsArrays::kSlices,
                    SumLarsSquares<T>{lars_, state, masters_[kWeight], weights_gradient_});
    context_.Launch(weight_tensors_, ComputeTrustRatio{lars_, optimizer});
  }
  context_.Launch(
      sizes_[kWeight] / kPack,
      UpdateWeights<T>{state, optimizer, settings.lars ? lars_ : LarsArrays{}, weights_gradient_,
                       velocities_[kWeight], masters_[kWeight], std::is_same_v<T, float> ? nullptr : copy_});
  context_.Launch(sizes_[kOffset] / kPack, UpdateWeights<float>{state,
                                                                settings.OptimizerFor(ParameterRole::kOffset),
                                                                {},
                                                                offsets_gradient_,
                                                                velocities_[kOffset],
                                                                masters_[kOffset],
                                                                nullptr});
}

template class Parameters<float>;
template class Parameters<__half>;
template class Parameters<__nv_bfloat16>;

}  // namespace mlcomply::runners::cuda
