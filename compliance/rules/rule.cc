#include "compliance/rules/rule.h"

#include <algorithm>

namespace mlcomply::compliance {
namespace {

using Inputs = std::vector<Formula::Input>;
using InputKind = Formula::Input::Kind;

void AddInputs(const Operand& operand, Inputs& inputs) {
  if (const auto* lookup = std::get_if<Lookup>(&operand)) inputs.push_back({InputKind::kValue, lookup->key});
  if (const auto* formula = std::get_if<Formula>(&operand)) {
    std::ranges::copy_if(formula->inputs(), std::back_inserter(inputs),
                         [](const Formula::Input& input) { return input.kind != InputKind::kOwnMetadata; });
  }
}

void AddInputs(const Condition& condition, Inputs& inputs) {
  if (condition.subject.reads_key()) inputs.push_back({InputKind::kValue, condition.subject.member});
  for (const Test& test : condition.tests) AddInputs(test.operand, inputs);
}

void AddInputs(const std::string& key, Inputs& inputs) { inputs.push_back({InputKind::kPlace, key}); }

template <class T>
void AddInputs(const std::vector<T>& parts, Inputs& inputs) {
  for (const T& part : parts) AddInputs(part, inputs);
}

}  // namespace

bool Covers(const std::vector<RoundRange>& ranges, Ruleset ruleset) {
  return std::ranges::any_of(ranges, [&](const RoundRange& range) { return range.Contains(ruleset); });
}

std::vector<Formula::Input> InputsOf(const Rule& rule) {
  Inputs inputs;
  AddInputs(rule.after, inputs);
  AddInputs(rule.before, inputs);
  for (const auto* intervals : {&rule.inside, &rule.outside}) {
    for (const Interval& interval : *intervals) {
      AddInputs(interval.from, inputs);
      AddInputs(interval.to, inputs);
    }
  }
  AddInputs(rule.each, inputs);
  AddInputs(rule.either, inputs);
  AddInputs(rule.target, inputs);
  AddInputs(rule.some, inputs);
  if (rule.schedule) AddInputs(rule.schedule->every, inputs);
  if (rule.schedule && rule.schedule->first) AddInputs(*rule.schedule->first, inputs);
  return inputs;
}

std::vector<std::string> KeysOf(const Rule& rule) {
  std::vector<std::string> keys = {rule.key};
  keys.insert(keys.end(), rule.or_keys.begin(), rule.or_keys.end());
  if (rule.when) keys.push_back(rule.when->key);
  if (rule.aggregation) keys.push_back(rule.aggregation->key);
  for (Formula::Input& input : InputsOf(rule)) keys.push_back(std::move(input.key));
  return keys;
}

}  // namespace mlcomply::compliance
