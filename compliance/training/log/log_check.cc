#include "compliance/training/log/log_check.h"

#include <fmt/format.h>

#include <utility>

#include "base/text/strings.h"
#include "compliance/reader/record_parser.h"

namespace mlcomply::compliance {
namespace {

constexpr std::array kFormats = {LineFormat::kMllog, LineFormat::kV06, LineFormat::kV05};
constexpr size_t kBeginningBytes = 64;

size_t Index(LineFormat format) { return static_cast<size_t>(format); }

std::string_view RoundsThatUse(LineFormat format) {
  static constexpr std::array<std::string_view, 3> kRounds = {"0.5.0", "0.6.0", "0.7.0 and later"};
  return kRounds[Index(format)];
}

}  // namespace

LogCheck::LogCheck(const RuleBook& book, const std::vector<Ruleset>& candidates, int level,
                   LineObserver observer, RecordObserver* records)
    : observer_(std::move(observer)), scanner_([this](const MarkedLine& line) { Accept(line); }) {
  for (const LineFormat format : kFormats) {
    std::vector<Ruleset> fitting;
    std::ranges::copy_if(candidates, std::back_inserter(fitting),
                         [&](Ruleset each) { return FormatOf(each) == format; });
    if (!fitting.empty()) checks_[Index(format)].emplace(book, std::move(fitting), level, records);
  }
}

void LogCheck::Feed(std::string_view bytes) {
  beginning_ += bytes.substr(0, kBeginningBytes - beginning_.size());
  scanner_.Feed(bytes);
}

bool LogCheck::refused() const {
  return scanner_.oversized_line() != 0 ||
         std::ranges::any_of(checks_, [](const auto& check) { return check && check->refusal(); });
}

void LogCheck::Accept(const MarkedLine& line) {
  if (observer_) observer_(line);
  if (!line.terminated && line.text.size() < MarkerOf(LineFormat::kMllog).size() &&
      MarkerOf(LineFormat::kMllog).starts_with(line.text))
    cut_marker_.emplace(Place{line.number, line.text});
  // Nearly every line is a plain record in a log that has no other format.
  if (auto& check = checks_[Index(LineFormat::kMllog)];
      check && lines_[Index(LineFormat::kMllog)] > 0 && lines_[Index(LineFormat::kV06)] == 0 &&
      !line.may_have_second_marker && line.text.starts_with(":::MLLOG ")) {
    ++lines_[Index(LineFormat::kMllog)];
    return check->Accept({line.number, line.text, line.terminated}, line.text);
  }
  for (const LineFormat format : kFormats) {
    if (!line.may_have_second_marker && !line.text.starts_with(MarkerOf(format))) continue;
    const std::string_view record = line.may_have_second_marker ? FindRecord(line.text, format) : line.text;
    if (record.empty()) continue;
    // 0.6.0's marker begins the later one too. Such a line fails a 0.6.0 log, but does not make it one.
    const bool foreign = format == LineFormat::kV06 && !record.starts_with(":::MLL ");
    int64_t& lines = lines_[Index(format)];
    if (!foreign) ++lines;
    if (foreign && lines == 0 && lines_[Index(LineFormat::kMllog)] > 1) continue;
    if (auto& check = checks_[Index(format)])
      check->Accept({line.number, record, line.terminated}, line.text);
  }
}

LineFormat LogCheck::ChooseFormat() const {
  return *std::ranges::max_element(kFormats, {}, [&](LineFormat format) {
    const auto& check = checks_[Index(format)];
    return std::tuple(check.has_value(), check && check->refusal(), lines_[Index(format)]);
  });
}

std::optional<LineFormat> LogCheck::commonest_format() const {
  const auto* commonest = std::ranges::max_element(lines_);
  return *commonest == 0 ? std::nullopt : std::optional(static_cast<LineFormat>(commonest - lines_.begin()));
}

Finding LogCheck::NoRecords(Ruleset ruleset) const {
  Finding finding =
      MakeFinding(RuleId::kNoRecords,
                  {.message = "the file has no MLPerf record",
                   .expected = fmt::format("lines with {} after three colons",
                                           Strip(MarkerOf(FormatOf(ruleset)).substr(3))),
                   .found = "none",
                   .help = "turn compliance logging on, and check the file that the run's log went to"});
  const std::optional<LineFormat> commonest = commonest_format();
  if (beginning_.empty()) {
    finding.message = "the file is empty";
  } else if (commonest) {
    finding.message = fmt::format("the records have the line format of {}, not that of {}",
                                  RoundsThatUse(*commonest), ToString(ruleset));
    finding.help = commonest_format() == LineFormat::kMllog
                       ? "leave out --ruleset, and the log's benchmark and date choose the round"
                       : fmt::format("check it with --ruleset {}", RoundsThatUse(*commonest_format()));
  } else if (LooksLikeUtf16(beginning_)) {
    finding.message = "the file is UTF-16, in which the official tools find no record";
    finding.help = "convert it, as in: iconv -f UTF-16 -t UTF-8";
  }
  return finding;
}

void LogCheck::AdviseOnOtherFormats(Report& report) const {
  for (const LineFormat format : kFormats) {
    const int64_t lines = lines_[Index(format)];
    if (format == FormatOf(report.ruleset) || lines == 0 || !checks_[Index(format)]) continue;
    report.findings.push_back(MakeFinding(
        RuleId::kOtherFormat, {.message = fmt::format("{} lines in the format of {} were not checked", lines,
                                                      RoundsThatUse(format)),
                               .help = "say with --ruleset which round the log belongs to"}));
  }
}

Finding LogCheck::OversizedRecord() const {
  return KeptPlace({scanner_.oversized_line()}).Locate(RecordPastLimit("it is larger than 16 MiB"));
}

// A job may print a few lines of an older format before its real records.
bool LogCheck::IsSureOf(LineFormat format) const {
  constexpr int64_t kEnoughLines = 10;
  const auto open = std::ranges::count_if(checks_, [](const auto& check) { return check.has_value(); });
  return open == 1 || format == LineFormat::kMllog || lines_[Index(format)] >= kEnoughLines;
}

Report LogCheck::Certain() const {
  const LineFormat format = ChooseFormat();
  Report report = checks_[Index(format)]->Certain();
  report.records = lines_[Index(format)];
  report.resembles_a_log = std::ranges::max(lines_) > 0;
  if (!IsSureOf(format)) report.findings.clear();
  if (scanner_.oversized_line() != 0) report.findings.push_back(OversizedRecord());
  if (LooksLikeUtf16(beginning_) && report.records == 0) report.findings.push_back(NoRecords(report.ruleset));
  return report;
}

std::vector<Finding> LogCheck::TakeNewlyCertain() {
  const LineFormat format = ChooseFormat();
  // The findings wait a few records, until it is known whether they have a relaunch for their one cause.
  if (checks_[Index(format)]->suspects_relaunch() && !refused()) return {};
  const bool readable =
      scanner_.oversized_line() == 0 && (lines_[Index(format)] > 0 || !LooksLikeUtf16(beginning_));
  const int64_t revision = IsSureOf(format) ? checks_[Index(format)]->revision() : 0;
  if (std::exchange(revision_, revision) == revision && readable) return {};
  std::vector<Finding> findings = Certain().findings;
  std::erase_if(findings, [&](const Finding& each) { return !taken_.insert(IdentityOf(each)).second; });
  return findings;
}

// A second attempt takes its key from the findings that it stands for, which grow.
std::tuple<Severity, std::string, std::string, int64_t> LogCheck::IdentityOf(const Finding& finding) {
  return {finding.severity, finding.rule, finding.Is(RuleId::kSecondAttempt) ? "" : finding.key,
          finding.line};
}

bool LogCheck::WasTaken(const Finding& finding) const { return taken_.contains(IdentityOf(finding)); }

Report LogCheck::Finish() {
  scanner_.Finish();
  const LineFormat format = ChooseFormat();
  Report report = checks_[Index(format)]->Finish();
  report.records = lines_[Index(format)];
  report.resembles_a_log = std::ranges::max(lines_) > 0 || LooksLikeUtf16(beginning_);
  if (checks_[Index(format)]->refusal()) return report;
  if (scanner_.oversized_line() != 0) {
    report.findings = {OversizedRecord()};
  } else if (report.records == 0) {
    report.findings = {NoRecords(report.ruleset)};
  } else {
    AdviseOnOtherFormats(report);
    if (cut_marker_ && format == LineFormat::kMllog)
      report.findings.push_back(cut_marker_->Locate(MakeFinding(
          RuleId::kMalformedRecord, Severity::kAdvice,
          {.message = "the last line is cut off: the file ends inside the marker of a record",
           .help = "the official checker passes over it; see whether the rest of the file is missing",
           .cause = Cause::kCutOff})));
  }
  return report;
}

}  // namespace mlcomply::compliance
