#include "models/resnet.h"

#include <array>
#include <string>

#include "logger/log.h"
#include "models/optional_log.h"

namespace mlcomply::models {
namespace {

struct BlockType {
  const char* name;
  std::vector<int64_t> window_sizes;
  int64_t expansion;  // It applies to the last convolution's filters.
};

struct Stage {
  int blocks;
  int64_t filters;
  int64_t stride;
};

Window Centred(int64_t size, int64_t stride) { return {size, stride, size / 2}; }

NodeId AddBlock(Graph& graph, const std::string& name, const BlockType& type, NodeId input, int64_t filters,
                int64_t stride) {
  LogBeginBlock(graph.shape(input), type.name);
  const int64_t outputs = filters * type.expansion;
  NodeId shortcut = input;
  if (stride != 1 || graph.shape(input).channels != outputs) {
    shortcut = graph.AddConvolution(name + ".downsample.0", input, outputs, Centred(1, stride));
    LogProjection(graph.shape(input), graph.shape(shortcut));
    shortcut = graph.AddBatchNorm(name + ".downsample.1", shortcut);
  }
  NodeId node = input;
  for (size_t i = 0; i < type.window_sizes.size(); ++i) {
    const auto part = [&](const char* kind) { return name + kind + std::to_string(i + 1); };
    const int64_t size = type.window_sizes[i];
    const bool last = i + 1 == type.window_sizes.size();
    node = graph.AddConvolution(part(".conv"), node, last ? outputs : filters,
                                Centred(size, size > 1 ? std::exchange(stride, 1) : 1));
    node = graph.AddBatchNorm(part(".bn"), node);
    if (last) node = graph.AddSum(name + ".add", node, shortcut);
    node = graph.AddRelu(part(".relu"), node);
  }
  LogEndBlock(graph.shape(node));
  return node;
}

NodeId AddStem(Graph& graph, int64_t filters, Window window) {
  const ImageShape image = graph.shape(Graph::kInput);
  LogIfInRound(tag::kModelHpInitialShape, {image.height, image.width, image.channels});
  const NodeId node = graph.AddConvolution("conv1", Graph::kInput, filters, window);
  return graph.AddRelu("relu", graph.AddBatchNorm("bn1", node));
}

NodeId AddStages(Graph& graph, NodeId node, const BlockType& type, const std::vector<Stage>& stages) {
  LogIfInRound(tag::kModelHpBlockType, type.name);
  for (size_t i = 0; i < stages.size(); ++i) {
    for (int block = 0; block < stages[i].blocks; ++block) {
      const std::string name = "layer" + std::to_string(i + 1) + "." + std::to_string(block);
      node = AddBlock(graph, name, type, node, stages[i].filters, block == 0 ? stages[i].stride : 1);
    }
  }
  return node;
}

void AddStagesAndHead(Graph& graph, NodeId node, const BlockType& type, const std::vector<Stage>& stages,
                      int64_t classes) {
  node = AddStages(graph, node, type, stages);
  graph.AddDense("fc", graph.AddGlobalAveragePool("avgpool", node), classes);
  Log(tag::kModelHpFinalShape, std::array{classes});
}

}  // namespace

Graph ResNet50V15() {
  Graph graph({224, 224, 3});
  const NodeId stem = graph.AddMaxPool("maxpool", AddStem(graph, 64, Centred(7, 2)), Centred(3, 2));
  AddStagesAndHead(graph, stem, {"bottleneck_block", {1, 3, 1}, 4},
                   {{3, 64, 1}, {4, 128, 2}, {6, 256, 2}, {3, 512, 2}}, 1000);
  return graph;
}

NodeId AddResNet34Backbone(Graph& graph) {
  const NodeId stem = graph.AddMaxPool("maxpool", AddStem(graph, 64, Centred(7, 2)), Centred(3, 2));
  return AddStages(graph, stem, {"building_block", {3, 3}, 1}, {{3, 64, 1}, {4, 128, 2}, {6, 256, 1}});
}

Graph FashionResNet() {
  Graph graph({28, 28, 1});
  const NodeId stem = AddStem(graph, 16, Centred(3, 1));
  AddStagesAndHead(graph, stem, {"building_block", {3, 3}, 1}, {{1, 16, 1}, {1, 32, 2}, {1, 64, 2}}, 10);
  return graph;
}

}  // namespace mlcomply::models
