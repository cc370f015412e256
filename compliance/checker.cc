#include "compliance/checker.h"

#include <fmt/format.h>

#include "compliance/log_check.h"
#include "compliance/reader/file_reader.h"
#include "logger/status.h"

namespace mlcomply::compliance {

Checker::Checker(CheckOptions options, const RuleBook& book)
    : options_(std::move(options)), known_(book.rulesets()) {
  if (options_.level != 1 && options_.level != 2) throw Error("the level must be 1 or 2");
  for (const Ruleset ruleset : known_) {
    if (!options_.usage.empty() && ruleset.usage != ParseUsage(options_.usage)) continue;
    if (!options_.ruleset.empty() && ruleset.round != ParseRound(options_.ruleset)) continue;
    candidates_.push_back(book.Select(ruleset, options_.level));
  }
  if (candidates_.empty()) {
    const char* space = options_.usage.empty() || options_.ruleset.empty() ? "" : " ";
    FailWithoutRules(fmt::format("there are no rules for '{}{}{}'", options_.usage, space, options_.ruleset));
  }
}

void Checker::FailWithoutRules(const std::string& what) const {
  std::vector<std::string> names;
  for (const Ruleset ruleset : known_) names.push_back(ToString(ruleset));
  throw Error(fmt::format("{}; --usage and --ruleset can choose: {}", what, fmt::join(names, ", ")));
}

Report Checker::CheckFile(const std::string& path) const {
  LogCheck check(candidates_);
  ReadPieces(path, [&](std::string_view piece) {
    check.Feed(piece);
    return !check.refused();
  });
  return Conclude(check, path);
}

Report Checker::CheckText(std::string_view log, const std::string& name) const {
  LogCheck check(candidates_);
  check.Feed(log);
  return Conclude(check, name);
}

Report Checker::Conclude(LogCheck& check, const std::string& path) const {
  check.EndInput();
  const std::optional<LineFormat> format = options_.ruleset.empty() ? check.commonest_format() : std::nullopt;
  Engine* chosen = nullptr;
  for (Engine& engine : check.engines()) {
    const RoundRules& rules = engine.rules();
    if (format && *format != FormatOf(rules.ruleset)) continue;
    if (std::ranges::count(rules.benchmarks, engine.benchmark()) > 0) {
      chosen = &engine;
      break;
    }
    if (chosen == nullptr && (!options_.usage.empty() || rules.ruleset.usage == Usage::kTraining))
      chosen = &engine;
  }
  if (chosen == nullptr) FailWithoutRules(path + ": there are no rules for this log's round and benchmark");

  Report report = check.Conclude(*chosen);
  report.path = path;
  if (format)
    std::ranges::move(check.AdviseOnOtherFormats(report.ruleset), std::back_inserter(report.findings));
  report.passed = std::ranges::none_of(report.findings, [&](const Finding& finding) {
    return finding.severity == Severity::kError || options_.strict ||
           (options_.werror && finding.severity == Severity::kWarning);
  });
  return report;
}

}  // namespace mlcomply::compliance
