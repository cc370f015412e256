#include "runners/backends/cpu/workspace.h"

namespace mlcomply::runners::cpu {
namespace {

int64_t CountThreads() {
  int64_t threads = 0;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  return threads;
}

Layout ChannelsLast(const Layout& like, int64_t image_stride) {
  const dnnl::memory::dims dims = DimsOf(like);
  return {dims, dnnl::memory::data_type::f32, {image_stride, 1, dims[3] * dims[1], dims[1]}};
}

}  // namespace

Workspace::Workspace(Host& host, const models::Graph& graph, int64_t batch_size, int64_t channel_block,
                     bool use_direct_convolution)
    : graph_(graph),
      batch_size_(batch_size),
      channel_block_(channel_block),
      use_direct_convolution_(use_direct_convolution),
      threads_(CountThreads()),
      arena_(host.arena()),
      weights_(graph.parameters().size()) {}

Activation Workspace::MakeActivation(ImageShape shape) {
  const Layout layout = MakeLayout(Dims(shape), channel_block_ == 16 ? Format::nChw16c : Format::nChw8c);
  largest_activation_ = std::max(largest_activation_, FloatsIn(layout));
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

// What is left behind has never been touched, and so takes no memory.
void Workspace::ReserveScratch(size_t bytes) {
  if (bytes > scratch_bytes_) scratch_ = arena_.Allocate(scratch_bytes_ = bytes);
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

void Workspace::Set(models::ParameterId id, Part part, std::span<const float> values) {
  Copy(weights_[id].plain, values.data(), weights_[id].layout, weights_[id].Of(part));
}

void Workspace::Export(const Activation& output, int64_t /*channels*/, float* to, int64_t stride) {
  Copy(output.layout, output.values, ChannelsLast(output.layout, stride), to);
}

void Workspace::ImportGradient(const Activation& output, int64_t /*channels*/, const float* from,
                               int64_t stride) {
  Copy(ChannelsLast(output.layout, stride), from, output.layout, output.gradients[0]);
}

void Workspace::PrepareInspection(const StepState* /*state*/, bool of_activations) {
  if (of_activations) inspected_.resize(largest_activation_);
}

TensorView Workspace::Inspect(const Activation& like, Inspection<float> what) {
  if (what.more != nullptr || what.mask != nullptr) {
    for (int64_t i = 0, size = FloatsIn(like.layout); i < size; ++i) {
      const float sum = what.values[i] + (what.more != nullptr ? what.more[i] : 0);
      inspected_[i] = what.mask == nullptr || what.mask[i] > 0 ? sum : 0;
    }
    what.values = inspected_.data();
  }
  return InPlainOrder(like.layout, what.values, MakeLayout(DimsOf(like.layout), Format::nchw),
                      DimsOf(like.layout));
}

TensorView Workspace::Inspect(models::ParameterId id, Part part) {
  const Weights& of = weights_.at(id);
  return InPlainOrder(of.layout, of.Of(part), of.plain, graph_.parameters()[id].dims);
}

TensorView Workspace::InPlainOrder(const Layout& layout, const float* values, const Layout& plain,
                                   Shape shape) {
  if (std::ssize(plain_) < FloatsIn(plain)) plain_.resize(FloatsIn(plain));
  Copy(layout, values, plain, plain_.data());
  return TensorOf(plain_.data(), std::move(shape));
}

void Workspace::Copy(const Layout& from, const float* source, const Layout& to, float* target) {
  const Call reorder = Reorder(Wrap(from, source), Wrap(to, target));
  Run({&reorder, 1});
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
