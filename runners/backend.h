#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/graph.h"
#include "runners/arithmetic/examples.h"
#include "runners/arithmetic/optimizer.h"
#include "runners/plan.h"

namespace mlcomply::runners {

struct StepSettings {
  Schedule schedule{};
  float momentum = 0;
  float weight_decay = 0;
  uint64_t seed = 0;
  bool random_flips = false;
  int64_t log_every_n = 1;  // Steps between two deferred values.
};

// Of the latest step that the device has finished.
struct StepResult {
  int64_t steps = 0;  // How many it has finished.
  float loss = 0;
  float accuracy = 0;
};

// A graph, its weights and its optimizer's state on one device, for one batch size.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::string Describe() const = 0;

  // Values are in the order of the parameter's dims, whatever the device's layout is.
  virtual void SetParameter(models::ParameterId id, std::span<const float> values) = 0;
  virtual std::vector<float> GetParameter(models::ParameterId id) = 0;
  virtual std::vector<float> GetGradient(models::ParameterId id) = 0;

  // Each run of the plan trains one batch, or queues that, beginning with step 0. The back end and the
  // examples' memory must outlive it.
  virtual Plan PlanStep(const Examples& examples, const StepSettings& settings) = 0;

  // Never waits.
  virtual StepResult LatestStep() = 0;

  // Returns when LatestStep() has caught up with the steps that were queued.
  virtual void FinishSteps() {}

  // How many of the examples are classified correctly; empty if `stop` was set before the end.
  virtual std::optional<int64_t> CountCorrect(const Examples& examples, const std::atomic<bool>& stop) = 0;
};

// Throws an Error unless the examples are images and classes of that network.
void RequireFit(const models::Graph& graph, const Examples& examples);

// Gives every parameter its starting values.
void Initialize(Backend& backend, const models::Graph& graph, uint64_t run_seed);

}  // namespace mlcomply::runners
