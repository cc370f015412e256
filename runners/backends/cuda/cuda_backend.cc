#include "runners/backends/cuda/cuda_backend.h"

#include <fmt/format.h>

#include <optional>
#include <thread>

#include "logger/cuda/log_deferred.h"
#include "runners/backends/cuda/element_type.h"
#include "runners/backends/cuda/gpu_exchange.h"
#include "runners/backends/cuda/workspace.h"
#include "runners/executor/network/backend_on.h"
#include "runners/executor/ranks/watchdog.h"

namespace mlcomply::runners {
namespace cuda {
namespace {

// The host may run this far ahead of the device. More would gain nothing, and would delay Ctrl-C.
constexpr int64_t kMaxStepsInFlight = 16;

template <class T>
class CudaBackend : public BackendOn<Workspace<T>> {
  using Base = BackendOn<Workspace<T>>;
  using Base::device_, Base::graph_, Base::network_, Base::objective_, Base::ranks_, Base::workspace_;

 public:
  CudaBackend(const models::Graph& graph, int64_t batch_size, const CudaOptions& options)
      : Base(graph, batch_size, options) {
    PrepareDeferred().ThrowIfFailed();
  }

  std::string Describe() const override {
    return fmt::format("cuda, {}, {}", GpuName(), NameOf(workspace_.precision()));
  }

  void WarmUp(const Plan& plan) override {
    std::map<std::pair<models::ParameterId, Part>, std::vector<float>> saved;
    for (models::ParameterId id = 0; id < graph_.parameters().size(); ++id) {
      saved[{id, Part::kValues}] = this->Get(id, Part::kValues);
      if (graph_.parameters()[id].role != models::ParameterRole::kStatistic)
        saved[{id, Part::kVelocity}] = this->Get(id, Part::kVelocity);
    }
    // Loading a kernel can wait for the device, and so for an exchange with a rank that has died. The margin
    // lets the waits that can throw end first.
    std::optional<Watchdog> watchdog;
    if (collective_ != nullptr)
      watchdog.emplace(ranks_->place().timeout_seconds + 60, ranks_->DescribeSilence());
    plan.RunComputeNodes();
    ++queued_steps_;
    this->FinishSteps();
    watchdog.reset();
    for (const auto& [place, values] : saved) this->Set(place.first, place.second, values);
    this->Restart();
    --queued_steps_;
    libraries_are_set_up_ = true;
    plan.RecordPlainStep(
        [this](const auto& conditions, const auto& run) { GraphOf(conditions, run).Upload(); });
    device_.Wait();
  }

  void Abandon() override {
    if (collective_ == nullptr) return;
    graphs_.clear();
    collective_->Abort();
  }

 private:
  std::unique_ptr<Exchange> MakeExchange() override {
    auto exchange =
        std::make_unique<GpuExchange<T>>(device_, workspace_.parameters(), objective_.state, *ranks_);
    collective_ = &exchange->collective();
    return exchange;
  }

  void QueueImages(const Examples* examples) override {
    const auto& input = network_.input();
    device_.Launch(input.size() / kInputPack,
                   LoadImages<T>{examples, static_cast<uint32_t>(input.shape.channels / kInputPack),
                                 objective_.slots, input.values});
  }

  void SetImages(std::span<const float> images) override {
    const auto& input = network_.input();
    const int64_t channels = graph_.shape(models::Graph::kInput).channels;
    const int64_t pixels = input.shape.height * input.shape.width;
    std::vector<T> stored(input.size(), static_cast<T>(0.0F));
    for (int64_t i = 0; i < std::ssize(images); ++i) {
      const int64_t plane = i / pixels;
      stored[(plane / channels * pixels + i % pixels) * input.shape.channels + plane % channels] =
          static_cast<T>(images[i]);
    }
    device_.Upload(input.values, stored.data(), stored.size() * sizeof(T));
  }

  void PlanUpdate(Plan& plan, const StepSettings& settings) override {
    PlanProbe(plan, "log loss", tag::kTrainLoss, &objective_.state->loss, settings.log_every_n);
    PlanProbe(plan, "log rate", tag::kOptLearningRate, &objective_.state->rate, settings.log_every_n);
    plan.Add("update", [this, settings] { workspace_.parameters().QueueUpdate(objective_.state, settings); });
  }

  void PlanProbe(Plan& plan, const char* name, const Tag<double>& tag, const float* value, int64_t every_n,
                 CallSite site = CallSite::Here()) {
    if (!LogsTag(tag)) return;
    plan.Add(
        name,
        [=, this, &tag] {
          LogDeferred(tag, value, device_.stream(), every_n, &objective_.state->step, site).ThrowIfFailed();
        },
        Plan::Role::kProbe);
  }

  const CapturedGraph& GraphOf(const std::vector<bool>& conditions, const std::function<void()>& run) {
    return graphs_.try_emplace(conditions, device_.stream(), run).first->second;
  }

  // The warm-up, or else the first step, runs node by node, so that the libraries load and set up all they
  // need outside of a capture. From then on a step is one launch: of one graph, or of a second in the steps
  // that are dumped.
  void FinishPlan(Plan& plan) override {
    graphs_.clear();
    queued_steps_ = this->LatestStep().steps;
    libraries_are_set_up_ = false;
    plan.ReplayWith([this](const std::vector<bool>& conditions, const auto& run) {
      LimitStepsInFlight(kMaxStepsInFlight);
      if (std::exchange(libraries_are_set_up_, true)) {
        GraphOf(conditions, run).Launch();
      } else {
        run();
      }
      ++queued_steps_;
    });
  }

  // Watches the step counter in pinned memory. The query blocks nothing, and shows a device fault.
  void LimitStepsInFlight(int64_t steps) override {
    const auto start = std::chrono::steady_clock::now();
    while (this->LatestStep().steps < queued_steps_ - steps) {
      if (const cudaError_t status = cudaStreamQuery(device_.stream()); status != cudaErrorNotReady)
        CheckCuda(status, "run a step");
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      if (collective_ == nullptr) continue;
      collective_->Check();
      ranks_->ThrowIfTimedOut(start);
    }
  }

  Collective* collective_ = nullptr;
  std::map<std::vector<bool>, CapturedGraph> graphs_;
  int64_t queued_steps_ = 0;
  bool libraries_are_set_up_ = false;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Backend> MakeCudaBackend(const models::Graph& graph, int64_t batch_size,
                                         const CudaOptions& options) {
  if (batch_size < 1) throw Error("the batch size must be at least 1");
  return cuda::VisitElementType(options.precision, [&]<class T>(T) -> std::unique_ptr<Backend> {
    return std::make_unique<cuda::CudaBackend<T>>(graph, batch_size, options);
  });
}

}  // namespace mlcomply::runners
