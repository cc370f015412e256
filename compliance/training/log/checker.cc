#include "compliance/training/log/checker.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/files/file_reader.h"
#include "base/status.h"
#include "compliance/official_config/config_chain.h"
#include "compliance/reader/line_recording.h"
#include "compliance/training/log/fitting_round.h"
#include "compliance/training/log/log_check.h"

namespace mlcomply::compliance {
namespace {

bool IsAboutReading(const Finding& finding) {
  return finding.Is(RuleId::kMalformedRecord) || finding.Is(RuleId::kNoRecords) ||
         finding.Is(RuleId::kRecordTooLarge);
}

bool RestsOnTheRound(const Finding& finding) {
  return finding.Is(RuleId::kUncheckedValue) || finding.Is(RuleId::kEvalSchedule) ||
         finding.Is(RuleId::kStatusMismatch) || finding.Is(RuleId::kMisspeltKey);
}

// What --partial leaves unjudged must not read as a pass.
void NoteWhatIsUnjudged(Report& report) {
  const bool v05 = FormatOf(report.ruleset) == LineFormat::kV05 && report.records > 0;
  if (report.records == 0 ? !report.findings.empty() : !v05 && !report.benchmark.empty()) return;
  report.findings.push_back(MakeFinding(
      RuleId::kNotChecked,
      {.message = v05 ? "0.5.0 sorts a log's lines, so no rule is checked before the log is whole"
                      : "the log has not shown its benchmark and round yet, so their rules are not checked",
       .help = "check it again later"}));
}

}  // namespace

Checker::Checker(CheckOptions options, const RuleBook& book)
    : options_(std::move(options)), book_(book.With(options_.rules)) {
  if (options_.level != 1 && options_.level != 2) throw Error("the level must be 1 or 2");
  const std::vector<Ruleset> known = book_.rulesets();
  for (const Ruleset ruleset : known) {
    if (!options_.usage.empty() && ruleset.usage != ParseUsage(options_.usage)) continue;
    if (!options_.ruleset.empty() && ruleset.round != ParseRound(options_.ruleset)) continue;
    candidates_.push_back(ruleset);
  }
  if (!options_.config.empty()) ChooseForConfig();
  if (!candidates_.empty()) return;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Ruleset ruleset : known) names.push_back(ToString(ruleset));
  throw Error(fmt::format(
      "there are no rules for '{}{}{}'; give the round's official ones with --config, or choose: {}",
      options_.usage, options_.usage.empty() || options_.ruleset.empty() ? "" : " ", options_.ruleset,
      fmt::join(names, ", ")));
}

void Checker::ChooseForConfig() {
  if (options_.partial)
    throw Error("official rule files judge only a whole log; leave out --config or --partial");
  if (!options_.rules.empty())
    throw Error("--config replaces the rules that --rules adds to; give one of them");
  config_ = std::make_shared<ConfigChain>(options_.config);
  const std::optional<Ruleset> folder = config_->FolderRuleset();
  const std::optional<Round> round =
      options_.ruleset.empty() && folder ? folder->round : ParseRound(options_.ruleset);
  if (round && (candidates_.size() != 1 || options_.ruleset.empty())) {
    const Ruleset named{
        !options_.usage.empty() ? ParseUsage(options_.usage) : folder.value_or(Ruleset()).usage, *round};
    if (!Exists(named)) later_round_ = named;
    candidates_ = {Exists(named) ? named : LatestRuleset(named.usage)};
  }
  if (std::erase_if(candidates_, [](Ruleset each) { return FormatOf(each) == LineFormat::kV05; }) > 0 &&
      candidates_.empty())
    throw Error("0.5.0 has no official rule files; leave out --config");
}

Report Checker::CheckFile(const std::string& path, const Observer& observer) const {
  return CheckPath(path, observer, nullptr);
}

Report Checker::CheckFile(const std::string& path, RecordObserver& records) const {
  return CheckPath(path, {}, &records);
}

Report Checker::CheckPath(const std::string& path, const Observer& observer, RecordObserver* records) const {
  std::error_code ignored;
  const bool repeatable = path != "-" && std::filesystem::is_regular_file(path, ignored);
  return Check(
      path, [&](const auto& take) { ReadPieces(path, take); }, repeatable, observer, records);
}

Report Checker::CheckText(std::string_view log, const std::string& name) const {
  return Check(name, [&](const auto& take) { take(log); }, true, {});
}

