// The compliance tests. Each verdict is that of the test's official script with its default flags. The
// functions take paths of accuracy logs, and throw an InputError for one that is not whole.
#pragma once

#include <string>

#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/rules/round_rules.h"

namespace mlcomply::compliance::inference {

struct Verification {
  bool passed() const { return failure.empty(); }

  std::string text{};     // It is the content of the test's verify_*.txt.
  std::string failure{};  // It is a clause that says why the test has failed.
  std::string advice{};   // It is a clause on what the official script overlooks.
};

// TEST01 compares the first byte of each response with the accuracy run's.
Verification VerifyResponses(const std::string& accuracy_log, const std::string& test_log);

// Writes those responses of the accuracy run that the test has sampled, for the model's script to score.
void WriteBaseline(const std::string& accuracy_log, const std::string& test_log, const std::string& path);

// TEST01 must be about as fast as the result's run, and TEST04 must not be faster.
Verification VerifySpeed(const std::string& test, const DetailLog& reference, const DetailLog& tested);

// It is the figure that the test's file gives for a run, or 0.
double ScoreOf(const std::string& test, const DetailLog& log);

// Returns the reference score in a test's verify_performance.txt, unless it is that of `reference`.
std::optional<double> OtherReference(const std::string& test, const std::string& text,
                                     const DetailLog& reference);

// TEST06 checks the tokens of a language model. Each has `size` bytes, which the log does not say.
Verification VerifyTokens(const std::string& test_log, const Model& model, bool offline, size_t size);

// TEST07 holds the output of the model's accuracy script against a threshold.
Verification VerifyScore(const std::string& output, const Model& model);

// TEST08 compares the normalised entropy of each prediction with the accuracy run's.
Verification VerifyEntropy(const std::string& accuracy_log, const std::string& test_log);

// TEST09 holds the mean length of the responses between two bounds.
Verification VerifyLength(const std::string& test_log, const Model& model);

}  // namespace mlcomply::compliance::inference
