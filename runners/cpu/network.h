#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "models/graph.h"
#include "runners/cpu/layer.h"
#include "runners/plan.h"

namespace mlcomply::runners::cpu {

// A graph lowered to layers, with its memory planned.
class Network {
 public:
  // Throws an Error for a graph that it cannot run.
  Network(const models::Graph& graph, Workspace& workspace);

  const Activation& input() const { return activations_.front(); }
  const Activation& logits() const { return activations_.back(); }
  // Laid out as the logits are. It must be written whole before each backward pass.
  float* logits_gradient() const { return logits_gradient_; }

  void PlanForward(Plan& plan, Mode mode) const;
  void PlanBackward(Plan& plan) const;

 private:
  struct Stage {
    std::string name;
    std::unique_ptr<Layer> layer;
    Activation* output;
    // Parts of the output's gradient that are added to its first part before the layer runs.
    std::vector<float*> surplus_parts;
  };

  models::NodeId AddStage(const models::Graph& graph, models::NodeId id, std::vector<Activation*>& outputs);
  void PlanGradients();

  Workspace& workspace_;
  std::deque<Activation> activations_;
  std::vector<Stage> stages_;
  float* logits_gradient_ = nullptr;
};

}  // namespace mlcomply::runners::cpu
