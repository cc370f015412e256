// What Inference's commands say, in the model that every format is rendered from.
#pragma once

#include <vector>

#include "compliance/inference/audit/audit.h"
#include "compliance/inference/plan/plan.h"
#include "compliance/inference/result/answer.h"

namespace mlcomply::compliance::inference {

// Only with `for_page` does the answer get its index, its plots and each organisation's details.
Answer AnswerOf(const Audit& audit, bool for_page = false);
Answer AnswerOf(const Plan& plan, const Names& written);

// A run's log, with the verdict on it or on its result.
struct ShownRun {
  DetailLog log;
  Result result;
};
Answer AnswerOf(const ShownRun& run);
Answer AnswerOfComparison(const ShownRun& a, const ShownRun& b);

// It gives the round's models or, with one, what its results must meet.
Answer AnswerOfRules(const RoundRules& rules, const Model* model);

// The official checker's table has a row for each result that passes, and a second if it has power.
Worksheet SummarySheet(const std::vector<Audit>& audits);

// These are the sheets of the published table, made from that one.
std::vector<Worksheet> PublishedSheets(const Worksheet& summary);

}  // namespace mlcomply::compliance::inference
