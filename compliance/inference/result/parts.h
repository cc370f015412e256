// The parts of CheckResult. Each adds its findings to the result, and may throw an InputError.
#pragma once

#include <string>

#include "compliance/inference/result/result.h"

namespace mlcomply::compliance::inference {

struct ResultContext {
  const RunContext& run;
  const Options& options;
  Result& result;
  const DetailLog& performance;
  const DetailLog& accuracy;
};

// accuracy/: the metrics, the log of responses, and the images or videos.
void CheckAccuracy(const ResultContext& context);

// Returns the errors in the output of the model's accuracy script, which needs no hash yet.
Findings CheckAccuracyText(const RunContext& run, const std::string& path);

// Names the lines that LoadGen drops, and those that the performance run contradicts.
void AdviseOnUserConf(const ResultContext& context, const std::string& path);

// `folder` holds TEST01 and the others.
void CheckComplianceTests(const ResultContext& context, const std::string& folder);

// Compares the scores of TEST01's responses in the two runs, in baseline_accuracy.txt and
// compliance_accuracy.txt. Throws an InputError unless they are alike.
void CompareTest01Scores(const RunContext& run, const std::string& folder);

// What a performance run, or a test's, must agree on with the system.
void CheckRunFitsSystem(LogInspector& log, const System& system, const Figure& figure);

void CheckMeasurements(const System& system, const std::string& folder, bool endpoints,
                       const RoundRules& rules, const Options& options, Result& result);

void CheckDesignPower(const System& system, const RoundRules& rules, Result& result);

// The number that a line gives for the metric. Throws an InputError if its digits and dots are no number.
struct Reading {
  std::string_view text;
  double value;
};
std::optional<Reading> ReadMetric(const Metric& metric, std::string_view line, const std::string& path,
                                  int64_t number);

}  // namespace mlcomply::compliance::inference
