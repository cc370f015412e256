// The answers that are alike in both suites.
#pragma once

#include <string>
#include <vector>

#include "compliance/submission/assembly.h"
#include "compliance/suite/answer.h"

namespace mlcomply::compliance {

Block BlockOf(const std::vector<LeftOut>& left_out);
Value ToValue(const std::vector<LeftOut>& left_out);

// Puts what was assembled before the answer of the audit.
Answer AnswerOf(const Assembly& assembly, Answer audit);

struct SettingDifference {
  std::string key;
  Value a;  // It is null if that side does not have the key.
  Value b;
};

// There are none unless both values are objects.
std::vector<SettingDifference> Differences(const Value& a, const Value& b);

struct ComparedSide {
  std::string headline;  // It ends with a line feed.
  Value::Object fields;
};

Answer AnswerOfComparison(ComparedSide a, ComparedSide b, const std::vector<SettingDifference>& settings,
                          const std::vector<SettingDifference>& systems);

Block BlockOf(const std::vector<SettingDifference>& differences, std::string title);
Value ToValue(const std::vector<SettingDifference>& differences);

// A published result with the same benchmark and accelerator.
struct RankedResult {
  std::string name;
  double figure;
  double accelerators;
  bool own = false;
};

// Ranks the one that is `own` among the others, by the speed for each accelerator.
struct Ranking {
  std::string title;
  std::string unit;
  bool lower_is_better = false;
  // Whether more accelerators are meant to improve the figure in proportion. A latency does not.
  bool scales = true;
  std::vector<RankedResult> results{};
};

Answer AnswerOf(Ranking ranking);

}  // namespace mlcomply::compliance
