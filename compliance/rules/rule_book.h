#pragma once

#include <string>
#include <vector>

#include "compliance/rules/rule.h"

namespace mlcomply::compliance {

// The rules of one round, for all its divisions and benchmarks.
struct RoundRules {
  Ruleset ruleset{};
  std::vector<std::string> benchmarks{};
  bool needs_known_benchmark = true;
  std::vector<Section> sections{};
};

class RuleBook {
 public:
  explicit RuleBook(std::vector<RuleFile> files) : files_(std::move(files)) {}

  static const RuleBook& Builtin();

  const std::vector<RuleFile>& files() const { return files_; }

  // Those that have common rules; by usage, the newest first.
  std::vector<Ruleset> rulesets() const;

  RoundRules Select(Ruleset ruleset, int level) const;

 private:
  std::vector<RuleFile> files_;
};

}  // namespace mlcomply::compliance
