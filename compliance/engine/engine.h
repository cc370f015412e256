#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compliance/engine/history.h"
#include "compliance/engine/rule_evaluator.h"
#include "compliance/engine/unknown_keys.h"

namespace mlcomply::compliance {

// Applies a round's rules to any suite's events, one at a time, in memory that does not grow with the log.
//
// A log often says which rules apply only after the records that they judge. So every rule is evaluated
// from the first record on, until the division, the benchmark or its own `when` rules it out.
class Engine {
 public:
  // The rules must outlive the engine.
  explicit Engine(const RoundRules& rules);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Call each at most once. Until then, only the sections common to all divisions or benchmarks count.
  void SelectDivision(std::string name);
  void SelectBenchmark(std::string name);

  // Of any other record, Accept reads only the key.
  bool Wants(std::string_view key) const { return !rules_.prefix_lines().empty() || UseOf(key) != nullptr; }

  void Accept(const Event& event, const Place& place);

  // Judges the log as if it ended here. There is one finding for each cause, in the order of the rules.
  std::vector<Finding> Finish();

  // What no later record can put right and, as advice, each missing key whose rule `is_overdue`.
  std::vector<Finding> FindingsSoFar(const std::function<bool(const Rule&)>& is_overdue) const;

  // Grows whenever FindingsSoFar may have a new finding.
  int64_t revision() const { return revision_; }

  // Whether every `target` that applies was met. Empty if no record was held against one.
  std::optional<bool> TargetReached() const;

  // The record that first met a `target`, with its key, time and metadata. Null if none did.
  const Event* FirstOnTarget() const;

  // Call after Finish. Advice on each key that is nearly one which the rules would have checked. `is_known`
  // says which keys are in use for something else.
  std::vector<Finding> FindMisspeltKeys(const std::vector<Finding>& findings,
                                        const UnknownKeys::IsKnownKey& is_known) const;

  // Call after Finish. Whether a rule of this added file applied, and had a record or a count to check.
  bool HasApplied(const std::string& file) const;

  const RoundRules& rules() const { return rules_; }
  const History& history() const { return history_; }

 private:
  // A record's key is asked for twice, and most records have the key of the one before.
  const RoundRules::KeyUse* UseOf(std::string_view key) const {
    if (key != latest_key_) latest_use_ = rules_.Find(latest_key_ = key);
    return latest_use_;
  }

  void NoteSelection();
  RuleEvaluator& EvaluatorOf(size_t line);
  bool Applies(const RoundRules::Line& line) const;
  bool RuledOut(const RoundRules::Line& line) const;
  bool IsKnownKey(std::string_view key) const;
  bool MayApply(const RoundRules::Line& line) const;
  std::vector<int> DeepestSections(bool (Engine::*counts)(const RoundRules::Line&) const) const;
  void Overrule(const RoundRules::Line& line, int deepest, std::vector<PendingFinding>& pending_findings,
                size_t begin) const;
  std::vector<PendingFinding> ApplicableFindings();
  std::vector<Finding> OnePerCause(const std::vector<PendingFinding>& pending_findings) const;

  const RoundRules& rules_;
  History history_;
  std::vector<std::unique_ptr<RuleEvaluator>>
      evaluators_;               // One for each line, made when it is first needed.
  std::vector<bool> ruled_out_;  // For each line.
  UnknownKeys unknown_keys_;
  std::optional<std::string> division_;
  std::optional<std::string> benchmark_;
  int64_t revision_ = 0;
  mutable std::string latest_key_;
  mutable const RoundRules::KeyUse* latest_use_ = rules_.Find("");
};

}  // namespace mlcomply::compliance
