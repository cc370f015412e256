// What Training's commands say, in the model that every format is rendered from.
#pragma once

#include <vector>

#include "compliance/suite/answer.h"
#include "compliance/training/assemble/assemble.h"
#include "compliance/training/plan/plan.h"
#include "compliance/training/profile/comparison.h"

namespace mlcomply::compliance {

// Only with `for_page` does the answer get its plots.
Answer AnswerOf(const Result& result, bool for_page = false);
Answer AnswerOf(const Audit& audit, bool for_page = false);
Answer AnswerOf(const Plan& plan);
Answer AnswerOf(const Profile& profile);
Answer AnswerOf(const Comparison& comparison);

// They show the quality against progress for each metric, the runs' timeline, and the reference points.
std::vector<Block> PlotsOf(const Result& result);

// These are the official summarizer's tables. Throws an Error if the audits are of several rounds.
Spreadsheets TablesOf(const std::vector<Audit>& audits);

}  // namespace mlcomply::compliance
