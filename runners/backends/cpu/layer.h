#pragma once

#include <memory>
#include <optional>

#include "models/graph.h"
#include "runners/backends/cpu/workspace.h"

namespace mlcomply::runners::cpu {

using Layer = LayerOf<float>;

// What follows a batch norm and is computed in the same pass over memory.
struct Epilogue {
  Activation* addend = nullptr;
  bool relu = false;
};

std::unique_ptr<Layer> MakeLayer(Workspace& workspace, const models::Operator& op, Activation& input,
                                 Activation& output, Epilogue epilogue);

std::unique_ptr<Layer> MakeConvolution(Workspace& workspace, Activation& input, Activation& output,
                                       models::Window window, models::ParameterId weights,
                                       std::optional<models::ParameterId> bias);

// Returns null where the direct convolution is faster.
std::unique_ptr<Layer> MakeWinogradIfFaster(Workspace& workspace, Activation& input, Activation& output,
                                            const models::Convolution& op);

std::unique_ptr<Layer> MakeBatchNorm(Workspace& workspace, Activation& input, Activation& output,
                                     const models::BatchNorm& op, Epilogue epilogue);

// Without a window it averages over the whole image.
std::unique_ptr<Layer> MakePooling(Workspace& workspace, Activation& input, Activation& output,
                                   std::optional<models::Window> max_window);

// An addition or a ReLU that follows no batch norm.
std::unique_ptr<Layer> MakeElementwise(Workspace& workspace, Activation& input, Activation& output,
                                       Epilogue op);

}  // namespace mlcomply::runners::cpu
