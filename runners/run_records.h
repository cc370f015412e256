// The records that describe a run. Each states what the runner really uses; the logger leaves out
// those that the round lacks.
#pragma once

#include <string>

#include "logger/ruleset.h"
#include "runners/backend.h"
#include "runners/data/data_set.h"
#include "runners/recipes.h"

namespace mlcomply::runners {

// `gpu` is empty for a run on the CPU.
void LogSubmission(const Recipe& recipe, const std::string& organisation, const std::string& gpu);

// Evicts the data set's files and logs whether that worked. Does nothing under the null logger.
// False if a file may still be cached.
bool ClearCaches(const DataSet& data);

void LogHyperparameters(const Recipe& recipe, Ruleset ruleset, int64_t batch_size,
                        const StepSettings& settings);

}  // namespace mlcomply::runners
