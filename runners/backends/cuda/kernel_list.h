// Every kernel of the back end, for the files that instantiate their launches.
#pragma once

#include "runners/backends/cuda/batch_norm_kernels.h"
#include "runners/backends/cuda/layer_kernels.h"
#include "runners/backends/cuda/step_kernels.h"
#include "runners/executor/arithmetic/detection_loss.h"

// clang-format off
#define MLCOMPLY_KERNELS_OF_TYPE(X, T) \
  X(SumMoments<T>) X(Normalize<T>) X(SumGradients<T>) X(NormalizeBackward<T>) \
  X(MaxPoolForward<T>) X(MaxPoolBackward<T>) X(SumRows<T, T>) X(SpreadRows<T, T>) X(Combine<T>) \
  X(Convert<float, T>) X(AddBias<T>) X(LoadImages<T>) X(ExportPredictions<T>) X(ImportPredictions<T>) X(InspectValues<T>) \
  X(WidenImages<T>) X(FillRandom<T>) X(SumLarsSquares<T>) X(UpdateWeights<T>)

#define MLCOMPLY_KERNELS_OF_16_BIT_TYPE(X, T) \
  MLCOMPLY_KERNELS_OF_TYPE(X, T) X(SumRows<T, float>) X(SpreadRows<float, T>)

// Expand it where the namespaces mlcomply::runners and mlcomply::runners::cuda are used.
#define MLCOMPLY_RUNNER_KERNELS(X) \
  MLCOMPLY_KERNELS_OF_TYPE(X, float) \
  MLCOMPLY_KERNELS_OF_16_BIT_TYPE(X, __half) MLCOMPLY_KERNELS_OF_16_BIT_TYPE(X, __nv_bfloat16) \
  X(FindOverflow<float>) X(FindOverflow<__half>) \
  X(FoldSums) X(FinishStatistics) X(FinishGradients) X(ComputeTrustRatio) \
  X(PickTrainingBatch) X(PickInOrder) X(ComputeLoss) X(CountCorrectImages) X(SummarizeBatch) X(FinishStep) \
  X(FindNearestDefaults) X(MatchBoxes) X(CountMatches) X(MineHardNegatives) X(SumBoxLosses)
// clang-format on
