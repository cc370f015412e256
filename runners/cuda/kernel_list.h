// Every kernel of the back end, for the files that instantiate their launches.
#pragma once

#include "runners/arithmetic/detection_loss.h"
#include "runners/cuda/batch_norm_kernels.h"
#include "runners/cuda/layer_kernels.h"
#include "runners/cuda/step_kernels.h"

// clang-format off
#define MLCOMPLY_KERNELS_OF_TYPE(X, T) \
  X(SumMoments<T>) X(Normalize<T>) X(SumGradients<T>) X(NormalizeBackward<T>) \
  X(MaxPoolForward<T>) X(MaxPoolBackward<T>) X(SumRows<T, T>) X(SpreadRows<T, T>) X(Combine<T>) \
  X(AddBias<T>) X(LoadImages<T>) X(ExportPredictions<T>) X(ImportPredictions<T>) X(InspectValues<T>) \
  X(WidenImages<T>) X(FindOverflow<T>) X(SumLarsSquares<T>) X(UpdateWeights<T>)

// To be expanded where the namespaces mlcomply::runners and mlcomply::runners::cuda are used.
#define MLCOMPLY_RUNNER_KERNELS(X) \
  MLCOMPLY_KERNELS_OF_TYPE(X, float) MLCOMPLY_KERNELS_OF_TYPE(X, __half) \
  X(SumRows<__half, float>) X(SpreadRows<float, __half>) X(Convert<float, __half>) \
  X(FoldSums) X(SettleStatistics) X(SettleGradients) X(SettleTrust) \
  X(PickTrainingBatch) X(PickInOrder) X(ComputeLoss) X(CountCorrectImages) X(SummarizeBatch) X(FinishStep) \
  X(FindNearestDefaults) X(MatchBoxes) X(CountMatches) X(MineHardNegatives) X(SumBoxLosses)
// clang-format on
