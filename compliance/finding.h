#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "logger/ruleset.h"

namespace mlcomply::compliance {

enum class Severity : uint8_t { kError, kWarning, kAdvice };

// One thing that is wrong with a log. docs/checker.md lists the rule ids.
struct Finding {
  Severity severity = Severity::kError;
  std::string rule{};
  std::string key{};  // Empty if no key is to blame.
  int64_t line = 0;   // 0 if no line is.
  std::string message{};
  std::string expected{};
  std::string found{};
  std::string help{};
  std::string excerpt{};  // The record, as raw bytes.
  int64_t repeats = 0;    // How many later records have the same fault.
  std::string file{};     // Empty in the report on one log.
};

inline constexpr std::string_view kSecondAttempt = "second-attempt";

// Ends the help where today's official tools ask more of a round than it asked at its time.
inline constexpr std::string_view kYoungerRule =
    "; this rule is younger than the round, which accepted results that break it";

// A second attempt first, since it explains the rest; then errors; then by line, those without one last.
inline void SortFindings(std::vector<Finding>& findings) {
  const auto rank = [](const Finding& finding) {
    return std::tuple(finding.rule != kSecondAttempt, finding.severity, finding.line == 0, finding.line);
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
};

}  // namespace mlcomply::compliance
