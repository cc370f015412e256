#include "runners/executor/plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

namespace mlcomply::runners {
namespace {

using Node = Plan::Node;
using Role = Plan::Role;
using Nodes = std::set<const Node*>;

bool IsDue(const Node& node) { return !node.condition || node.condition(); }

void RunAll(std::span<const Node> nodes) {
  for (const Node& node : nodes) {
    if (node.role != Role::kLoop && IsDue(node)) node.run();
    while (node.role == Role::kLoop && IsDue(node)) RunAll(node.body);
  }
}

std::span<const Node> Recorded(std::span<const Node> nodes) {
  const auto first = std::ranges::find(nodes, false, &Node::on_host);
  return {first, std::ranges::find(first, nodes.end(), true, &Node::on_host)};
}

// Who needs whom. Order is ignored, since in a loop, and from one step to the next, a later node feeds an
// earlier.
class Needs {
 public:
  explicit Needs(const std::vector<Node>& nodes) { Index(nodes, nullptr); }

  // The nodes that pass the test, the loops around them, the values that any of these read, and so on.
  template <class Test>
  Nodes Of(const Test& test) const {
    Nodes needed;
    std::vector<const Node*> open;
    for (const auto& [node, loop] : loops_) {
      if (test(*node)) open.push_back(node);
    }
    while (!open.empty()) {
      const Node* node = open.back();
      open.pop_back();
      if (node == nullptr || !needed.insert(node).second) continue;
      open.push_back(loops_.at(node));
      for (const std::string& name : node->reads) {
        for (auto [writer, end] = writers_.equal_range(name); writer != end; ++writer)
          open.push_back(writer->second);
      }
    }
    return needed;
  }

 private:
  void Index(const std::vector<Node>& nodes, const Node* loop) {
    for (const Node& node : nodes) {
      loops_[&node] = loop;
      for (const std::string& name : node.writes) writers_.emplace(name, &node);
      Index(node.body, &node);
    }
  }

  std::map<const Node*, const Node*> loops_;
  std::multimap<std::string, const Node*> writers_;
};

std::vector<Node> Only(const std::vector<Node>& nodes, const Nodes& kept) {
  std::vector<Node> left;
  for (const Node& node : nodes) {
    if (kept.contains(&node)) left.emplace_back(node).body = Only(node.body, kept);
  }
  return left;
}

void AppendLines(const std::vector<Node>& nodes, size_t indent, std::string& text) {
  constexpr std::array kRoles = {"compute", "value", "loop", "probe", "summary"};
  for (const Node& node : nodes) {
    text += fmt::format("{:{}}{:8}{}", "", indent, kRoles[static_cast<size_t>(node.role)], node.name);
    if (node.condition && node.role != Role::kLoop) text += ", when due";
    if (!node.reads.empty()) text += fmt::format("; reads {}", fmt::join(node.reads, ", "));
    if (!node.writes.empty()) text += fmt::format("; writes {}", fmt::join(node.writes, ", "));
    text += '\n';
    AppendLines(node.body, indent + 2, text);
  }
}

}  // namespace

void Plan::Run() const {
  if (!replay_) return RunAll(nodes_);
  const std::span<const Node> all = nodes_;
  const std::span<const Node> recorded = Recorded(all);
  const size_t before = recorded.data() - all.data();
  RunAll(all.first(before));
  std::vector<bool> conditions;
  for (const Node& node : recorded) {
    if (node.condition) conditions.push_back(node.condition());
  }
  replay_(conditions, [&] { RunAll(recorded); });
  RunAll(all.subspan(before + recorded.size()));
}

void Plan::RunComputeNodes() const {
  for (const Node& node : Recorded(nodes_)) {
    if (node.role == Role::kCompute) node.run();
  }
}

void Plan::RecordPlainStep(const Replay& record) const {
  const std::span<const Node> recorded = Recorded(nodes_);
  const auto is_conditional = [](const Node& node) { return node.condition != nullptr; };
  record(std::vector<bool>(std::ranges::count_if(recorded, is_conditional)), [&] {
    for (const Node& node : recorded) {
      if (!is_conditional(node)) node.run();
    }
  });
}

void Plan::StripSummaries() {
  const Needs needs(nodes_);
  const Nodes for_summaries = needs.Of([](const Node& node) { return node.role == Role::kSummary; });
  nodes_ = Only(nodes_, needs.Of([&](const Node& node) {
    return node.role == Role::kCompute || node.role == Role::kProbe || !for_summaries.contains(&node);
  }));
}

std::string Plan::Describe() const {
  std::string text;
  AppendLines(nodes_, 0, text);
  return text;
}

}  // namespace mlcomply::runners
