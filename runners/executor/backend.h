#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/graph.h"
#include "runners/executor/arithmetic/step.h"
#include "runners/executor/plan.h"
#include "runners/executor/ranks/ranks.h"
#include "runners/executor/tensor_observer.h"

namespace mlcomply::runners {

enum class Mode : uint8_t { kTraining, kEvaluation };

// What a back end holds of each trained parameter. A statistic has only values.
enum class Part : uint8_t { kValues, kGradient, kVelocity };

struct StepSettings {
  Schedule schedule{};
  float momentum = 0;
  float weight_decay = 0;
  uint64_t seed = 0;
  bool random_flips = false;  // It applies to examples in memory; a source makes its own.
  int64_t log_every_n = 1;    // This many steps lie between two deferred values.
  bool lars = false;
  bool decays_offsets = false;
  float label_smoothing = 0;
  int64_t first_step = 0;
  std::optional<LossScale> loss_scale{};  // A resumed run in half precision goes on with it.
  const TensorObserver* observer = nullptr;

  Optimizer OptimizerFor(models::ParameterRole role) const {
    return {momentum, role == models::ParameterRole::kWeight || decays_offsets ? weight_decay : 0, lars};
  }
};

// It describes the latest step that the device has finished.
struct StepResult {
  int64_t steps = 0;  // The device has finished this many.
  float loss = 0;
  float accuracy = 0;
};

// A graph, its weights and its optimizer's state on one device, for one batch size.
class Backend {
 public:
  using TakePredictions = std::function<void(int64_t first, int64_t count, const float* predictions)>;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual std::string Describe() const = 0;

  // From now on a step trains this rank's share of a batch that is ranks.size() times as large, and averages
  // the gradients, the running statistics and the loss. An evaluation covers this rank's share of the
  // examples.
  virtual void Join(Ranks& ranks) = 0;

  // Values are in the order of the parameter's dims, whatever the device's layout is.
  virtual void Set(models::ParameterId id, Part part, std::span<const float> values) = 0;
  // A view is of the state after the steps queued so far, and is valid until the next call.
  virtual TensorView View(models::ParameterId id, Part part) = 0;
  virtual TensorView View(float StepState::*figure) = 0;

  // These wait for the device.
  std::vector<float> Get(models::ParameterId id, Part part);
  std::vector<float> GetParameter(models::ParameterId id) { return Get(id, Part::kValues); }
  std::vector<float> GetGradient(models::ParameterId id) { return Get(id, Part::kGradient); }
  virtual LossScale GetLossScale() = 0;

  // Each run of the plan trains one batch, or queues that. The batches are noise until UseData is called. The
  // back end and the observer must outlive the plan, and it ends with the next call.
  virtual Plan PlanStepOnNoise(const StepSettings& settings) = 0;

  // Does ahead what would slow the plan's first steps. It changes no parameter and no velocity, logs nothing
  // and counts no step. All ranks call it together, before UseData.
  virtual void WarmUp(const Plan& /*plan*/) {}

  // Call it once, before the plan's first run. The examples' memory must outlive the plan, and `schedule`
  // replaces that of the settings.
  virtual void UseData(Plan& plan, const Examples& examples, const Schedule& schedule) = 0;

  // Plans a step on data that is at hand.
  Plan PlanStep(const Examples& examples, const StepSettings& settings);

  // Stops reading ahead, so that the examples' source may be destroyed.
  virtual void EndSteps() = 0;

  // Call it after a failure, to end work that waits for another rank. No step may follow.
  virtual void Abandon() {}

  // It never waits.
  virtual StepResult LatestStep() = 0;

  // Returns when LatestStep() has caught up with the steps that were queued.
  virtual void FinishSteps() = 0;

  // Returns how many of the examples are classified correctly, or nothing if `stop` was set before the end.
  virtual std::optional<int64_t> CountCorrect(const Examples& examples, const std::atomic<bool>& stop) = 0;

  // Passes on Graph::CountPredictions values for each example. Returns false if `stop` was set before the
  // end.
  virtual bool Predict(const Examples& examples, const std::atomic<bool>& stop,
                       const TakePredictions& take) = 0;

  // Runs one forward pass on a batch that is given as image, channel, row, column.
  virtual void Replay(std::span<const float> images, Mode mode, const TensorObserver& observer) = 0;
};

// Throws an Error unless the examples are images and classes of that network.
void RequireFit(const models::Graph& graph, const Examples& examples);

// Gives every parameter its starting values.
void Initialize(Backend& backend, const models::Graph& graph, uint64_t run_seed);

}  // namespace mlcomply::runners
