#include "runners/backends/cpu/layer.h"

namespace mlcomply::runners::cpu {

std::unique_ptr<Layer> MakeLayer(Workspace& workspace, const models::Operator& op, Activation& input,
                                 Activation& output, Epilogue epilogue) {
  if (const auto* convolution = std::get_if<models::Convolution>(&op)) {
    if (auto fast = workspace.use_direct_convolution()
                        ? nullptr
                        : MakeWinogradIfFaster(workspace, input, output, *convolution))
      return fast;
    return MakeConvolution(workspace, input, output, convolution->window, convolution->weights,
                           convolution->bias);
  }
  if (const auto* dense = std::get_if<models::Dense>(&op)) {
    return MakeConvolution(workspace, input, output, models::Window(), dense->weights, dense->bias);
  }
  if (const auto* norm = std::get_if<models::BatchNorm>(&op))
    return MakeBatchNorm(workspace, input, output, *norm, epilogue);
  if (const auto* pool = std::get_if<models::MaxPool>(&op))
    return MakePooling(workspace, input, output, pool->window);
  if (std::holds_alternative<models::GlobalAveragePool>(op))
    return MakePooling(workspace, input, output, std::nullopt);
  return MakeElementwise(workspace, input, output, epilogue);
}

}  // namespace mlcomply::runners::cpu
