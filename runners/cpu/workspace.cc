#include "runners/cpu/workspace.h"

namespace mlcomply::runners::cpu {
namespace {

int64_t CountThreads() {
  int64_t threads = 0;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  return threads;
}

}  // namespace

Workspace::Workspace(int64_t batch_size, int64_t channel_block, size_t parameter_count)
    : batch_size_(batch_size),
      channel_block_(channel_block),
      threads_(CountThreads()),
      weights_(parameter_count) {}

Activation Workspace::MakeActivation(ImageShape shape) {
  const Layout layout = MakeLayout(Dims(shape), channel_block_ == 16 ? Format::nChw16c : Format::nChw8c);
  return {layout, arena_.Allocate(layout.get_size()), true, {}};
}

Activation Workspace::MakeInput(ImageShape shape) {
  const Layout layout = MakeLayout(Dims(shape), Format::nchw);
  return {layout, arena_.Allocate(layout.get_size()), false, {}};
}

Weights& Workspace::MakeWeights(models::ParameterId id, const Layout& plain, const Layout& layout) {
  const size_t bytes = layout.get_size();
  return weights_.at(id) = {plain, layout, arena_.Allocate(bytes), arena_.Allocate(bytes),
                            arena_.Allocate(bytes)};
}

Weights& Workspace::MakeVector(models::ParameterId id, int64_t size) {
  const Layout layout = MakeLayout({size}, Format::a);
  return MakeWeights(id, layout, layout);
}

float* Workspace::AddGradient(Activation& input) {
  if (!input.needs_gradient) return nullptr;
  return input.gradients.emplace_back(pool_.Borrow(input.layout.get_size()));
}

void Workspace::AddToFirstGradient(const Activation& activation, const float* part) {
  float* total = activation.gradients[0];
  const int64_t size = FloatsIn(activation.layout);
#pragma omp parallel for simd
  for (int64_t i = 0; i < size; ++i) total[i] += part[i];
}

// oneDNN has no type for memory that is only read.
dnnl::memory Workspace::Wrap(const Layout& layout, const float* values) const {
  return {layout, engine_, const_cast<float*>(values)};
}

Call Workspace::Reorder(const dnnl::memory& from, const dnnl::memory& to) const {
  return {dnnl::reorder(from, to), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}}};
}

void Workspace::Run(std::span<const Call> calls) {
  for (const Call& call : calls) call.primitive.execute(stream_, call.arguments);
  stream_.wait();
}

}  // namespace mlcomply::runners::cpu
