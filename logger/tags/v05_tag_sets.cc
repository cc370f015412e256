// The closed tag sets of 0.5.0, as mlperf-compliance 0.0.10 has them.
#include "logger/tags/v05_tag_sets.h"

#include "logger/tags/tags.h"

namespace mlcomply {

std::vector<const TagInfo*> CommonV05Tags() {
  using namespace tag;
  return {&kCacheClear, &kEpochStart, &kEvalAccuracy, &kEvalStart, &kEvalStop, &kEvalTarget,
          &kInputShard, &kRunFinal,   &kRunStart,     &kRunStop,   &kTrainLoop};
}

std::vector<const TagInfo*> OwnV05Tags(std::string_view benchmark) {
  using namespace tag;
  if (benchmark == "gnmt") {
    return {&kEvalHpBeamSize,
            &kEvalHpCoveragePenaltyFactor,
            &kEvalHpLengthNormalizationConstant,
            &kEvalHpLengthNormalizationFactor,
            &kEvalHpMaxSequenceLength,
            &kEvalSamples,
            &kEvalSize,
            &kGlobalBatchSize,
            &kInputOrder,
            &kInputSize,
            &kModelHpDropout,
            &kModelHpHiddenSize,
            &kModelHpLossFn,
            &kModelHpLossSmoothing,
            &kModelHpNumLayers,
            &kOptAdamBeta1,
            &kOptAdamBeta2,
            &kOptAdamEpsilon,
            &kOptLearningRate,
            &kOptLearningRateWarmupSteps,
            &kOptName,
            &kPreprocTokenizeEval,
            &kPreprocTokenizeTraining,
            &kPreprocVocabSize,
            &kSeed,
            &kTrainCheckpoint,
            &kTrainHpMaxSequenceLength,
            &kTrainSamples};
  }
  if (benchmark == "maskrcnn") {
    return {&kAspectRatios,
            &kBackbone,
            &kBackgroundIouThreshold,
            &kBatchSizeTest,
            &kEvalSize,
            &kForegroundIouThreshold,
            &kGlobalBatchSize,
            &kInputMeanSubtraction,
            &kInputNormalizationStd,
            &kInputOrder,
            &kInputRandomFlip,
            &kInputResize,
            &kInputResizeAspectPreserving,
            &kMaxImageSize,
            &kMinImageSize,
            &kNmsMaxDetections,
            &kNmsThreshold,
            &kOptLearningRate,
            &kOptMomentum,
            &kOptName,
            &kOptWeightDecay,
            &kRandomFlipProbability,
            &kRpnPostNmsTopNTest,
            &kRpnPostNmsTopNTrain,
            &kRpnPreNmsTopNTest,
            &kRpnPreNmsTopNTrain,
            &kSeed};
  }
  if (benchmark == "minigo") {
    return {&kEvalSize, &kSeed};
  }
  if (benchmark == "ncf") {
    return {&kEvalHpNumNeg,         &kEvalHpNumUsers,   &kEvalSize,
            &kGlobalBatchSize,      &kInputHpNumNeg,    &kInputHpSampleTrainReplacement,
            &kInputOrder,           &kInputSize,        &kInputStepEvalNegGen,
            &kInputStepTrainNegGen, &kModelHpLossFn,    &kModelHpMfDim,
            &kModelHpMlpLayerSizes, &kOptAdamBeta1,     &kOptAdamBeta2,
            &kOptAdamEpsilon,       &kOptLearningRate,  &kOptName,
            &kPreprocHpMinRatings,  &kPreprocHpNumEval, &kPreprocHpSampleEvalReplacement};
  }
  if (benchmark == "resnet") {
    return {&kEvalOffset,
            &kEvalSamples,
            &kEvalSize,
            &kGlobalBatchSize,
            &kInputCentralCrop,
            &kInputCropUsesBboxes,
            &kInputDistortedCropAreaRange,
            &kInputDistortedCropAspectRatioRange,
            &kInputDistortedCropMaxAttempts,
            &kInputDistortedCropMinObjectCovered,
            &kInputMeanSubtraction,
            &kInputOrder,
            &kInputRandomFlip,
            &kInputResize,
            &kInputResizeAspectPreserving,
            &kInputSize,
            &kModelBnSpan,
            &kModelExcludeBnFromL2,
            &kModelHpBatchNorm,
            &kModelHpBeginBlock,
            &kModelHpBlockType,
            &kModelHpConv2dFixedPadding,
            &kModelHpDense,
            &kModelHpEndBlock,
            &kModelHpFinalShape,
            &kModelHpInitialMaxPool,
            &kModelHpInitialShape,
            &kModelHpLossFn,
            &kModelHpProjectionShortcut,
            &kModelHpRelu,
            &kModelHpResnetTopology,
            &kModelHpShortcutAdd,
            &kModelL2Regularization,
            &kOptLearningRate,
            &kOptLearningRateWarmupSteps,
            &kOptMomentum,
            &kOptName,
            &kSeed,
            &kTrainSamples};
  }
  if (benchmark == "ssd") {
    return {&kAspectRatios,
            &kBackbone,
            &kDataNormalizationMean,
            &kDataNormalizationStd,
            &kEvalIterationAccuracy,
            &kEvalSize,
            &kFeatureSizes,
            &kGlobalBatchSize,
            &kInputOrder,
            &kInputSize,
            &kLocConfOutChannels,
            &kModelBnSpan,
            &kNmsMaxDetections,
            &kNmsThreshold,
            &kNumCroppingIterations,
            &kNumDefaultBoxes,
            &kNumDefaultsPerCell,
            &kOptLearningRate,
            &kOptLearningRateWarmupSteps,
            &kOptMomentum,
            &kOptName,
            &kOptWeightDecay,
            &kRandomFlipProbability,
            &kScales,
            &kSteps};
  }
  if (benchmark == "transformer") {
    return {&kEvalSamples,
            &kGlobalBatchSize,
            &kInputMaxLength,
            &kInputOrder,
            &kModelHpAttentionDense,
            &kModelHpAttentionDropout,
            &kModelHpEmbeddingSharedWeights,
            &kModelHpFfnFilterDense,
            &kModelHpFfnOutputDense,
            &kModelHpHiddenLayers,
            &kModelHpInitializerGain,
            &kModelHpLayerPostprocessDropout,
            &kModelHpNorm,
            &kModelHpReluDropout,
            &kModelHpSequenceBeamSearch,
            &kModelHpVocabSize,
            &kOptAdamBeta1,
            &kOptAdamBeta2,
            &kOptAdamEpsilon,
            &kOptLearningRate,
            &kOptLearningRateWarmupSteps,
            &kOptName,
            &kPreprocTokenizeEval,
            &kPreprocTokenizeTraining,
            &kPreprocVocabSize,
            &kSeed,
            &kTrainSamples};
  }
  return {};
}

}  // namespace mlcomply
