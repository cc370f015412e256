#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/engine/conditions.h"
#include "compliance/engine/names_check.h"
#include "compliance/engine/record_aggregator.h"
#include "compliance/engine/schedule_check.h"
#include "compliance/findings/finding.h"

namespace mlcomply::compliance {

// The order that a wrong-order finding asks for.
struct RequiredOrder {
  bool operator==(const RequiredOrder&) const = default;

  std::string earlier{};
  std::string later{};  // Empty if any record that lies in the wrong stretch is meant.
};

// A finding, with what the engine needs to decide whether it counts.
struct PendingFinding {
  Finding finding{};
  // Whether a deeper section that names the key overrules it.
  bool replaceable = true;
  // It is left out if one of these keys is found missing or wrong, which is then the one cause.
  std::vector<std::string> causes{};
  RequiredOrder order{};
  // Whether the record came before any record of `order.earlier`, which its rule waits for.
  bool too_early = false;
  std::string_view rule_help{};  // The `help` field of its rule, if that has one.
};

// Holds the records of a log against one rule. Its memory does not grow with the log: each fault is
// kept for the first record that has it, and counted for the others.
class RuleEvaluator {
 public:
  // `history` is kept up to date by the caller, who adds each record after it is judged.
  RuleEvaluator(const Rule& rule, const History& history);

  void Accept(const Event& event, const Place& place);

  // Appends all that is wrong if no more records follow.
  void Finish(std::vector<PendingFinding>& pending_findings);

  // Appends what is wrong whatever records follow.
  void FindingsSoFar(std::vector<PendingFinding>& pending_findings) const;

  // Of the kinds of fault that records have had.
  size_t fault_count() const { return faults_.size(); }

  // Whether a record has met the rule's target; empty if none was held against one.
  std::optional<bool> target_met() const;

  // The first record that met it, or null.
  const Event* first_on_target() const {
    return finished_ ? finished_->first_on_target() : first_on_target_ ? &*first_on_target_ : nullptr;
  }

  // False if the rule holds only because the log has no record for it.
  bool has_checked() const {
    return (finished_ ? finished_->evaluated_ : evaluated_) > 0 || rule_.count != Count::kAny ||
           rule_.at_least > 0 || !rule_.refusal.empty();
  }

 private:
  struct Kept {
    Event event;
    KeptPlace place;
  };

  RecordContext ContextOf(const Event& event) const;

  // `fault` names the check within the rule. `describe` is called only the first time.
  template <class Describe>
  void Raise(const std::string& fault, const Place& place, const Describe& describe);

  void FinishInPlace(std::vector<PendingFinding>& pending_findings);
  void Evaluate(const Event& event, const Place& place);
  bool CheckOrder(const Event& event, const Place& place);
  bool CheckInterval(const Interval& interval, bool inside, const Event& event, const Place& place);
  bool CheckMembers(const Event& event, const Place& place);
  void CheckValue(const Event& event, const Place& place);
  void RaiseTooEarly(const Event& event, const Place& place, const std::string& needed_key);
  void RaiseUnmet(const Condition& condition, const Outcome& outcome, const Event& event, const Place& place);
  void CheckTarget(const Event& event, const Place& place, bool complete);
  void CheckSome(const Event& event, const Place& place);
  void FillInKeyAndHelp(std::span<PendingFinding> pending_findings) const;
  std::optional<PendingFinding> CheckCount() const;
  std::optional<PendingFinding> CheckGoal() const;
  std::vector<std::string> KeysRead() const;

  const Rule& rule_;
  const History& history_;
  int64_t evaluated_ = 0;
  std::map<std::string, PendingFinding> faults_;
  // The rule's `target` or `some`, and the record that came nearest to it.
  bool goal_met_ = false;
  double nearest_distance_ = std::numeric_limits<double>::infinity();
  std::optional<Kept> nearest_;
  std::optional<Event> first_on_target_;
  // Advice does not mind the order of hyperparameters, so a record that came too early waits here.
  std::optional<Kept> postponed_;
  std::optional<NamesCheck> names_check_;
  std::optional<ScheduleCheck> schedule_;
  std::optional<RecordAggregator> aggregator_;
  std::shared_ptr<RuleEvaluator> finished_;  // It is the copy on which Finish has judged what was waiting.
};

}  // namespace mlcomply::compliance
