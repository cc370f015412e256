#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "logger/deferred/probe.h"

namespace mlcomply::runners {

// What one training step does, in order. It is built once and run for every step.
class Plan {
 public:
  enum class Role : uint8_t { kCompute, kProbe };

  struct Node {
    std::string name;
    Role role;
    std::function<void()> run;
  };

  void Add(std::string name, std::function<void()> run, Role role = Role::kCompute) {
    nodes_.push_back({std::move(name), role, std::move(run)});
  }

  // A probe that is off is absent. `step` must outlive the plan.
  void AddProbe(std::string name, DeferredProbe probe, const int64_t& step) {
    if (!probe.active()) return;
    const auto shared = std::make_shared<DeferredProbe>(std::move(probe));
    nodes_.push_back({std::move(name), Role::kProbe, [shared, &step] { shared->Fire(step); }});
  }

  // For a device whose nodes only queue work, and that records them once and replays the recording.
  void ReplayWith(std::function<void(const Plan&)> replay) { replay_ = std::move(replay); }

  void Run() const { replay_ ? replay_(*this) : RunNodes(); }

  void RunNodes() const {
    for (const Node& node : nodes_) node.run();
  }

  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
  std::function<void(const Plan&)> replay_;
};

}  // namespace mlcomply::runners
