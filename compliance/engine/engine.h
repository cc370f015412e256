#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compliance/engine/history.h"
#include "compliance/engine/rule_judge.h"
#include "compliance/rules/rule_book.h"

namespace mlcomply::compliance {

// Judges a log one event at a time, in memory that does not grow with it.
//
// The log itself says which sections apply, often after the records that they judge. So every
// section judges from the first record on, until the log's division or benchmark rules it out.
class Engine {
 public:
  // The rules must outlive the engine.
  explicit Engine(const RoundRules& rules);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  void Accept(const Event& event, const Place& place);

  // Call once, at the end of the log. Errors come first, then by line.
  std::vector<Finding> Finish();

  const RoundRules& rules() const { return rules_; }

  // Empty while the log names none.
  std::string benchmark() const;

 private:
  struct Judged {
    const Section* section;
    RuleJudge judge;
  };

  struct HeldRecord {
    Event event;
    int64_t line;
  };

  void Judge(const Event& event, const Place& place);
  void AcceptV05(const Event& event, const Place& place);
  bool Applies(const Section& section) const;
  bool RuledOut(const Section& section) const;
  std::vector<Charge> StandingCharges() const;
  std::optional<Finding> CheckBenchmark() const;
  void AddNearMiss(Finding& missing) const;

  const RoundRules& rules_;
  const bool v05_;
  History history_;
  std::deque<Judged> judges_;
  std::unordered_map<std::string, std::vector<Judged*>> judges_by_key_;
  std::vector<Judged*> prefix_judges_;

  std::optional<Value> division_;
  std::optional<Value> benchmark_;
  KeptPlace benchmark_place_;
  std::map<std::string, int64_t> other_keys_;  // With their first line, to name a near miss.

  // 0.5.0 takes a log's distinct lines in sorted order. That matters only for the keys that are
  // counted or ordered, so their first few lines wait here until the end.
  std::map<std::string, std::map<std::string, HeldRecord>> held_by_key_;
  std::string first_in_order_;
};

}  // namespace mlcomply::compliance
