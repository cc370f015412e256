#include "runners/backends/cuda/autotuner.h"

#include <fmt/format.h>

#include <numeric>

#include "runners/backends/cuda/element_type.h"
#include "runners/backends/cuda/engine_selection.h"
#include "runners/backends/cuda/step_kernels.h"

namespace mlcomply::runners::cuda {
namespace {

constexpr const char* kUnfused = "unfused";

// The problem's tensors must have no gaps.
class RandomOperands {
 public:
  RandomOperands(Context& context, const ConvolutionProblem& problem) : context_(context) {
    const ConvolutionShape& shape = problem.shape;
    VisitElementType(problem.precision, [&]<class T>(T) {
      operands_ = {Draw<T>(shape.x_dims), Draw<T>(shape.w_dims), Draw<T>(shape.y_dims),
                   Draw<T>({shape.y_dims[1]}), Draw<float>({2, shape.y_dims[1]})};
    });
  }
  RandomOperands(const RandomOperands&) = delete;
  RandomOperands& operator=(const RandomOperands&) = delete;
  ~RandomOperands() { cudaStreamSynchronize(context_.stream()); }

  const ConvolutionOperands& get() const { return operands_; }

 private:
  template <class T>
  T* Draw(const ConvolutionShape::Sizes& dims) {
    const int64_t count = std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies<>());
    auto* values = static_cast<T*>(memory_.emplace_back(AllocateOnDevice(count * sizeof(T))).get());
    context_.Launch(count, FillRandom<T>{memory_.size(), values});
    return values;
  }

  Context& context_;
  std::vector<OwnedMemory> memory_;
  ConvolutionOperands operands_{};
};

}  // namespace

Autotuner::Autotuner(Context& context, const CudaOptions& options, Scratch scratch)
    : context_(context),
      options_(options),
      scratch_(scratch),
      cache_(options.engine_cache, fmt::format("{} cudnn{}", GpuName(), cudnnGetVersion())) {}

const ConvolutionPlan& Autotuner::Choose(const ConvolutionProblem& problem) {
  std::optional<ConvolutionPlan>& plan = plans_[problem];
  if (plan) return *plan;
  plan = Restore(problem, cache_.Find(ToString(problem)));
  if (!plan) {
    plan = Time(problem, RandomOperands(context_, problem).get());
    if (!plan) {
      throw Error(
          fmt::format("cuDNN cannot compute {} in a workspace of {} MiB: {}; choose a smaller "
                      "--batch_size or another --precision",
                      ToString(problem), scratch_.bytes >> 20, refusal_));
    }
    Record(problem, {.engine = plan->engine.name, .seconds = plan->seconds});
  }
  if (options_.on_no_tensor_cores && LacksTensorCores(*plan->graph, problem.precision))
    options_.on_no_tensor_cores(ToString(problem));
  return *plan;
}

const ConvolutionPlan* Autotuner::ChooseFused(
    const ConvolutionProblem& fused, const std::function<void(const ConvolutionOperands&)>& queue_rest) {
  const auto [known, is_new] = plans_.try_emplace(fused);
  std::optional<ConvolutionPlan>& plan = known->second;
  if (!is_new || options_.fusion == FusionPolicy::kNever) return plan ? &*plan : nullptr;
  const bool by_speed = options_.fusion == FusionPolicy::kWhereFaster;
  const std::string cached = by_speed ? cache_.Find(ToString(fused)) : "";
  if (cached == kUnfused) return nullptr;
  plan = Restore(fused, cached);
  if (plan) return &*plan;

  ConvolutionProblem unfused = fused;
  unfused.fusion = Fusion::kNone;
  const ConvolutionPlan& convolution = Choose(unfused);
  const RandomOperands operands(context_, fused);
  const auto queue_unfused = [&] {
    convolution.Queue(context_, operands.get(), scratch_).ThrowIfFailed();
    queue_rest(operands.get());
  };
  queue_unfused();
  const double unfused_seconds = context_.SecondsPerCall(queue_unfused);
  plan = Time(fused, operands.get());
  if (!by_speed) return plan ? &*plan : nullptr;
  const double fused_seconds = plan ? plan->seconds : 0;
  if (fused_seconds >= unfused_seconds) plan.reset();
  Record(fused, {.engine = plan ? plan->engine.name : kUnfused,
                 .seconds = fused_seconds,
                 .unfused_seconds = unfused_seconds});
  return plan ? &*plan : nullptr;
}

std::optional<ConvolutionPlan> Autotuner::Restore(const ConvolutionProblem& problem,
                                                  const std::string& engine_name) {
  if (engine_name.empty()) return std::nullopt;
  const auto graph = std::make_shared<CudnnGraph>(context_.cudnn(), problem);
  for (const Engine& engine : EnginesForTraining(*graph, problem.precision)) {
    if (engine.name == engine_name && graph->BuildPlan(engine, scratch_.bytes))
      return ConvolutionPlan{problem, graph, engine};
  }
  return std::nullopt;
}

std::optional<ConvolutionPlan> Autotuner::Time(const ConvolutionProblem& problem,
                                               const ConvolutionOperands& operands) {
  const auto graph = std::make_shared<CudnnGraph>(context_.cudnn(), problem);
  auto plan = FindFastestPlan(context_, problem, graph, EnginesForTraining(*graph, problem.precision),
                              operands, scratch_);
  refusal_ = graph->refusal();
  return plan;
}

void Autotuner::Record(const ConvolutionProblem& problem, const EngineChoice& choice) {
  cache_.Store(ToString(problem), choice.engine);
  if (options_.on_engine_choice) options_.on_engine_choice(ToString(problem), choice);
}

}  // namespace mlcomply::runners::cuda
