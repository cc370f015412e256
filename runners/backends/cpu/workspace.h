// What the layers of one network share. This folder is the one door to oneDNN.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "models/graph.h"
#include "runners/backends/cpu/host.h"
#include "runners/backends/cpu/onednn.h"
#include "runners/executor/network/buffer_pool.h"
#include "runners/executor/network/layer.h"

namespace mlcomply::runners::cpu {

using Layout = dnnl::memory::desc;
using Format = dnnl::memory::format_tag;

inline Layout MakeLayout(const dnnl::memory::dims& dims, Format format) {
  return {dims, dnnl::memory::data_type::f32, format};
}

inline int64_t FloatsIn(const Layout& layout) {
  return static_cast<int64_t>(layout.get_size() / sizeof(float));
}

// A node's output for a batch.
struct Activation {
  Layout layout;
  float* values = nullptr;
  bool needs_gradient = true;
  // Each user has one borrowed buffer, and their sum is the gradient.
  std::vector<float*> gradients;
};

// A parameter in the layout that its layer computes in. Padding is zero and stays zero.
struct Weights {
  Layout plain;
  Layout layout;
  float* values = nullptr;
  float* gradient = nullptr;
  float* velocity = nullptr;

  float* Of(Part part) const {
    return part == Part::kValues ? values : part == Part::kGradient ? gradient : velocity;
  }
};

// A oneDNN primitive with its arguments.
struct Call {
  dnnl::primitive primitive;
  std::unordered_map<int, dnnl::memory> arguments;
};

class Workspace {
 public:
  using Device = Host;
  using Element = float;
  using Activation = cpu::Activation;

  static constexpr bool kFusesReluIntoConvolution = false;
  static constexpr bool kScalesLoss = false;

  // Activations are stored as batch, channel block, height, width, channel within the block.
  Workspace(Host& host, const models::Graph& graph, int64_t batch_size, int64_t channel_block,
            bool use_direct_convolution);

  int64_t channel_block() const { return channel_block_; }
  bool use_direct_convolution() const { return use_direct_convolution_; }
  int64_t threads() const { return threads_; }
  const dnnl::engine& engine() const { return engine_; }
  Arena& arena() { return arena_; }
  BufferPool<float>& pool() { return pool_; }
  Weights& weights(models::ParameterId id) { return weights_.at(id); }

  Activation MakeActivation(ImageShape shape);
  // The images, as batch, channel, height, width: oneDNN's first-layer kernels want that.
  Activation MakeInput(ImageShape shape);
  Weights& MakeWeights(models::ParameterId id, const Layout& plain, const Layout& layout);
  Weights& MakeVector(models::ParameterId id, int64_t size);

  // Any layer may use this memory during one of its own passes. It moves until all layers are made.
  void ReserveScratch(size_t bytes);
  float* scratch() const { return scratch_; }

  // A new buffer among the input's gradients, or null if it needs none.
  float* AddGradient(Activation& input);
  static void AddToFirstGradient(const Activation& activation, const float* part);

  void Set(models::ParameterId id, Part part, std::span<const float> values);

  // These convert between an output and floats laid out as row, column, channel, with `stride` from one image
  // to the next.
  void Export(const Activation& output, int64_t channels, float* to, int64_t stride);
  void ImportGradient(const Activation& output, int64_t channels, const float* from, int64_t stride);

  // These serve observers. A view is valid until the next.
  void PrepareInspection(const StepState* state, bool of_activations);
  float* inspection_buffer() { return inspected_.data(); }
  TensorView Inspect(const Activation& like, Inspection<float> what);
  TensorView Inspect(models::ParameterId id, Part part);

  dnnl::memory Wrap(const Layout& layout, const float* values) const;
  Call Reorder(const dnnl::memory& from, const dnnl::memory& to) const;
  void Run(std::span<const Call> calls);

 private:
  dnnl::memory::dims Dims(ImageShape shape) const {
    return {batch_size_, shape.channels, shape.height, shape.width};
  }

  void Copy(const Layout& from, const float* source, const Layout& to, float* target);
  TensorView InPlainOrder(const Layout& layout, const float* values, const Layout& plain, Shape shape);

  const models::Graph& graph_;
  const int64_t batch_size_;
  const int64_t channel_block_;
  const bool use_direct_convolution_;
  const int64_t threads_;
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  Arena& arena_;
  BufferPool<float> pool_{[this](size_t bytes) { return arena_.Allocate(bytes); }};
  std::vector<Weights> weights_;
  int64_t largest_activation_ = 0;
  float* scratch_ = nullptr;
  size_t scratch_bytes_ = 0;
  std::vector<float> inspected_;
  std::vector<float> plain_;
};

}  // namespace mlcomply::runners::cpu
