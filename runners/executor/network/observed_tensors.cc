#include "runners/executor/network/observed_tensors.h"

#include <algorithm>

namespace mlcomply::runners {
namespace {

using models::Graph;
using models::NodeId;

struct Point {
  TensorOrigin origin;
  std::string owner;  // This operator's pattern selects it. What is only an input has none.
  bool backward = false;
};

// A gradient is made by the backward passes of the tensor's users.
TensorOrigin GradientOrigin(const Graph& graph, NodeId id) {
  TensorOrigin origin{GradientName(graph.nodes()[id].name)};
  for (const models::Node& user : graph.nodes()) {
    if (std::ranges::count(user.inputs, id) == 0) continue;
    const char* joint = origin.op.empty() ? "" : " + ";
    origin.op += joint + user.name;
    origin.type += joint + std::string(user.type()) + "Backward";
    origin.inputs.push_back(GradientName(user.name));
  }
  if (origin.op.empty()) return {origin.name, "loss", "LossBackward", {graph.nodes()[id].name}};
  return origin;
}

std::vector<Point> ListPoints(const Graph& graph) {
  std::vector<Point> points;
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const models::Node& node = graph.nodes()[id];
    TensorOrigin output{node.name, node.name, std::string(node.type())};
    for (const NodeId input : node.inputs) output.inputs.push_back(graph.nodes()[input].name);
    for (const models::ParameterId parameter : node.parameters()) {
      const std::string& name = graph.parameters()[parameter].name;
      output.inputs.push_back(name);
      points.push_back({{name}, ""});
      points.push_back({{GradientName(name),
                         node.name,
                         output.type + "Backward",
                         {GradientName(node.name), output.inputs[0]}},
                        node.name,
                        true});
    }
    points.push_back({output, node.name});
    points.push_back({GradientOrigin(graph, id), node.name, true});
  }
  TensorOrigin loss{"loss", "loss", graph.detects() ? "DetectionLoss" : "CrossEntropy"};
  for (const NodeId output : graph.outputs()) loss.inputs.push_back(graph.nodes()[output].name);
  if (!graph.detects()) loss.inputs.emplace_back("labels");
  points.push_back({{"labels", "input", "Input"}, "input"});
  points.push_back({loss, "loss"});
  return points;
}

}  // namespace

ObservedTensors::ObservedTensors(const Graph& graph, const TensorObserver* observer) : observer_(observer) {
  if (observer == nullptr) return;
  const std::vector<Point> points = ListPoints(graph);
  for (const std::string& pattern : observer->operators) {
    if (std::ranges::none_of(points, [&](const Point& point) { return MatchesAny({pattern}, point.owner); }))
      throw Error("no operator is called '" + pattern + "'; --print_plan lists them");
  }
  std::map<std::string, TensorOrigin> all;
  for (const Point& point : points) all[point.origin.name] = point.origin;
  for (const Point& point : points) {
    if (point.owner.empty() || !MatchesAny(observer->operators, point.owner)) continue;
    if (!(point.backward ? observer->backward : observer->forward)) continue;
    wanted_[point.origin.name] = point.origin;
    for (size_t i = 0; observer->inputs && i < point.origin.inputs.size(); ++i)
      wanted_.insert(*all.find(point.origin.inputs[i]));
  }
}

void ObservedTensors::Add(Plan& plan, const std::string& name,
                          const std::function<TensorView()>& view) const {
  const auto point = wanted_.find(name);
  if (point == wanted_.end()) return;
  plan.Add({"dump " + name, Plan::Role::kProbe,
            [observer = observer_, origin = point->second, view] { observer->record(origin, view()); },
            observer_->due});
}

}  // namespace mlcomply::runners
