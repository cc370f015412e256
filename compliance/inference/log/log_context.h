// A LoadGen log names neither its model nor its division. These find them.
#pragma once

#include <string>

#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/options.h"
#include "compliance/inference/run/run_context.h"

namespace mlcomply::compliance::inference {

struct LogContext {
  RunContext run;
  bool accuracy = false;       // It is the log of an accuracy run.
  bool model_guessed = false;  // From the size of the data set.
};

// Returns the first model with a data set of the log's size, or null.
const Model* GuessModel(const DetailLog& log, const RoundRules& rules);

// Whether the log's data set is not that of another model.
bool FitsModel(const DetailLog& log, const Model& model, const RoundRules& rules);

// Returns the test whose settings a performance run has, or an empty name.
std::string TestOf(const DetailLog& log, const Model& model);

// Returns the round of that name or, if the name is empty, the newest that has the model.
const RoundRules& NewestRoundWith(const std::string& model, const std::string& round);

// Throws an Error if the round lacks it.
const Model& RequireModel(const std::string& name, const RoundRules& rules);

// It is Interactive for a Server run that is held to the model's tighter limits.
std::optional<Scenario> IntendedScenario(const DetailLog& log, const Model& model);

// Throws an Error if an option names no round, model, scenario, division or test.
void Validate(const Options& options);

// From the options, or else the log's path, or else its records.
LogContext ContextOf(const DetailLog& log, const Options& options, bool live = false);

}  // namespace mlcomply::compliance::inference
