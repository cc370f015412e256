#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compliance/engine/engine.h"
#include "compliance/training/log/lifecycle_check.h"

namespace mlcomply::compliance {

// Judges a Training log's events under one round. It tells the engine the division and the benchmark that the
// log names, and adds the checks that are the same for every benchmark.
class RoundCheck {
 public:
  // The rules must outlive the check.
  explicit RoundCheck(const RoundRules& rules);

  // Of any other record, Accept reads only the key and the time.
  bool Wants(std::string_view key) const;

  void Accept(const Event& event, const Place& place);

  // Judges the log as if it ended here. The findings are in the order of SortFindings.
  std::vector<Finding> Finish();

  // What no later record can put right and, as advice, the settings that are still missing once an
  // evaluation has come. In 0.5.0, which sorts a log's lines, nothing is certain before the end.
  std::vector<Finding> Certain() const;

  // Grows whenever Certain may have a new finding.
  int64_t revision() const { return engine_.revision() + std::ssize(notes_); }

  // Call after Finish; see Engine::HasApplied.
  bool HasApplied(const std::string& file) const { return engine_.HasApplied(file); }

  const RoundRules& rules() const { return engine_.rules(); }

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
  };

  struct HeldRecord {
    Event event;
    int64_t line;
  };

  void AcceptV05(const Event& event, const Place& place);
  void FinishV05();
  std::optional<Finding> CheckBenchmark() const;
  void NoteOnce(RuleId rule, const Event& event, const Place& place, std::string_view meaning,
                const char* help);
  void AddNotes(std::vector<Finding>& findings) const;
  void ExplainOpenTarget(std::vector<Finding>& findings) const;

  const bool v05_;
  Engine engine_;
  LifecycleCheck lifecycle_;
  Selection division_;
  Selection benchmark_;
  std::vector<Finding> notes_;
  KeptValue final_quality_;  // Kept only in the open division.

  // 0.5.0 takes a log's distinct lines in sorted order. That matters only for the keys that are
  // counted or ordered, so their first few lines wait here until the end.
  std::map<std::string, std::map<std::string, HeldRecord>> held_by_key_;
  std::string first_in_order_;
};

}  // namespace mlcomply::compliance