Report Checker::Check(const std::string& name, const Source& source, bool repeatable,
                      const Observer& observer, RecordObserver* records) const {
  LineRecording recording;
  const Observer record = [&](const MarkedLine& line) {
    recording.Add(line);
    if (observer) observer(line);
  };
  Report report;
  Attempts attempts;
  std::optional<LineFormat> format;
  {
    LogCheck check(book_, candidates_, options_.level, config_ ? record : observer, records);
    source([&](std::string_view piece) {
      check.Feed(piece);
      return !check.refused();
    });
    report = options_.partial ? check.Certain() : check.Finish();
    attempts = check.attempts();
    format = check.commonest_format();
  }
  report.path = name;
  report.partial = options_.partial;
  const auto replay = [&](const Observer& take) {
    if (recording.complete()) return recording.Replay(take);
    if (!repeatable)
      throw Error(
          "--config goes through a log several times, and this stream has more than 16 MiB of records; save "
          "it to a file");
    LineScanner scanner(take);
    source([&](std::string_view piece) {
      scanner.Feed(piece);
      return true;
    });
    scanner.Finish();
  };
  if (config_) {
    ApplyConfig(replay, attempts, report);
  } else if (options_.partial) {
    NoteWhatIsUnjudged(report);
  } else if (repeatable && format) {
    AdviseOnRound(source, *format, report);
  }
  report.passed = Passes(report.findings, options_);
  return report;
}

// A log that fails in the round that was given may pass in its own, which takes a second reading to know.
void Checker::AdviseOnRound(const Source& source, LineFormat format, Report& report) const {
  if (options_.ruleset.empty() || Passes(report.findings, {})) return;
  const std::optional<Ruleset> fitting = FittingRound(book_, format, report.benchmark, report.date_ms);
  const bool named = book_.FindBenchmark(report.ruleset, report.benchmark) == nullptr;
  if (report.records > 0 && (!report.dated || !fitting || fitting == report.ruleset || named)) return;
  LogCheck check(book_, report.records > 0 ? std::vector{*fitting} : book_.rulesets(), options_.level);
  source([&](std::string_view piece) {
    check.Feed(piece);
    return !check.refused();
  });
  const Report own = check.Finish();
  if (report.records == 0) {
    if (own.records > 0 && report.findings[0].Is(RuleId::kNoRecords))
      report.findings[0].help =
          fmt::format("the log fits {}; check it with {}", ToString(own.ruleset), FlagsFor(own.ruleset));
  } else if (Passes(own.findings, {})) {
    report.findings.push_back(MakeFinding(
        RuleId::kOtherRound,
        {.message = fmt::format("the log's date fits {}, in which it passes", ToString(own.ruleset)),
         .help = fmt::format("unless it is submitted to {}, check it with {}", ToString(report.ruleset),
                             FlagsFor(own.ruleset))}));
  }
}

// The built-in rules keep their say on reading the log, and their advice.
void Checker::ApplyConfig(const std::function<void(const Observer&)>& replay, const Attempts& attempts,
                          Report& report) const {
  std::vector<Finding>& findings = report.findings;
  const bool relaunched =
      std::erase_if(findings, [](const Finding& each) { return each.Is(RuleId::kSecondAttempt); }) > 0;
  std::ranges::move(std::exchange(report.folded, {}), std::back_inserter(findings));
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.severity == Severity::kAdvice ? later_round_ && RestsOnTheRound(finding)
                                                 : !IsAboutReading(finding);
  });
  const LineFormat format = FormatOf(report.ruleset);
  report.ruleset = later_round_.value_or(report.ruleset);
  const auto too_large = [](const Finding& finding) { return finding.Is(RuleId::kRecordTooLarge); };
  if (report.records == 0 || std::ranges::any_of(findings, too_large)) return;
  try {
    if (!relaunched) {
      std::ranges::move(config_->Check(replay, format), std::back_inserter(findings));
    } else {
      std::vector<Finding> last = config_->Check(
          [&](const Observer& take) {
            replay([&](const MarkedLine& line) {
              if (line.number >= attempts.last_line) take(line);
            });
          },
          format);
      std::ranges::copy_if(findings, std::back_inserter(last),
                           [&](const Finding& each) { return each.line >= attempts.last_line; });
      std::ranges::move(config_->Check(replay, format), std::back_inserter(findings));
      FoldIntoSecondAttempt(report, attempts, last);
    }
  } catch (const Error& error) {
    throw Error(report.path + ": " + error.what());
  }
  SortFindings(findings);
}

}  // namespace mlcomply::compliance
