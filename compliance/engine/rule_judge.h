#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compliance/engine/conditions.h"
#include "compliance/engine/history.h"
#include "compliance/finding.h"
#include "compliance/rules/rule.h"

namespace mlcomply::compliance {

// A finding, with what the engine needs to decide whether it counts.
struct Charge {
  Finding finding{};
  // Whether a deeper section that names the key overrules it.
  bool replaceable = true;
  // It is left out if this key is found missing or wrong, which is then the one cause.
  std::string cause{};
};

// Holds the records of a log against one rule. Its memory does not grow with the log: each fault is
// kept for the first record that has it, and counted for the others.
class RuleJudge {
 public:
  // `history` is kept up to date by the caller, who adds each record after it is judged.
  RuleJudge(const Rule& rule, const History& history) : rule_(rule), history_(history) {}

  const Rule& rule() const { return rule_; }

  void Judge(const Event& event, const Place& place);

  // All that is wrong if the log ends here.
  std::vector<Charge> Conclude() const;

 private:
  // `fault` names the check within the rule. `describe` is called only the first time.
  template <class Describe>
  void Raise(const std::string& fault, const Place& place, const Describe& describe);

  void JudgeOrder(const Event& event, const Place& place);
  void JudgeMembers(const Event& event, const Place& place);
  void RaiseTooEarly(const Event& event, const Place& place, const std::string& needed_key);
  void RaiseUnmet(const Condition& condition, const Outcome& outcome, const Event& event, const Place& place);
  void JudgeTarget(const Event& event, const Place& place);
  void JudgeSome(const Event& event, const Place& place);
  std::optional<Charge> ConcludeCount() const;
  std::optional<Charge> ConcludeGoal() const;

  const Rule& rule_;
  const History& history_;
  int64_t judged_ = 0;
  std::map<std::string, Charge> charges_;
  // The rule's `target` or `some`, and the record that came nearest to it.
  bool goal_met_ = false;
  double nearest_distance_ = std::numeric_limits<double>::infinity();
  KeptPlace nearest_;
  std::string nearest_found_;
};

}  // namespace mlcomply::compliance
