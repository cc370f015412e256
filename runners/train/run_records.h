// The records that describe a run. Each states what the runner really uses; the logger leaves out
// those that the round lacks.
#pragma once

#include <string>

#include "logger/ruleset.h"
#include "runners/data/data_set.h"
#include "runners/executor/backend.h"
#include "runners/train/recipes.h"
#include "runners/train/saving/safetensors.h"

namespace mlcomply::runners {

// `gpu` is empty for a run on the CPU.
void LogSubmission(const Recipe& recipe, Ruleset ruleset, const std::string& organisation,
                   const std::string& gpu);

// Evicts the data set's files on each host, and logs whether that worked. False if a file may still be
// cached.
bool ClearCaches(const DataSet& data, Ranks& ranks);

struct RunFacts {
  const Recipe& recipe;
  Ruleset ruleset;
  const Hyperparameters& hyperparameters;
  const StepSettings& settings;
  const Examples& examples;
  int64_t rank_batch_size;
  int64_t global_batch_size;
};

void LogHyperparameters(const RunFacts& run);

// Rounds ask for it from training 6.0.0 on.
void LogPrecision(Ruleset ruleset, Precision precision);

// Returns what a run that goes on from a checkpoint must share with the one that saved it.
TextFields SettingsOf(const TrainOptions& options, const Hyperparameters& hyperparameters,
                      int64_t global_batch_size);

}  // namespace mlcomply::runners
