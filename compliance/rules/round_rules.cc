#include "compliance/rules/round_rules.h"

namespace mlcomply::compliance {

RoundRules::RoundRules(Ruleset ruleset, int level, std::vector<std::string> benchmarks,
                       const std::vector<const Section*>& sections)
    : ruleset_(ruleset), level_(level), benchmarks_(std::move(benchmarks)) {
  for (const Section* section : sections) {
    for (const Rule& rule : section->rules) {
      if (rule.level <= level && (rule.rounds.empty() || Covers(rule.rounds, ruleset))) Add(*section, rule);
    }
  }
}

RoundRules::KeyUse& RoundRules::Mention(const std::string& key) {
  return keys_.try_emplace(key, KeyUse{keys_.size()}).first->second;
}

void RoundRules::Add(const Section& section, const Rule& rule) {
  KeyUse& own = Mention(rule.key);
  (rule.prefixes.empty() ? own.lines : prefix_lines_).push_back(lines_.size());
  if (rule.aggregation && rule.aggregation->key != rule.key)
    Mention(rule.aggregation->key).lines.push_back(lines_.size());
  lines_.push_back({&section, &rule, own.index});

  if (rule.count != Count::kAny && rule.count != Count::kAtLeastOnce) own.first_value = own.order = true;
  if (rule.when) Mention(rule.when->key).first_value = true;
  for (const std::string& key : rule.or_keys) Mention(key);
  for (const Formula& formula : rule.help_formulas) {
    for (const Formula::Input& input : formula.inputs()) Mention(input.key).order = true;
  }
  for (const Formula::Input& input : InputsOf(rule)) {
    KeyUse& read = Mention(input.key);
    read.latest_metadata |= input.kind == Formula::Input::Kind::kMetadata;
    read.all_times |= input.kind == Formula::Input::Kind::kSeconds;
    read.order = own.order = true;
  }
}

}  // namespace mlcomply::compliance
