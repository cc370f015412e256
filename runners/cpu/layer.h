#pragma once

#include <memory>
#include <optional>

#include "models/graph.h"
#include "runners/cpu/workspace.h"

namespace mlcomply::runners::cpu {

enum class Mode : uint8_t { kTraining, kEvaluation };

// One or more nodes of the graph, ready to run.
class Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  virtual void Forward(Mode mode) = 0;

  // How many parts of its output's gradient the layer can add up on its own way through them.
  virtual size_t MaxGradientParts() const { return 1; }

  // Called once for each layer, last layer first. It takes over the borrowed `parts`, and adds
  // buffers to its inputs' gradients.
  virtual void PlanBackward(std::span<float* const> parts) = 0;

  // Overwrites the parameters' gradients, and may overwrite `parts`.
  virtual void Backward() = 0;
};

// What follows a batch norm and is computed in the same pass over memory.
struct Epilogue {
  Activation* addend = nullptr;
  bool relu = false;
};

std::unique_ptr<Layer> MakeConvolution(Workspace& workspace, Activation& input, Activation& output,
                                       models::Window window, models::ParameterId weights,
                                       std::optional<models::ParameterId> bias);

std::unique_ptr<Layer> MakeBatchNorm(Workspace& workspace, Activation& input, Activation& output,
                                     const models::BatchNorm& op, Epilogue epilogue);

// Without a window it averages over the whole image.
std::unique_ptr<Layer> MakePooling(Workspace& workspace, Activation& input, Activation& output,
                                   std::optional<models::Window> max_window);

// An addition or a ReLU that follows no batch norm.
std::unique_ptr<Layer> MakeElementwise(Workspace& workspace, Activation& input, Activation& output,
                                       Epilogue op);

}  // namespace mlcomply::runners::cpu
