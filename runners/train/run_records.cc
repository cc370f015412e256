#include "runners/train/run_records.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parallel.h"
#include "logger/log.h"
#include "logger/tags/registry.h"
#include "runners/data/page_cache.h"
#include "runners/train/machine.h"
#include "runners/train/quality/detections.h"

namespace mlcomply::runners {
namespace {

using Decay = Schedule::Decay;

Value::Array Epochs(const std::vector<double>& epochs) {
  Value::Array list;
  for (const double epoch : epochs)
    list.push_back(epoch == std::floor(epoch) ? Value(std::llround(epoch)) : Value(epoch));
  return list;
}

// The warm-up of a polynomial decay ends with the run at the latest.
double WarmupEpochs(const Hyperparameters& hyperparameters) {
  const double epochs = hyperparameters.warmup_epochs.value_or(0);
  return hyperparameters.decay == Decay::kSquare ? std::min(epochs, hyperparameters.epochs) : epochs;
}

void LogSquareDecay(const Hyperparameters& hyperparameters, const Schedule& schedule) {
  const bool lars = hyperparameters.lars;
  Log(lars ? tag::kLarsOptBaseLearningRate : tag::kSgdOptBaseLearningRate, schedule.base_rate);
  Log(lars ? tag::kLarsOptEndLearningRate : tag::kSgdOptEndLearningRate, Schedule::kEndRate);
  Log(lars ? tag::kLarsOptLearningRateDecayPolyPower : tag::kSgdOptLearningRateDecayPolyPower, 2);
  Log(lars ? tag::kLarsOptMomentum : tag::kSgdOptMomentum, hyperparameters.momentum);
  Log(lars ? tag::kLarsOptWeightDecay : tag::kSgdOptWeightDecay, hyperparameters.weight_decay);
  if (!lars) {
    Log(tag::kSgdOptLearningRateDecaySteps, schedule.square_steps());
    return;
  }
  Log(tag::kLarsOptLearningRateDecaySteps, schedule.square_steps());
  Log(tag::kLarsOptLearningRateWarmupEpochs, WarmupEpochs(hyperparameters));
  Log(tag::kLarsEpsilon, 0);
}

void LogSchedule(const Hyperparameters& hyperparameters, const Schedule& schedule) {
  Log(tag::kOptBaseLearningRate, schedule.base_rate);
  Log(tag::kOptLearningRateWarmupSteps, schedule.warmup_steps);
  if (hyperparameters.warmup_epochs) Log(tag::kOptLearningRateWarmupEpochs, WarmupEpochs(hyperparameters));
  Log(tag::kOptLearningRateTrainingSteps, schedule.total_steps);
  if (schedule.decay == Decay::kLinear) Log(tag::kOptLearningRateDecaySchedule, "linear with linear warmup");
  if (schedule.decay == Decay::kSteps)
    Log(tag::kOptLearningRateDecayBoundaryEpochs, Epochs(hyperparameters.decay_epochs));
  if (schedule.decay == Decay::kSquare) LogSquareDecay(hyperparameters, schedule);
}

void LogClassifier(const RunFacts& run) {
  if (run.settings.random_flips) Log(tag::kInputRandomFlip);
  Log(tag::kModelHpLossFn, "categorical_cross_entropy");
  Log(tag::kEvalOffset, run.hyperparameters.eval_offset % run.hyperparameters.eval_every);
  if (FormatOf(run.ruleset) == LineFormat::kV05) {
    Log(tag::kModelL2Regularization, run.hyperparameters.weight_decay);
    Log(tag::kModelExcludeBnFromL2, true);
    return;
  }
  static constexpr Tag<double> kLabelSmoothing{SinceV06("label_smoothing")};
  Log(tag::kOptWeightDecay, run.hyperparameters.weight_decay);
  if (run.hyperparameters.label_smoothing > 0) Log(kLabelSmoothing, run.hyperparameters.label_smoothing);
}

void LogDetector(const RunFacts& run) {
  // Synthetic images are not cropped.
  const int64_t cropping_tries = run.examples.source != nullptr ? 1 : 0;
  const Normalization& by = run.examples.normalization;
  Log(tag::kNumCroppingIterations, cropping_tries);
  Log(tag::kMaxSamples, cropping_tries);
  Log(tag::kRandomFlipProbability, 0.5);
  Log(tag::kDataNormalizationMean, std::to_array(by.mean));
  Log(tag::kDataNormalizationStd, std::to_array(by.deviation));
  Log(tag::kNmsThreshold, kSuppressingOverlap);
  Log(tag::kNmsMaxDetections, kMostDetections);
  Log(tag::kOptWeightDecay, run.hyperparameters.weight_decay);
  Log(tag::kOptLearningRateWarmupFactor, 0);
}

}  // namespace

void LogSubmission(const Recipe& recipe, Ruleset ruleset, const std::string& organisation,
                   const std::string& gpu) {
  if (!LoggingEnabled()) return;
  Log(tag::kSubmissionBenchmark, FindModel(recipe.model).benchmark);
  Log(tag::kSubmissionOrg, organisation);
  Log(tag::kSubmissionDivision, "closed");
  Log(tag::kSubmissionStatus, "research");
  const std::string hardware = gpu.empty() ? ProcessorName() : gpu;
  Log(tag::kSubmissionPlatform, hardware);
  if (FormatOf(ruleset) != LineFormat::kV06) return;
  Log(tag::kSubmissionEntry, Value(Value::Object{{"framework", "mlcomply-run"}, {"hardware", hardware}}));
  Log(tag::kSubmissionPocName, organisation);
}

bool ClearCaches(const DataSet& data, Ranks& ranks) {
  const auto files = ranks.place().rank_on_host == 0 ? data.files() : std::vector<std::string>();
  std::atomic<bool> failed = false;
  // It works in portions, since the other ranks would take a long silence for death.
  constexpr size_t kFilesPerPortion = 4096;
  for (size_t first = 0; ranks.Max(first < files.size() ? 1 : 0) != 0; first += kFilesPerPortion) {
    const size_t count = std::min(kFilesPerPortion, files.size() - std::min(first, files.size()));
    ForEachInParallel(count, DefaultJobs(), [&](size_t i) {
      if (!EvictFromPageCache(files[first + i])) failed = true;
    });
  }
  const bool evicted = ranks.Max(failed ? 1 : 0) == 0;
  Log(tag::kCacheClear, evicted);
  return evicted;
}

void LogHyperparameters(const RunFacts& run) {
  Log(tag::kGlobalBatchSize, run.global_batch_size);
  Log(tag::kGradientAccumulationSteps, 1);
  Log(tag::kModelBnSpan, run.rank_batch_size);
  Log(tag::kInputOrder);
  Log(tag::kInputShard, run.rank_batch_size);
  const char* sgd =
      FormatOf(run.ruleset) == LineFormat::kV05 ? "stochastic_gradient_descent_with_momentum" : "sgd";
  Log(tag::kOptName, run.hyperparameters.lars ? "lars" : sgd);
  Log(tag::kOptMomentum, run.hyperparameters.momentum);
  run.recipe.detects ? LogDetector(run) : LogClassifier(run);
  LogSchedule(run.hyperparameters, run.settings.schedule);
}

void LogPrecision(Ruleset ruleset, Precision precision) {
  if (ruleset.usage != Usage::kTraining || ruleset.round < Round{6, 0}) return;
  const std::string name(precision == Precision::kBf16 ? "bfloat16" : NameOf(precision));
  Log(tag::kLowestNumericalPrecisionInLinear, name);
  // The key is required even of a network without attention.
  Log(tag::kLowestNumericalPrecisionInAttn, name);
  // Gradients are exchanged as they are stored, and TF32 is only a way to multiply floats.
  Log(tag::kLowestNumericalPrecisionInComm, precision == Precision::kTf32 ? "fp32" : name);
}

TextFields SettingsOf(const TrainOptions& options, const Hyperparameters& hyperparameters,
                      int64_t global_batch_size) {
  std::string decay = fmt::format("over {} epochs", hyperparameters.epochs);
  if (hyperparameters.decay == Decay::kSteps)
    decay = fmt::format("at epochs {}", fmt::join(hyperparameters.decay_epochs, ","));
  if (hyperparameters.decay == Decay::kLinear && options.num_batches)
    decay = fmt::format("over {} steps", *options.num_batches);
  return {{"model", options.model},
          {"data_name", options.data_name},
          {"global_batch_size", std::to_string(global_batch_size)},
          {"optimizer", hyperparameters.lars ? "lars" : "sgd"},
          {"learning_rate", fmt::to_string(hyperparameters.base_rate)},
          {"warmup_epochs",
           hyperparameters.warmup_epochs ? fmt::to_string(*hyperparameters.warmup_epochs) : "default"},
          {"decay", decay},
          {"momentum", fmt::to_string(hyperparameters.momentum)},
          {"weight_decay", fmt::to_string(hyperparameters.weight_decay)},
          {"label_smoothing", fmt::to_string(hyperparameters.label_smoothing)}};
}

}  // namespace mlcomply::runners
