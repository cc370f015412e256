#pragma once

#include "models/graph.h"
#include "runners/executor/arithmetic/detection_loss.h"

namespace mlcomply::runners {

// What lies between a network's outputs and their gradients, in floats on any Device; see
// runners/backends/cpu/host.h.
template <class Device>
class Objective {
 public:
  Objective(Device& device, const models::Graph& graph, int64_t batch_size)
      : state(device.template Allocate<StepState>(1)),
        slots(device.template Allocate<BatchSlot>(batch_size)),
        predictions(device.template Allocate<float>(batch_size * graph.CountPredictions())),
        gradient(device.template Allocate<float>(batch_size * graph.CountPredictions())),
        device_(device),
        batch_size_(batch_size),
        classes_(graph.classes()) {
    const std::vector<models::Box>& defaults = graph.default_boxes();
    if (defaults.empty()) return;
    auto* on_device = device.template Allocate<models::Box>(defaults.size());
    device.Upload(on_device, defaults.data(), defaults.size() * sizeof(models::Box));
    detection_ = {nullptr,
                  classes_,
                  static_cast<uint32_t>(defaults.size()),
                  on_device,
                  predictions,
                  gradient,
                  slots,
                  device.template Allocate<uint32_t>(batch_size * Objects::kMost),
                  device.template Allocate<BoxOutcome>(batch_size * defaults.size()),
                  device.template Allocate<float>(batch_size * defaults.size())};
  }

  // `examples` points to the device's memory.
  void QueueLoss(const Examples* examples, float label_smoothing) const {
    if (detection_.boxes == 0) {
      return device_.Launch(batch_size_, ComputeLoss{predictions, classes_, batch_size_, label_smoothing,
                                                     state, slots, gradient});
    }
    DetectionArrays at = detection_;
    at.examples = examples;
    device_.Launch(batch_size_ * Objects::kMost, FindNearestDefaults{at});
    device_.Launch(batch_size_ * at.boxes, MatchBoxes{at});
    device_.Launch(batch_size_, CountMatches{at});
    device_.Launch(batch_size_ * at.boxes, MineHardNegatives{at, batch_size_, state});
    device_.Launch(batch_size_, SumBoxLosses{at});
  }

  StepState* const state;
  BatchSlot* const slots;
  float* const predictions;
  float* const gradient;

 private:
  Device& device_;
  const int64_t batch_size_;
  const int64_t classes_;
  DetectionArrays detection_{};
};

}  // namespace mlcomply::runners
