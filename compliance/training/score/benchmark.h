#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/rules/rule_book.h"

namespace mlcomply::compliance {

struct QualityTarget {
  std::string metric;  // Empty where the benchmark has only one.
  double bound;
};

// What the rules of one round say about scoring a benchmark.
struct Benchmark {
  // Whether all runs of a result must agree on this key.
  bool IsHyperparameter(std::string_view key) const;

  std::string name{};
  int runs = 0;  // 0 if the round has no such benchmark, or its file does not say.
  int trimmed = 1;
  std::string progress = "epoch_num";
  std::string quality_key = "eval_accuracy";
  std::vector<QualityTarget> targets{};  // Of the closed division.
  // The rule with the target, if several records make one evaluation. It lives as long as the book.
  const Rule* gathered = nullptr;
  std::set<std::string, std::less<>> settings{};  // The keys that its closed division wants once.
};

Benchmark DescribeBenchmark(const RuleBook& book, Ruleset ruleset, std::string_view name);

}  // namespace mlcomply::compliance
