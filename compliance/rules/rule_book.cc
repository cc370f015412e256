#include "compliance/rules/rule_book.h"

#include <algorithm>

#include "compliance/rules/embedded_files.h"
#include "compliance/rules/rule_loader.h"

namespace mlcomply::compliance {
namespace {

bool Covers(const std::vector<RoundRange>& ranges, Ruleset ruleset) {
  return std::ranges::any_of(ranges, [&](const RoundRange& range) { return range.Contains(ruleset); });
}

}  // namespace

const RuleBook& RuleBook::Builtin() {
  static const RuleBook book = [] {
    std::vector<RuleFile> files;
    for (const EmbeddedFile& file : EmbeddedRuleFiles()) files.push_back(ParseRuleFile(file.name, file.text));
    return RuleBook(std::move(files));
  }();
  return book;
}

std::vector<Ruleset> RuleBook::rulesets() const {
  std::vector<Ruleset> covered;
  for (const Usage usage : {Usage::kTraining, Usage::kHpc, Usage::kDemo}) {
    const std::span<const Round> rounds = RoundsOf(usage);
    for (auto round = rounds.rbegin(); round != rounds.rend(); ++round) {
      const auto is_common = [&](const RuleFile& file) {
        return file.benchmark.empty() && Covers(file.rounds, {usage, *round});
      };
      if (std::ranges::any_of(files_, is_common)) covered.push_back({usage, *round});
    }
  }
  return covered;
}

RoundRules RuleBook::Select(Ruleset ruleset, int level) const {
  // Level 1 of 0.5.0 is the same for every benchmark.
  RoundRules selected{ruleset, {}, FormatOf(ruleset) != LineFormat::kV05 || level > 1, {}};
  for (const RuleFile& file : files_) {
    if (!Covers(file.rounds, ruleset)) continue;
    if (!file.benchmark.empty()) selected.benchmarks.push_back(file.benchmark);
    for (Section section : file.sections) {
      std::erase_if(section.rules, [&](const Rule& rule) {
        return rule.level > level || (!rule.rounds.empty() && !Covers(rule.rounds, ruleset));
      });
      selected.sections.push_back(std::move(section));
    }
  }
  return selected;
}

}  // namespace mlcomply::compliance
