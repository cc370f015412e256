#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace mlcomply::runners {

// What one training step does, in order. It is built once and run for every step.
class Plan {
 public:
  enum class Role : uint8_t {
    kCompute,
    kValue,  // It does nothing but set what it `writes`.
    kLoop,   // It runs its body while its condition holds.
    kProbe,
    kSummary,
  };

  struct Node {
    std::string name;
    Role role;
    std::function<void()> run{};
    std::function<bool()> condition{};  // Without one it always runs.
    // These hold the names of values.
    std::vector<std::string> reads{};
    std::vector<std::string> writes{};
    std::vector<Node> body{};
    bool on_host = false;  // It is then never recorded. Such nodes stand at the start or the end.
  };

  // It is given the conditions of the nodes to be recorded, and the function that runs them.
  using Replay = std::function<void(const std::vector<bool>&, const std::function<void()>&)>;

  void Add(Node node) { nodes_.push_back(std::move(node)); }
  void Add(std::string name, std::function<void()> run, Role role = Role::kCompute) {
    Add({std::move(name), role, std::move(run)});
  }
  void AddFirst(Node node) { nodes_.insert(nodes_.begin(), std::move(node)); }

  // This serves a device whose nodes only queue work, and that records them once and replays the recording.
  void ReplayWith(Replay replay) { replay_ = std::move(replay); }

  void Run() const;

  // Runs the nodes that a recording would hold, but for those that observe the step.
  void RunComputeNodes() const;

  // Calls `record` as Run calls the replay in a step in which no condition holds.
  void RecordPlainStep(const Replay& record) const;

  // Removes the summaries, in loops too, and the values and loops that only they needed.
  void StripSummaries();

  // Returns a line for each node.
  std::string Describe() const;

  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
  Replay replay_;
};

}  // namespace mlcomply::runners
