#pragma once

#include <string>
#include <vector>

#include "compliance/rules/rule_book.h"

namespace mlcomply::compliance {

// What submission.yaml says for one round.
struct SubmissionRules {
  bool checks_systems_and_seeds = false;
  bool reads_top_level_params = false;
  bool wants_whole_output = false;
  std::vector<std::string> system_fields{};
  std::vector<std::string> text_fields{};
  std::vector<std::string> statuses{};  // Any, if empty.
  std::vector<std::string> benchmarks{};
};

SubmissionRules SubmissionRulesOf(Ruleset ruleset, const RuleBook& book = RuleBook::Builtin());

}  // namespace mlcomply::compliance
