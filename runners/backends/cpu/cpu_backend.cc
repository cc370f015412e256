#include "runners/backends/cpu/cpu_backend.h"

#include <algorithm>

#include "logger/deferred/probe.h"
#include "runners/backends/cpu/host_exchange.h"
#include "runners/backends/cpu/layer.h"
#include "runners/backends/cpu/update.h"
#include "runners/executor/network/backend_on.h"

extern "C" void omp_set_num_threads(int);  // NOLINT(readability-identifier-naming): clang has no omp.h here.

namespace mlcomply::runners {
namespace cpu {
namespace {

int64_t NativeChannelBlock() {
  constexpr auto kAvx512 = static_cast<unsigned>(dnnl::cpu_isa::avx512_core);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & kAvx512) == kAvx512 ? 16 : 8;
}

class CpuBackend : public BackendOn<Workspace> {
 public:
  using BackendOn::BackendOn;

  std::string Describe() const override {
    return "cpu, " + std::to_string(workspace_.threads()) +
           (workspace_.threads() == 1 ? " thread" : " threads");
  }

 private:
  std::unique_ptr<Exchange> MakeExchange() override {
    return std::make_unique<HostExchange>(workspace_, graph_, *objective_.state, *ranks_);
  }

  void QueueImages(const Examples* given) override {
    const Examples examples = *given;  // The stores below cannot change a copy.
#pragma omp parallel for
    for (int64_t i = 0; i < batch_size_; ++i) {
      const Pick pick = objective_.slots[i].pick;
      float* pixel = network_.input().values + i * examples.channels * examples.height * examples.width;
      for (int64_t channel = 0; channel < examples.channels; ++channel) {
        for (int64_t row = 0; row < examples.height; ++row) {
          for (int64_t column = 0; column < examples.width; ++column)
            *pixel++ = PixelOf(examples, pick, row, column, channel);
        }
      }
    }
  }

  void SetImages(std::span<const float> images) override {
    std::ranges::copy(images, network_.input().values);
  }

  void PlanUpdate(Plan& plan, const StepSettings& settings) override {
    const StepState& state = *objective_.state;
    PlanProbe(plan, "log loss", DeferredProbe::Of(tag::kTrainLoss, &state.loss, settings.log_every_n));
    PlanProbe(plan, "log rate", DeferredProbe::Of(tag::kOptLearningRate, &state.rate, settings.log_every_n));
    plan.Add("update", MakeUpdate(workspace_, graph_, settings, state));
  }

  void PlanProbe(Plan& plan, const char* name, DeferredProbe probe) {
    if (!probe.active()) return;
    const auto shared = std::make_shared<DeferredProbe>(std::move(probe));
    plan.Add(
        name, [this, shared] { shared->Fire(objective_.state->step); }, Plan::Role::kProbe);
  }
};

}  // namespace
}  // namespace cpu

void LimitCpuThreads(int count) {
  if (std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(count);
}

std::unique_ptr<Backend> MakeCpuBackend(const models::Graph& graph, int64_t batch_size,
                                        int64_t channel_block) {
  if (batch_size < 1) throw Error("the batch size must be at least 1");
  if (channel_block == 0) channel_block = cpu::NativeChannelBlock();
  if (channel_block != 8 && channel_block != 16) throw Error("the channel block must be 8 or 16");
  return std::make_unique<cpu::CpuBackend>(graph, batch_size, channel_block, false);
}

std::unique_ptr<Backend> MakeReferenceBackend(const models::Graph& graph, int64_t batch_size) {
  return std::make_unique<cpu::CpuBackend>(graph, batch_size, cpu::NativeChannelBlock(), true);
}

}  // namespace mlcomply::runners
