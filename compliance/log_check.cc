#include "compliance/log_check.h"

#include <fmt/format.h>

#include "compliance/reader/record_parser.h"

namespace mlcomply::compliance {
namespace {

constexpr std::array kFormats = {LineFormat::kMllog, LineFormat::kV06, LineFormat::kV05};
constexpr size_t kBeginningBytes = 64;
constexpr size_t kListedFaults = 10;

Finding PastLimit(const std::string& cause) {
  return {.rule = "record-too-large",
          .message = "the record is refused, and the log is not read further: " + cause,
          .expected = "at most 16 MiB and 256 levels",
          .found = "more",
          .help = "log large data to a file of its own"};
}

bool LooksLikeUtf16(std::string_view beginning) {
  const auto zeros = static_cast<size_t>(std::ranges::count(beginning, '\0'));
  return beginning.starts_with("\xFF\xFE") || beginning.starts_with("\xFE\xFF") ||
         (zeros > 1 && zeros == beginning.size() / 2);
}

std::string_view RoundsThatUse(LineFormat format) {
  static constexpr std::array<std::string_view, 3> kRounds = {"0.5.0", "0.6.0", "0.7.0 and later"};
  return kRounds[static_cast<size_t>(format)];
}

}  // namespace

LogCheck::LogCheck(const std::vector<RoundRules>& candidates)
    : scanner_([this](const MarkedLine& line) { Accept(line); }) {
  for (const RoundRules& rules : candidates) engines_.emplace_back(rules);
}

void LogCheck::Feed(std::string_view bytes) {
  beginning_ += bytes.substr(0, kBeginningBytes - beginning_.size());
  scanner_.Feed(bytes);
}

void LogCheck::Accept(const MarkedLine& line) {
  if (too_deep_) return;
  for (const LineFormat format : kFormats) {
    const std::string_view record = FindRecord(line.text, format);
    if (record.empty()) continue;
    // 0.6.0's marker begins the later one too.
    if (format != LineFormat::kV06 || record.starts_with(":::MLL "))
      ++tallies_[static_cast<size_t>(format)].lines;
    const auto reads = [&](const Engine& engine) { return FormatOf(engine.rules().ruleset) == format; };
    if (std::ranges::any_of(engines_, reads)) AcceptRecord(format, {line.number, record, line.terminated});
  }
}

void LogCheck::AcceptRecord(LineFormat format, const Place& place) {
  FormatTally& tally = tallies_[static_cast<size_t>(format)];
  const std::optional<ParseFault> fault = ParseRecord(place.text, format, event_);
  if (!fault) {
    ++tally.parsed;
    for (Engine& engine : engines_) {
      if (FormatOf(engine.rules().ruleset) == format) engine.Accept(event_, place);
    }
  } else if (fault->past_limit) {
    too_deep_ = KeptPlace(place).Locate(PastLimit(fault->cause));
  } else if (tally.faults.size() == kListedFaults) {
    tally.faults.push_back(KeptPlace(place).Locate({.rule = "malformed-record",
                                                    .message = "one more record cannot be read",
                                                    .help = "mend the records above, and check again"}));
  } else if (tally.faults.size() > kListedFaults) {
    ++tally.faults.back().repeats;
  } else {
    tally.faults.push_back(KeptPlace(place).Locate(
        {.rule = "malformed-record",
         .message = "the record cannot be read: " + fault->cause,

         .help = place.terminated ? "write each record as one whole line of this round's format, with no "
                                    "other output inside or after it"
                                  : "the file ends inside this record; get the rest of it, or run again"}));
  }
}

std::optional<LineFormat> LogCheck::commonest_format() const {
  const auto lines = [&](LineFormat format) { return tallies_[static_cast<size_t>(format)].lines; };
  const LineFormat commonest = *std::ranges::max_element(kFormats, {}, lines);
  return lines(commonest) > 0 ? std::optional(commonest) : std::nullopt;
}

Finding LogCheck::NoRecords(Ruleset ruleset) const {
  Finding finding{.rule = "no-records",
                  .message = "the file has no MLPerf record",
                  .expected = fmt::format("lines with \"{}\"", MarkerOf(FormatOf(ruleset))),
                  .found = "none",
                  .help = "turn compliance logging on, and check the file that the run's log went to"};
  if (beginning_.empty()) {
    finding.message = "the file is empty";
  } else if (const auto format = commonest_format()) {
    finding.message = fmt::format("the records have the line format of {}, not that of {}",
                                  RoundsThatUse(*format), ToString(ruleset));
    finding.help = "give the log's own round with --ruleset";
  } else if (LooksLikeUtf16(beginning_)) {
    finding.message = "the file is UTF-16, in which the official tools find no record";
    finding.help = "convert it, as in: iconv -f UTF-16 -t UTF-8";
  }
  return finding;
}

std::vector<Finding> LogCheck::AdviseOnOtherFormats(Ruleset ruleset) const {
  std::vector<Finding> advice;
  for (const LineFormat format : kFormats) {
    const int64_t lines = tallies_[static_cast<size_t>(format)].lines;
    if (format == FormatOf(ruleset) || lines == 0) continue;
    advice.push_back({.severity = Severity::kAdvice,
                      .rule = "other-format",
                      .message = fmt::format("{} lines in the format of {} were not checked", lines,
                                             RoundsThatUse(format)),
                      .help = "say with --ruleset which round the log belongs to"});
  }
  return advice;
}

Report LogCheck::Conclude(Engine& engine) {
  const Ruleset ruleset = engine.rules().ruleset;
  const FormatTally& tally = tallies_[static_cast<size_t>(FormatOf(ruleset))];
  Report report{.ruleset = ruleset,
                .benchmark = engine.benchmark(),
                .records = tally.lines,
                .resembles_a_log = commonest_format() || LooksLikeUtf16(beginning_)};
  if (too_deep_) {
    report.findings = {*too_deep_};
  } else if (scanner_.oversized_line() != 0) {
    report.findings = {KeptPlace({scanner_.oversized_line()}).Locate(PastLimit("it is larger than 16 MiB"))};
  } else if (tally.lines == 0) {
    report.findings = {NoRecords(ruleset)};
  } else {
    if (tally.parsed > 0) report.findings = engine.Finish();
    report.findings.insert(report.findings.begin(), tally.faults.begin(), tally.faults.end());
    SortFindings(report.findings);
  }
  return report;
}

}  // namespace mlcomply::compliance
