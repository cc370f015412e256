#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compliance/findings/rule_table.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// Tells findings of one rule apart, where that has consequences.
enum class Cause : uint8_t {
  kUnspecified,
  kMissingMember,  // Of a malformed record: it is whole, but lacks a part such as its key.
  kCutOff,         // Of a malformed record: the file ends inside it.

};

// One thing that is wrong with a log. docs/findings.md explains each rule id.
struct Finding {
  bool Is(RuleId id) const { return rule == InfoOf(id).name; }

  Severity severity = Severity::kError;
  std::string rule{};  // A name of kRuleTable, or the `advice` of a rule file.
  std::string key{};   // Empty if no key is to blame.
  int64_t line = 0;    // 0 if no line is.
  std::string message{};
  std::string expected{};
  std::string found{};
  std::string help{};
  std::string excerpt{};  // The record, as raw bytes.
  int64_t repeats = 0;    // How many later records have the same fault.
  std::string file{};     // Empty in the report on one log.
  Cause cause = Cause::kUnspecified;
  bool hidden = false;  // By --only or --ignore. It is not shown, and still counts.
};

// Returns `details` with the rule's name and this severity.
inline Finding MakeFinding(RuleId id, Severity severity, Finding details) {
  details.rule = InfoOf(id).name;
  details.severity = severity;
  return details;
}

// With the rule's usual severity.
inline Finding MakeFinding(RuleId id, Finding details) {
  return MakeFinding(id, InfoOf(id).severity, std::move(details));
}

// Ends the help where today's official tools ask more of a round than it asked at its time.
inline constexpr std::string_view kYoungerRule =
    "; this rule is younger than the round, which accepted results that break it";

// Which findings besides errors fail a verdict.
struct Strictness {
  bool werror = false;  // A warning fails it.
  bool strict = false;  // A warning or advice fails it.
};

inline bool Fails(const Finding& finding, Strictness strictness = {}) {
  return finding.severity == Severity::kError || strictness.strict ||
         (strictness.werror && finding.severity == Severity::kWarning);
}

// `options` may be any with the members of Strictness.
template <class Options = Strictness>
bool Passes(const std::vector<Finding>& findings, const Options& options = {}) {
  return std::ranges::none_of(findings, [&](const Finding& each) {
    return Fails(each, {options.werror, options.strict});
  });
}

// A second attempt first, since it explains the rest; then errors; then by line, those without one last.
inline void SortFindings(std::vector<Finding>& findings) {
  const auto rank = [](const Finding& finding) {
    return std::tuple(!finding.Is(RuleId::kSecondAttempt), finding.severity, finding.line == 0, finding.line);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return rank(a) < rank(b); });
}

struct Report {
  std::string path{};
  Ruleset ruleset{};
  std::string benchmark{};  // Empty if the log names none.
  std::string division{};
  int64_t records = 0;
  bool resembles_a_log = false;  // Even if it has no record of this round.
  bool dated = false;            // Whether a record has a time that says which round it is from.
  bool partial = false;          // The verdict is on what is certain so far.
  bool passed = false;
  std::vector<Finding> findings{};
  // In a log with a second attempt, the findings which that one finding stands for.
  std::vector<Finding> folded{};
  double date_ms = 0;  // If it is `dated`.
};

}  // namespace mlcomply::compliance
