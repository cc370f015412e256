#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compliance/engine/history.h"
#include "compliance/engine/near_miss.h"
#include "compliance/engine/rule_judge.h"
#include "compliance/engine/run_review.h"

namespace mlcomply::compliance {

// Judges a log one event at a time, in memory that does not grow with it.
//
// The log itself says which rules apply, often after the records that they judge. So every rule judges
// from the first record on, until the log's division, benchmark or optimizer rules it out.
class Engine {
 public:
  // The rules must outlive the engine.
  explicit Engine(const RoundRules& rules);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Of any other record, Accept reads only the key and the time.
  bool Wants(std::string_view key) const {
    return !rules_.prefix_lines().empty() || v05_ || rules_.Find(key) != nullptr;
  }

  void Accept(const Event& event, const Place& place);

  // Call once, at the end of the log. The findings are in the order of SortFindings.
  std::vector<Finding> Finish();

  // What no later record can put right and, as advice, the settings that are still missing once an
  // evaluation has come. In 0.5.0, which sorts a log's lines, nothing is certain before the end.
  std::vector<Finding> Certain() const;

  // Grows whenever Certain may have a new finding.
  int64_t revision() const { return revision_; }

  const RoundRules& rules() const { return rules_; }

  // Each is empty while the log names none.
  const std::string& benchmark() const { return benchmark_.name; }
  const std::string& division() const { return division_.name; }

 private:
  // What the first record of a selecting key says.
  struct Selection {
    bool made = false;
    std::string name;  // Empty if the value is no text.
    std::string shown;
    KeptPlace place;

    void Make(const Value& value, const Place& at);
    bool Fits(const std::string& wanted) const { return wanted.empty() || wanted == name; }
  };

  struct HeldRecord {
    Event event;
    int64_t line;
  };

  void Judge(const Event& event, const Place& place);
  void AcceptV05(const Event& event, const Place& place);
  RuleJudge& JudgeOf(size_t line);
  bool Applies(const RoundRules::Line& line) const;
  bool RuledOut(const RoundRules::Line& line) const;
  bool MayApply(const RoundRules::Line& line) const;
  std::vector<int> DeepestSections(bool (Engine::*counts)(const RoundRules::Line&) const) const;
  void Overrule(const RoundRules::Line& line, int deepest, std::vector<Charge>& charges, size_t begin) const;
  std::vector<Charge> StandingCharges();
  std::vector<Finding> OnePerCause(const std::vector<Charge>& charges) const;
  std::optional<bool> TargetReached() const;
  std::optional<Finding> CheckBenchmark() const;

  const RoundRules& rules_;
  const bool v05_;
  History history_;
  std::vector<std::unique_ptr<RuleJudge>> judges_;  // One for each line, made when it is first needed.
  RunReview review_;
  StrayKeys stray_keys_;
  Selection division_;
  Selection benchmark_;
  int64_t revision_ = 0;

  // 0.5.0 takes a log's distinct lines in sorted order. That matters only for the keys that are
  // counted or ordered, so their first few lines wait here until the end.
  std::map<std::string, std::map<std::string, HeldRecord>> held_by_key_;
  std::string first_in_order_;
};

}  // namespace mlcomply::compliance
