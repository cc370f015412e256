#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "runners/executor/network/exchange.h"
#include "runners/executor/network/layer.h"
#include "runners/executor/network/lowering.h"
#include "runners/executor/network/observed_tensors.h"

namespace mlcomply::runners {

// A graph as layers, with its memory planned. The back end's Workspace makes activations and
// layers; see runners/backends/cpu/workspace.h.
template <class Workspace>
class Network {
 public:
  using Element = typename Workspace::Element;
  using Activation = typename Workspace::Activation;

  // The graph must outlive it.
  Network(const models::Graph& graph, Workspace& workspace)
      : graph_(graph), workspace_(workspace), outputs_(graph.nodes().size()) {
    const std::vector<FusedNode> fused_nodes = Fuse(graph, Workspace::kFusesReluIntoConvolution);
    outputs_[models::Graph::kInput] =
        &activations_.emplace_back(workspace.MakeInput(graph.shape(models::Graph::kInput)));
    for (const FusedNode& fused : fused_nodes) {
      const models::Node& node = graph.nodes()[fused.first];
      Activation& output = activations_.emplace_back(workspace.MakeActivation(node.shape));
      auto layer = MakeLayer(workspace, node.op, *outputs_[node.inputs[0]], output,
                             {fused.addend ? outputs_[*fused.addend] : nullptr, fused.relu});
      stages_.push_back({fused, std::move(layer), &output, {}});
      outputs_[fused.last] = &output;
    }
    PlanGradients();
  }

  const Activation& input() const { return activations_.front(); }
  // `id` must be one of the graph's outputs. Its first gradient must be written whole before each backward
  // pass.
  const Activation& output(models::NodeId id) const { return *outputs_[id]; }

  void PlanForward(Plan& plan, Mode mode, const ObservedTensors& observed) const {
    observed.Add(plan, "input", [this] { return Inspect(models::Graph::kInput, input(), {input().values}); });
    for (const Stage& stage : stages_) {
      const models::Node& node = graph_.nodes()[stage.fused.first];
      for (const models::ParameterId id : node.parameters())
        observed.Add(plan, graph_.parameters()[id].name,
                     [this, id] { return workspace_.Inspect(id, Part::kValues); });
      plan.Add(NameOf(stage), [&stage, mode] { stage.layer->Forward(mode); });
      for (models::NodeId id = stage.fused.first; id <= stage.fused.last; ++id) {
        observed.Add(plan, graph_.nodes()[id].name, [this, &stage, id] {
          if (id == stage.fused.last) return Inspect(id, *stage.output, {stage.output->values});
          stage.layer->Recompute(id != stage.fused.first, workspace_.inspection_buffer());
          return Inspect(id, *stage.output, {workspace_.inspection_buffer()});
        });
      }
    }
  }

  // Gradients go to the exchange, if there is one, in a few portions as soon as they are whole.
  void PlanBackward(Plan& plan, const ObservedTensors& observed, Exchange* exchange) const {
    const int64_t bucket = std::min(kLargestBucket, graph_.CountTrainedValues() / 4);
    int64_t waiting = 0;
    models::ParameterId end = graph_.parameters().size();
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      PlanStageBackward(plan, *stage, observed, exchange);
      const std::vector<models::ParameterId> own = graph_.nodes()[stage->fused.first].parameters();
      for (const models::ParameterId id : own) waiting += graph_.parameters()[id].size();
      if (exchange == nullptr || own.empty() || (waiting < bucket && own[0] > 0)) continue;
      plan.Add("start exchange", [exchange, first = own[0], end] { exchange->Start(first, end); });
      end = own[0];
      waiting = 0;
    }
    if (exchange != nullptr) plan.Add("finish exchange", [exchange] { exchange->Finish(); });
  }

 private:
  static constexpr int64_t kLargestBucket = 4 << 20;

  struct Stage {
    FusedNode fused;
    std::unique_ptr<LayerOf<Element>> layer;
    Activation* output;
    // Parts of the output's gradient that are added to its first part before the layer runs.
    std::vector<Element*> surplus_parts;
  };

  std::string NameOf(const Stage& stage) const {
    std::string name = graph_.nodes()[stage.fused.first].name;
    for (models::NodeId id = stage.fused.first + 1; id <= stage.fused.last; ++id)
      name += " + " + graph_.nodes()[id].name;
    return name;
  }

  TensorView Inspect(models::NodeId id, const Activation& like, Inspection<Element> what) const {
    TensorView view = workspace_.Inspect(like, what);
    view.shape[1] = graph_.shape(id).channels;
    if (std::holds_alternative<models::Dense>(graph_.nodes()[id].op)) {
      view.shape.resize(2);
      if (!view.strides.empty()) view.strides.resize(2);
    }
    return view;
  }

  void PlanStageBackward(Plan& plan, const Stage& stage, const ObservedTensors& observed,
                         Exchange* exchange) const {
    for (const Element* part : stage.surplus_parts)
      plan.Add("add gradients", [this, &stage, part] { workspace_.AddToFirstGradient(*stage.output, part); });
    for (models::NodeId id = stage.fused.last; id >= stage.fused.first; --id) {
      const std::vector<Element*>& parts = stage.output->gradients;
      const Inspection<Element> gradient{
          parts[0], parts.size() > 1 ? parts[1] : nullptr,
          id != stage.fused.last && stage.fused.relu ? stage.output->values : nullptr, true};
      observed.Add(plan, GradientName(graph_.nodes()[id].name),
                   [this, &stage, id, gradient] { return Inspect(id, *stage.output, gradient); });
    }
    plan.Add(NameOf(stage) + " backward", [&stage, exchange] {
      stage.layer->Backward();
      if (exchange != nullptr) exchange->Advance();
    });
    for (const models::ParameterId id : graph_.nodes()[stage.fused.first].parameters()) {
      if (graph_.parameters()[id].role == models::ParameterRole::kStatistic) continue;
      observed.Add(plan, GradientName(graph_.parameters()[id].name),
                   [this, id] { return workspace_.Inspect(id, Part::kGradient); });
    }
  }

  void PlanGradients() {
    for (const models::NodeId id : graph_.outputs()) workspace_.AddGradient(*outputs_[id]);
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      std::vector<Element*>& parts = stage->output->gradients;
      for (; parts.size() > stage->layer->MaxGradientParts(); parts.pop_back()) {
        stage->surplus_parts.push_back(parts.back());
        workspace_.pool().Release(parts.back());
      }
      stage->layer->PlanBackward(parts);
    }
  }

  const models::Graph& graph_;
  Workspace& workspace_;
  std::deque<Activation> activations_;
  std::vector<Activation*> outputs_;  // The index is the node. Those within a fused one have null.
  std::vector<Stage> stages_;
};

}  // namespace mlcomply::runners
