#pragma once

#include <vector>

#include "runners/backends/cpu/workspace.h"
#include "runners/executor/network/exchange.h"

namespace mlcomply::runners::cpu {

// Values travel in their plain order, since oneDNN may choose another layout on another processor.
class HostExchange : public Exchange {
 public:
  HostExchange(Workspace& workspace, const models::Graph& graph, StepState& state, Ranks& ranks)
      : workspace_(workspace), state_(state), ranks_(ranks) {
    for (const models::Parameter& parameter : graph.parameters())
      starts_.push_back(starts_.back() + parameter.size());
    const size_t size = starts_.back() + 2;
    sums_ = {workspace.arena().Allocate(size * sizeof(float)), size};
    for (models::ParameterId id = 0; id < graph.parameters().size(); ++id) {
      const Weights& of = workspace.weights(id);
      const bool trained = graph.parameters()[id].role != models::ParameterRole::kStatistic;
      const dnnl::memory own = workspace.Wrap(of.layout, trained ? of.gradient : of.values);
      const dnnl::memory plain = workspace.Wrap(of.plain, &sums_[starts_[id]]);
      packing_.push_back(workspace.Reorder(own, plain));
      unpacking_.push_back(workspace.Reorder(plain, own));
    }
  }

  void Start(models::ParameterId first, models::ParameterId end) override {
    workspace_.Run(std::span(packing_).subspan(first, end - first));
    if (end < packing_.size())
      return ranks_.StartSum(sums_.subspan(starts_[first], starts_[end] - starts_[first]));
    sums_[starts_.back()] = state_.loss;
    sums_.back() = state_.accuracy;
    ranks_.StartSum(sums_.subspan(starts_[first]));
  }

  void Advance() override { ranks_.Advance(); }

  void Finish() override {
    ranks_.FinishSums();
    const auto count = static_cast<float>(ranks_.size());
    float* const sums = sums_.data();
#pragma omp parallel for simd
    for (size_t i = 0; i < sums_.size(); ++i) sums[i] /= count;
    workspace_.Run(unpacking_);
    state_.loss = sums_[starts_.back()];
    state_.accuracy = sums_.back();
  }

 private:
  Workspace& workspace_;
  StepState& state_;
  Ranks& ranks_;
  std::vector<size_t> starts_{0};
  std::span<float> sums_;  // It holds the parameters, the loss and the accuracy.
  std::vector<Call> packing_;
  std::vector<Call> unpacking_;
};

}  // namespace mlcomply::runners::cpu
