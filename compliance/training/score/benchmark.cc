#include "compliance/training/score/benchmark.h"

#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

// A target has two bounds, of which one only keeps out nonsense.
std::optional<double> TellingBound(const Condition& condition) {
  using Relation = Test::Relation;
  for (const Relation relation : {Relation::kMin, Relation::kMax, Relation::kAbove}) {
    for (const Test& test : condition.tests) {
      const auto* literal = std::get_if<Value>(&test.operand);
      const double bound = literal == nullptr ? 0 : literal->ToNumber().value_or(0);
      if (test.relation == relation && bound > 0) return bound;
    }
  }
  return std::nullopt;
}

void TakeTarget(const Rule& rule, Benchmark& benchmark) {
  benchmark.quality_key = rule.aggregation ? rule.aggregation->key : rule.key;
  if (rule.aggregation) {
    benchmark.gathered = &rule;
    benchmark.progress = rule.aggregation->by.member;
  }
  for (const Condition& condition : rule.target) {
    if (const auto bound = TellingBound(condition))
      benchmark.targets.push_back({condition.subject.member, *bound});
  }
}

}  // namespace

bool Benchmark::IsHyperparameter(std::string_view key) const {
  // A log may count in these what the run has used.
  if (key == tag::kSeed.name || key == tag::kTrainSamples.name || key == tag::kEvalSamples.name) return false;
  return settings.contains(key) || key.starts_with("opt_") || key == tag::kGlobalBatchSize.name ||
         key == tag::kGradientAccumulationSteps.name;
}

Benchmark DescribeBenchmark(const RuleBook& book, Ruleset ruleset, std::string_view name) {
  Benchmark benchmark{.name = std::string(name)};
  const RuleFileHead* head = book.FindBenchmark(ruleset, name);
  if (head == nullptr) return benchmark;
  benchmark.runs = head->runs;
  benchmark.trimmed = head->trimmed;
  if (!head->progress.empty()) benchmark.progress = head->progress;
  for (const auto& [section, rule, key_index] : book.Select(ruleset, 2).lines()) {
    if (section->benchmark != name || section->division == "open") continue;
    if (rule->count == Count::kOnce) benchmark.settings.insert(rule->key);
    if (!rule->target.empty() && benchmark.targets.empty()) TakeTarget(*rule, benchmark);
  }
  return benchmark;
}

}  // namespace mlcomply::compliance
