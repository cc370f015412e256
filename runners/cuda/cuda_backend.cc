#include "runners/cuda/cuda_backend.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <thread>

#include "logger/cuda/log_deferred.h"
#include "runners/cuda/workspace.h"

namespace mlcomply::runners {
namespace cuda {
namespace {

// How far the host may run ahead of the device. More would gain nothing, and would delay Ctrl-C.
constexpr int64_t kLeadSteps = 16;

template <class T>
class CudaBackend : public Backend {
 public:
  CudaBackend(const models::Graph& graph, int64_t batch_size)
      : graph_(graph),
        batch_size_(batch_size),
        workspace_(context_, graph, batch_size),
        network_(graph, workspace_),
        state_(context_.Allocate<StepState>(1)),
        slots_(context_.Allocate<BatchSlot>(batch_size)),
        logits_(context_.Allocate<float>(network_.logits().size())),
        logits_gradient_(context_.Allocate<float>(network_.logits().size())),
        report_(static_cast<StepReport*>(context_.AllocateMapped(sizeof(StepReport)))) {
    network_.PlanForward(evaluation_, Mode::kEvaluation);
    PrepareDeferred().ThrowIfFailed();
    Restart();
  }

  std::string Describe() const override {
    return fmt::format("cuda, {}, {}", GpuName(), kHalf ? "fp16" : "fp32");
  }

  void SetParameter(models::ParameterId id, std::span<const float> values) override {
    workspace_.parameters().Set(id, values);
  }
  std::vector<float> GetParameter(models::ParameterId id) override { return workspace_.parameters().Get(id); }

  std::vector<float> GetGradient(models::ParameterId id) override {
    StepState state{};
    context_.Download(&state, state_, sizeof(state));
    std::vector<float> gradient = workspace_.parameters().GetGradient(id);
    for (float& value : gradient) value /= state.gradient_scale;
    return gradient;
  }

  Plan PlanStep(const Examples& on_host, const StepSettings& settings) override {
    const Examples examples = OnDevice(on_host);
    Restart();
    Plan plan;
    plan.Add("batch", [this, examples, settings] {
      context_.Launch(batch_size_, PickTrainingBatch{examples, settings.seed, settings.random_flips,
                                                     batch_size_, state_, slots_});
      QueueImages(examples);
    });
    network_.PlanForward(plan, Mode::kTraining);
    plan.Add("loss", [this] { QueueLoss(); });
    plan.Add("schedule", [this, schedule = settings.schedule] {
      context_.Launch(1, SummarizeBatch{slots_, batch_size_, schedule, state_});
    });
    PlanProbe(plan, "log loss", tag::kTrainLoss, &state_->loss, settings.log_every_n);
    PlanProbe(plan, "log rate", tag::kOptLearningRate, &state_->rate, settings.log_every_n);
    network_.PlanBackward(plan);
    plan.Add("update", [this, settings] {
      workspace_.parameters().QueueUpdate(state_, settings.momentum, settings.weight_decay);
    });
    plan.Add("next step", [this] { context_.Launch(1, FinishStep{kHalf, state_, report_}); });
    plan.ReplayWith([this](const Plan& nodes) { QueueStep(nodes); });
    return plan;
  }

  StepResult LatestStep() override {
    const auto steps = static_cast<int64_t>(internal::LoadAcquire(report_->steps));
    const auto figures =
        std::bit_cast<std::array<float, 2>>(internal::LoadAcquire(report_->loss_and_accuracy));
    return {steps, figures[0], figures[1]};
  }

  void FinishSteps() override { FollowUntil(queued_steps_); }

  std::optional<int64_t> CountCorrect(const Examples& on_host, const std::atomic<bool>& stop) override {
    const Examples examples = OnDevice(on_host);
    for (int64_t first = 0; first < examples.count; first += batch_size_) {
      if (stop) return std::nullopt;
      context_.Launch(batch_size_, PickEvaluationBatch{examples, first, slots_});
      QueueImages(examples);
      evaluation_.Run();
      QueueFloatLogits();
      context_.Launch(batch_size_, CountCorrectImages{logits_, logits_stride(), graph_.classes(), slots_});
    }
    std::vector<BatchSlot> slots(batch_size_);
    context_.Download(slots.data(), slots_, slots.size() * sizeof(BatchSlot));
    int64_t correct = 0;
    for (const BatchSlot& slot : slots) correct += slot.correct_in_evaluation;
    return correct;
  }

