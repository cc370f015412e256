#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runners/network/lowering.h"
#include "runners/plan.h"

namespace mlcomply::runners {

enum class Mode : uint8_t { kTraining, kEvaluation };

// A fused node, ready to run on a device whose activations are of type Element.
template <class Element>
class LayerOf {
 public:
  LayerOf() = default;
  LayerOf(const LayerOf&) = delete;
  LayerOf& operator=(const LayerOf&) = delete;
  virtual ~LayerOf() = default;

  virtual void Forward(Mode mode) = 0;

  // How many parts of its output's gradient the layer can add up on its own way through them.
  virtual size_t MaxGradientParts() const { return 1; }

  // Called once for each layer, last layer first. It takes over the borrowed `parts`, and adds
  // buffers to its inputs' gradients.
  virtual void PlanBackward(std::span<Element* const> parts) = 0;

  // Overwrites the parameters' gradients, and may overwrite `parts`.
  virtual void Backward() = 0;
};

// The buffers of a batch norm's backward pass, which gathers `parts` into the first. That one is the
// addend's gradient too, so it is handed on and not copied. Returns where the input's gradient goes.
template <class Workspace, class Element, class Activation>
Element* PlanFusedGradients(Workspace& workspace, std::span<Element* const> parts, Activation& input,
                            Activation* addend) {
  if (parts.size() > 1) workspace.pool().Release(parts[1]);
  if (addend == nullptr) return input.gradients.emplace_back(parts[0]);
  addend->gradients.push_back(parts[0]);
  return workspace.AddGradient(input);
}

// A graph as layers, with its memory planned. The back end's Workspace makes activations and
// layers; see runners/cpu/workspace.h.
template <class Workspace>
class Network {
 public:
  using Element = typename Workspace::Element;
  using Activation = typename Workspace::Activation;

  Network(const models::Graph& graph, Workspace& workspace) : workspace_(workspace) {
    const std::vector<FusedNode> fused_nodes = Fuse(graph);
    std::vector<Activation*> outputs(graph.nodes().size());
    outputs[models::Graph::kInput] =
        &activations_.emplace_back(workspace.MakeInput(graph.shape(models::Graph::kInput)));
    for (const FusedNode& fused : fused_nodes) {
      const models::Node& node = graph.nodes()[fused.first];
      Activation& output = activations_.emplace_back(workspace.MakeActivation(node.shape));
      auto layer = MakeLayer(workspace, node.op, *outputs[node.inputs[0]], output,
                             {fused.addend ? outputs[*fused.addend] : nullptr, fused.relu});
      stages_.push_back({node.name, std::move(layer), &output, {}});
      outputs[fused.last] = &output;
    }
    PlanGradients();
  }

  const Activation& input() const { return activations_.front(); }
  const Activation& logits() const { return activations_.back(); }
  // Laid out as the logits are. It must be written whole before each backward pass.
  Element* logits_gradient() const { return logits_gradient_; }

  void PlanForward(Plan& plan, Mode mode) const {
    for (const Stage& stage : stages_) plan.Add(stage.name, [&stage, mode] { stage.layer->Forward(mode); });
  }

  void PlanBackward(Plan& plan) const {
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      plan.Add(stage->name + " backward", [this, &stage = *stage] {
        for (const Element* part : stage.surplus_parts) workspace_.AddToFirstGradient(*stage.output, part);
        stage.layer->Backward();
      });
    }
  }

 private:
  struct Stage {
    std::string name;
    std::unique_ptr<LayerOf<Element>> layer;
    Activation* output;
    // Parts of the output's gradient that are added to its first part before the layer runs.
    std::vector<Element*> surplus_parts;
  };

  void PlanGradients() {
    logits_gradient_ = workspace_.AddGradient(activations_.back());
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      std::vector<Element*>& parts = stage->output->gradients;
      for (; parts.size() > stage->layer->MaxGradientParts(); parts.pop_back()) {
        stage->surplus_parts.push_back(parts.back());
        workspace_.pool().Release(parts.back());
      }
      stage->layer->PlanBackward(parts);
    }
  }

  Workspace& workspace_;
  std::deque<Activation> activations_;
  std::vector<Stage> stages_;
  Element* logits_gradient_ = nullptr;
};

}  // namespace mlcomply::runners
