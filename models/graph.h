// A network as data. It says what is computed and leaves layouts, fusion and memory to a back end.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "logger/helpers.h"
#include "models/box.h"

namespace mlcomply::models {

using NodeId = size_t;
using ParameterId = size_t;

enum class ParameterRole : uint8_t {
  kWeight,     // It is trained with weight decay.
  kOffset,     // Biases and batch norm's scale and shift are trained without it.
  kStatistic,  // Batch norm's running mean and variance are not trained.
};

struct Parameter {
  std::string name;
  std::vector<int64_t> dims;  // They are outputs, inputs, height and width, as far as they apply.
  ParameterRole role;
  // It starts as `mean` plus `deviation` times a draw: normal and truncated at two sigma, or uniform in [-1,
  // 1].
  float mean;
  float deviation;
  bool uniform = false;

  int64_t size() const;
};

struct Window {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t padding = 0;
};

struct Input {};
struct Convolution {
  Window window;
  ParameterId weights;
  std::optional<ParameterId> bias;
};
struct BatchNorm {
  float momentum;  // A step keeps this share of the running statistics.
  float epsilon;
  ParameterId scale;
  ParameterId shift;
  ParameterId mean;
  ParameterId variance;
};
struct Relu {};
struct Add {};
struct MaxPool {
  Window window;
};
struct GlobalAveragePool {};
struct Dense {
  ParameterId weights;
  ParameterId bias;
};

using Operator = std::variant<Input, Convolution, BatchNorm, Relu, Add, MaxPool, GlobalAveragePool, Dense>;

struct Node {
  std::string name;
  Operator op;
  std::vector<NodeId> inputs;
  ImageShape shape;

  // Returns a name such as "Convolution".
  std::string_view type() const;
  std::vector<ParameterId> parameters() const;
};

// Nodes stand in execution order: the input first, an output last. Adding a layer logs it, and
// throws an Error if its shapes do not fit.
class Graph {
 public:
  static constexpr NodeId kInput = 0;

  explicit Graph(ImageShape input);

  NodeId AddConvolution(const std::string& name, NodeId input, int64_t filters, Window window);
  // The layer has a bias, and Glorot's uniform weights.
  NodeId AddBiasedConvolution(const std::string& name, NodeId input, int64_t filters, Window window);
  NodeId AddBatchNorm(const std::string& name, NodeId input);
  NodeId AddRelu(const std::string& name, NodeId input);
  NodeId AddSum(const std::string& name, NodeId input, NodeId shortcut);
  NodeId AddMaxPool(const std::string& name, NodeId input, Window window);
  NodeId AddGlobalAveragePool(const std::string& name, NodeId input);
  NodeId AddDense(const std::string& name, NodeId input, int64_t outputs);

  // Makes it a detector. Each pixel of each head, in order, predicts some of the default boxes: for each its
  // four offsets, and then the logits of the classes, of which 0 is the background.
  void Detect(std::vector<NodeId> heads, int64_t classes, std::vector<Box> default_boxes);

  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  ImageShape shape(NodeId node) const { return nodes_.at(node).shape; }
  bool detects() const { return !heads_.empty(); }
  // A classifier has one, its logits.
  std::vector<NodeId> outputs() const { return detects() ? heads_ : std::vector{nodes_.size() - 1}; }
  const std::vector<Box>& default_boxes() const { return default_boxes_; }
  int64_t classes() const { return detects() ? detected_classes_ : nodes_.back().shape.channels; }
  // One image's outputs follow each other, each laid out as row, column, channel.
  int64_t CountPredictions() const;
  int64_t CountTrainedValues() const;

 private:
  NodeId Append(Node node);
  ParameterId Declare(Parameter parameter);

  std::vector<Node> nodes_;
  std::vector<Parameter> parameters_;
  std::vector<NodeId> heads_;
  int64_t detected_classes_ = 0;
  std::vector<Box> default_boxes_;
};

}  // namespace mlcomply::models
