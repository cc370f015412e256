#include "runners/run_records.h"

#include "logger/log.h"
#include "logger/tags/registry.h"
#include "runners/data/page_cache.h"
#include "runners/machine.h"

namespace mlcomply::runners {
namespace {

void LogSchedule(const Recipe& recipe, const Schedule& schedule) {
  Log(tag::kOptBaseLearningRate, schedule.base_rate);
  Log(tag::kOptLearningRateWarmupSteps, schedule.warmup_steps);
  Log(tag::kOptLearningRateTrainingSteps, schedule.total_steps);
  if (schedule.decay == Schedule::Decay::kLinear) {
    Log(tag::kOptLearningRateDecaySchedule, "linear with linear warmup");
  } else {
    Log(tag::kOptLearningRateDecayBoundaryEpochs, recipe.boundary_epochs);
  }
}

}  // namespace

void LogSubmission(const Recipe& recipe, const std::string& organisation, const std::string& gpu) {
  if (!LoggingEnabled()) return;
  Log(tag::kSubmissionBenchmark, FindModel(recipe.model).benchmark);
  Log(tag::kSubmissionOrg, organisation);
  Log(tag::kSubmissionDivision, "closed");
  Log(tag::kSubmissionStatus, "research");
  Log(tag::kSubmissionPlatform, gpu.empty() ? ProcessorName() : gpu);
}

bool ClearCaches(const DataSet& data) {
  if (!LoggingEnabled()) return true;
  bool evicted = true;
  for (const std::string& path : data.files()) evicted = EvictFromPageCache(path) && evicted;
  Log(tag::kCacheClear, evicted);
  return evicted;
}

void LogHyperparameters(const Recipe& recipe, Ruleset ruleset, int64_t batch_size,
                        const StepSettings& settings) {
  Log(tag::kGlobalBatchSize, batch_size);
  Log(tag::kGradientAccumulationSteps, 1);
  Log(tag::kModelBnSpan, batch_size);
  Log(tag::kInputOrder);
  if (settings.random_flips) Log(tag::kInputRandomFlip);
  Log(tag::kModelHpLossFn, "categorical_cross_entropy");
  if (FormatOf(ruleset) == LineFormat::kV05) {
    Log(tag::kOptName, "stochastic_gradient_descent_with_momentum");
    Log(tag::kModelL2Regularization, settings.weight_decay);
    Log(tag::kModelExcludeBnFromL2, true);
  } else {
    Log(tag::kOptName, "sgd");
    Log(tag::kOptWeightDecay, settings.weight_decay);
  }
  Log(tag::kOptMomentum, settings.momentum);
  LogSchedule(recipe, settings.schedule);
}

}  // namespace mlcomply::runners
