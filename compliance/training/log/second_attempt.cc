#include "compliance/training/log/second_attempt.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mlcomply::compliance {
namespace {

std::string DescribeLast(const std::optional<std::vector<Finding>>& last, bool partial) {
  if (!last) return "could not be checked by itself";
  const auto errors = std::ranges::count(*last, Severity::kError, &Finding::severity);
  if (errors == 0) return partial ? "has no error so far" : "passes by itself";
  const Finding& first = *std::ranges::find(*last, Severity::kError, &Finding::severity);
  return fmt::format("fails by itself: {}{}{}", first.message,
                     first.line != 0 ? fmt::format(" (line {})", first.line) : "",
                     errors > 1 ? fmt::format(", and {} more", errors - 1) : "");
}

}  // namespace

void FoldIntoSecondAttempt(Report& report, const Attempts& attempts,
                           const std::optional<std::vector<Finding>>& last) {
  SortFindings(report.findings);
  report.folded = std::exchange(report.findings, {});
  const Finding gravest =
      report.folded.empty() ? Finding{.severity = Severity::kAdvice} : report.folded.front();
  const std::string more =
      attempts.count > 2 ? fmt::format(", and the last of {} at line {}", attempts.count, attempts.last_line)
                         : "";
  report.findings.push_back(attempts.second.Locate(MakeFinding(
      RuleId::kSecondAttempt, gravest.severity,
      {.key = gravest.severity == Severity::kAdvice ? "" : gravest.key,
       .message = fmt::format("a second attempt begins at line {}{}; the last attempt {}",
                              attempts.second.line, more, DescribeLast(last, report.partial)),
       .expected = "one run",
       .found = std::to_string(attempts.count),
       .help = fmt::format("give each launch a file of its own; `tail -n +{}` gives the last attempt",
                           attempts.last_line)})));
}

}  // namespace mlcomply::compliance
