// Every kernel of the back end, for the files that instantiate their launches.
#pragma once

#include "runners/cuda/batch_norm_kernels.h"
#include "runners/cuda/layer_kernels.h"
#include "runners/cuda/step_kernels.h"

// clang-format off
#define MLCOMPLY_KERNELS_OF_TYPE(X, T) \
  X(SumMoments<T>) X(Normalize<T>) X(SumGradients<T>) X(NormalizeBackward<T>) \
  X(MaxPoolForward<T>) X(MaxPoolBackward<T>) X(SumRows<T, T>) X(SpreadRows<T, T>) X(Combine<T>) \
  X(LoadImages<T>) X(Convert<T, float>) X(FindOverflow<T>) X(UpdateWeights<T>)

// To be expanded where mlcomply::runners::cuda is used as a namespace.
#define MLCOMPLY_RUNNER_KERNELS(X) \
  MLCOMPLY_KERNELS_OF_TYPE(X, float) MLCOMPLY_KERNELS_OF_TYPE(X, __half) \
  X(SumRows<__half, float>) X(SpreadRows<float, __half>) X(Convert<float, __half>) \
  X(FoldSums) X(SettleStatistics) X(SettleGradients) \
  X(PickTrainingBatch) X(PickEvaluationBatch) X(ComputeLoss) X(CountCorrectImages) X(SummarizeBatch) X(FinishStep)
// clang-format on
