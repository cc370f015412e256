#include "runners/cpu/network.h"

#include <algorithm>

namespace mlcomply::runners::cpu {
namespace {

using models::Graph;
using models::NodeId;

int64_t CountUses(const Graph& graph, NodeId id) {
  int64_t uses = 0;
  for (const models::Node& node : graph.nodes()) uses += std::ranges::count(node.inputs, id);
  return uses;
}

// Whether the node after `id` is an Op and the only user of its output.
template <class Op>
bool FeedsOnly(const Graph& graph, NodeId id) {
  if (id + 1 == graph.nodes().size()) return false;
  const models::Node& next = graph.nodes()[id + 1];
  return std::holds_alternative<Op>(next.op) && next.inputs[0] == id && CountUses(graph, id) == 1;
}

void RequireRunnable(const Graph& graph) {
  if (!std::holds_alternative<models::Dense>(graph.nodes().back().op))
    throw Error("a network must end in a dense layer");
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const models::Node& node = graph.nodes()[id];
    if (std::ranges::count(node.inputs, Graph::kInput) > 0 &&
        !std::holds_alternative<models::Convolution>(node.op)) {
      throw Error("layer " + node.name + ": only a convolution can read the images");
    }
    if (id + 1 < graph.nodes().size() && CountUses(graph, id) == 0) {
      throw Error("layer " + node.name + ": nothing uses its output");
    }
  }
}

}  // namespace

Network::Network(const Graph& graph, Workspace& workspace) : workspace_(workspace) {
  RequireRunnable(graph);
  std::vector<Activation*> outputs(graph.nodes().size());
  outputs[Graph::kInput] = &activations_.emplace_back(workspace.MakeInput(graph.shape(Graph::kInput)));
  for (NodeId id = Graph::kInput + 1; id < graph.nodes().size(); ++id) id = AddStage(graph, id, outputs);
  PlanGradients();
}

// Returns the last node that the stage covers.
NodeId Network::AddStage(const Graph& graph, NodeId id, std::vector<Activation*>& outputs) {
  const models::Node& node = graph.nodes()[id];
  Activation& input = *outputs[node.inputs[0]];
  Activation& output = activations_.emplace_back(workspace_.MakeActivation(node.shape));
  std::unique_ptr<Layer> layer;
  if (const auto* convolution = std::get_if<models::Convolution>(&node.op)) {
    layer =
        MakeConvolution(workspace_, input, output, convolution->window, convolution->weights, std::nullopt);
  } else if (const auto* dense = std::get_if<models::Dense>(&node.op)) {
    layer = MakeConvolution(workspace_, input, output, models::Window(), dense->weights, dense->bias);
  } else if (const auto* norm = std::get_if<models::BatchNorm>(&node.op)) {
    Epilogue epilogue;
    if (FeedsOnly<models::Add>(graph, id)) epilogue.addend = outputs[graph.nodes()[++id].inputs[1]];
    epilogue.relu = FeedsOnly<models::Relu>(graph, id);
    if (epilogue.relu) ++id;
    layer = MakeBatchNorm(workspace_, input, output, *norm, epilogue);
  } else if (const auto* pool = std::get_if<models::MaxPool>(&node.op)) {
    layer = MakePooling(workspace_, input, output, pool->window);
  } else if (std::holds_alternative<models::GlobalAveragePool>(node.op)) {
    layer = MakePooling(workspace_, input, output, std::nullopt);
  } else if (std::holds_alternative<models::Add>(node.op)) {
    layer = MakeElementwise(workspace_, input, output, {.addend = outputs[node.inputs[1]]});
  } else {
    layer = MakeElementwise(workspace_, input, output, {.relu = true});
  }
  stages_.push_back({node.name, std::move(layer), &output, {}});
  outputs[id] = &output;
  return id;
}

void Network::PlanGradients() {
  logits_gradient_ = workspace_.AddGradient(activations_.back());
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    std::vector<float*>& parts = stage->output->gradients;
    for (; parts.size() > stage->layer->MaxGradientParts(); parts.pop_back()) {
      stage->surplus_parts.push_back(parts.back());
      workspace_.arena().Release(parts.back());
    }
    stage->layer->PlanBackward(parts);
  }
}

void Network::PlanForward(Plan& plan, Mode mode) const {
  for (const Stage& stage : stages_) plan.Add(stage.name, [&stage, mode] { stage.layer->Forward(mode); });
}

void Network::PlanBackward(Plan& plan) const {
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    plan.Add(stage->name + " backward", [&stage = *stage] {
      float* total = stage.output->gradients[0];
      const int64_t size = FloatsIn(stage.output->layout);
      for (const float* part : stage.surplus_parts) {
#pragma omp parallel for simd
        for (int64_t i = 0; i < size; ++i) total[i] += part[i];
      }
      stage.layer->Backward();
    });
  }
}

}  // namespace mlcomply::runners::cpu