 private:
  static constexpr bool kHalf = std::is_same_v<T, __half>;

  void Restart() {
    const StepState first{0, 0, 0, 0, {kHalf ? LossScale::kFirst : 1, 0}, 1, 0};
    context_.Upload(state_, &first, sizeof(first));
    *report_ = {};
    queued_steps_ = 0;
    step_graph_.reset();
  }

  // Each array of the data set is copied once.
  Examples OnDevice(Examples examples) {
    RequireFit(graph_, examples);
    const auto resident = [&](const uint8_t* on_host, int64_t bytes) -> const uint8_t* {
      if (on_host == nullptr) return nullptr;
      uint8_t*& copy = data_[{on_host, bytes}];
      if (copy == nullptr) context_.Upload(copy = context_.Allocate<uint8_t>(bytes), on_host, bytes);
      return copy;
    };
    examples.pixels =
        resident(examples.pixels, examples.count * examples.height * examples.width * examples.channels);
    examples.labels = resident(examples.labels, examples.count);
    return examples;
  }

  void PlanProbe(Plan& plan, const char* name, const Tag<double>& tag, const float* value, int64_t every_n,
                 CallSite site = CallSite::Here()) {
    if (!LogsTag(tag)) return;
    plan.Add(
        name,
        [=, this, &tag] {
          LogDeferred(tag, value, context_.stream(), every_n, &state_->step, site).ThrowIfFailed();
        },
        Plan::Role::kProbe);
  }

  int64_t logits_stride() const { return network_.logits().shape.channels; }

  void QueueImages(const Examples& examples) {
    const auto& input = network_.input();
    context_.Launch(input.size() / kInputPack,
                    LoadImages<T>{examples, static_cast<uint32_t>(input.shape.channels / kInputPack), slots_,
                                  input.values});
  }

  void QueueFloatLogits() {
    context_.Launch(network_.logits().packs(), Convert<T, float>{network_.logits().values, logits_});
  }

  void QueueLoss() {
    QueueFloatLogits();
    context_.Launch(batch_size_, ComputeLoss{logits_, logits_stride(), graph_.classes(), batch_size_, state_,
                                             slots_, logits_gradient_});
    context_.Launch(network_.logits().packs(),
                    Convert<float, T>{logits_gradient_, network_.logits_gradient()});
  }

  // The first step runs node by node, so that the libraries load and set up all they need outside of
  // a capture. The second is captured, and from then on a step is one launch.
  void QueueStep(const Plan& plan) {
    FollowUntil(queued_steps_ - kLeadSteps);
    if (queued_steps_ == 0) {
      plan.RunNodes();
    } else {
      if (!step_graph_) step_graph_.emplace(context_.stream(), [&] { plan.RunNodes(); });
      step_graph_->Launch();
    }
    ++queued_steps_;
  }

  // Watches the step counter in pinned memory. The query blocks nothing, and shows a device fault.
  void FollowUntil(int64_t steps) {
    while (LatestStep().steps < steps) {
      if (const cudaError_t status = cudaStreamQuery(context_.stream()); status != cudaErrorNotReady)
        CheckCuda(status, "run a step");
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  const models::Graph graph_;
  const int64_t batch_size_;
  Context context_;
  Workspace<T> workspace_;
  Network<Workspace<T>> network_;
  StepState* const state_;
  BatchSlot* const slots_;
  float* const logits_;
  float* const logits_gradient_;
  StepReport* const report_;
  Plan evaluation_;
  std::map<std::pair<const uint8_t*, int64_t>, uint8_t*> data_;
  std::optional<CapturedGraph> step_graph_;
  int64_t queued_steps_ = 0;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> MakeCudaBackend(const models::Graph& graph, int64_t batch_size, bool use_fp16) {
  if (batch_size < 1) throw Error("the batch size must be at least 1");
  if (use_fp16) return std::make_unique<cuda::CudaBackend<__half>>(graph, batch_size);
  return std::make_unique<cuda::CudaBackend<float>>(graph, batch_size);
}

}  // namespace mlcomply::runners
