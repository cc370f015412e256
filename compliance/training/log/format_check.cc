#include "compliance/training/log/format_check.h"

#include <algorithm>

#include "compliance/training/log/fitting_round.h"
#include "compliance/training/log/unused_rules.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kMaxHeldBytes = size_t{4} << 20;

}  // namespace

Finding RecordPastLimit(const std::string& cause) {
  return MakeFinding(RuleId::kRecordTooLarge,
                     {.message = "the record is refused, and the log is not read further: " + cause,
                      .expected = "at most 16 MiB, 256 levels and 100,000 members",
                      .found = "more",
                      .help = "log large data to a file of its own"});
}

FormatCheck::FormatCheck(const RuleBook& book, std::vector<Ruleset> candidates, int level,
                         RecordObserver* observer)
    : book_(book),
      candidates_(std::move(candidates)),
      level_(level),
      format_(FormatOf(candidates_.front())),
      observer_(observer),
      wanted_([this](std::string_view key) {
        if (observer_ != nullptr && !record_.empty() && observer_->Wants(key, record_)) return true;
        if (!chosen_) return !rounds_.empty() || key == tag::kSubmissionBenchmark.name;
        return rounds_.front().Wants(key);
      }),
      malformed_(format_),
      splitter_(
          std::in_place, [this](const MarkedLine& first) { BeginAttempt(first); },
          [this](const MarkedLine& line) {
            if (last_attempt_) last_attempt_->Accept({line.number, line.text, line.terminated}, line.text);
          }) {}

void FormatCheck::Start(const std::vector<Ruleset>& rulesets) {
  for (const Ruleset ruleset : rulesets) rounds_.emplace_back(book_.Select(ruleset, level_));
  Event event;
  for (const HeldRecord& held : std::exchange(held_, {})) {
    ParseRecord(held.text, format_, event);
    for (RoundCheck& round : rounds_) round.Accept(event, {held.line, held.text, held.terminated});
  }
}

void FormatCheck::Choose() {
  const Ruleset ruleset = book_.Infer(candidates_, benchmark_.value_or(""), date_ms_.value_or(0));
  chosen_ = true;
  if (rounds_.empty()) return Start({ruleset});
  rounds_.remove_if([&](const RoundCheck& round) { return round.rules().ruleset() != ruleset; });
}

void FormatCheck::Accept(const Place& record, std::string_view line) {
  if (refusal_) return;
  last_line_ = record.line;
  if (record.text.size() < line.size())
    malformed_.NoteHidden(record, line.substr(0, line.size() - record.text.size()));
  record_ = record.text;
  const std::optional<ParseFault> fault = ParseRecord(record.text, format_, event_, wanted_);
  if (fault && fault->past_limit) {
    refusal_ = KeptPlace(record).Locate(RecordPastLimit(fault->cause));
    return;
  }
  const Event* readable = fault ? nullptr : &event_;
  if (observer_ != nullptr) observer_->Accept(readable, record, format_);
  // The observer is not asked again when the record is read anew for the round that it has chosen.
  record_ = {};
  if (splitter_) splitter_->Accept({record.text, record.line, record.terminated}, readable, format_);
  if (fault) return malformed_.Note(*fault, record);
  any_read_ = true;
  ended_ = ended_ || event_.key == tag::kRunStop.name;
  if (!date_ms_ && IsPlausibleDate(event_.time_ms)) date_ms_ = event_.time_ms;
  if (!chosen_) Route(record);
  for (RoundCheck& round : rounds_) round.Accept(event_, record);
}

// For a record that comes before the ruleset is chosen.
void FormatCheck::Route(const Place& record) {
  if (!benchmark_ && event_.key == tag::kSubmissionBenchmark.name) {
    const auto* name = event_.value.As<std::string>();
    benchmark_ = name != nullptr ? *name : "";
  }
  held_bytes_ += record.text.size() + sizeof(HeldRecord);
  const bool full = held_bytes_ > kMaxHeldBytes;
  // Some jobs stamp the records that name them with 0. Any other time shows what their clock is.
  const bool clock_known = date_ms_ || event_.time_ms != 0 || event_.key == tag::kRunStart.name;
  if (candidates_.size() == 1 || (benchmark_ && (clock_known || full))) {
    Choose();
  } else if (!rounds_.empty()) {
    return;
  } else if (full) {
    Start(candidates_);
  } else {
    return held_.push_back({std::string(record.text), record.line, record.terminated});
  }
  ParseRecord(record.text, format_, event_, wanted_);
}

// The last attempt gets a check of its own, as if the log began with it.
void FormatCheck::BeginAttempt(const MarkedLine& first) {
  if (++attempts_.count == 2) attempts_.second.Keep({first.number, first.text});
  attempts_.last_line = first.number;
  last_attempt_ = std::make_unique<FormatCheck>(book_, candidates_, level_);
  last_attempt_->splitter_.reset();
}

int64_t FormatCheck::revision() const {
  return (chosen_ ? rounds_.front().revision() : 0) + std::ssize(malformed_.faults()) + (refusal_ ? 1 : 0) +
         attempts().count - 1;
}

Report FormatCheck::Describe() const {
  Report report{
      .ruleset = candidates_.front(), .dated = date_ms_.has_value(), .date_ms = date_ms_.value_or(0)};
  if (!chosen_) return report;
  const RoundCheck& round = rounds_.front();
  report.ruleset = round.rules().ruleset();
  report.benchmark = round.benchmark();
  report.division = round.division();
  return report;
}

Report FormatCheck::Certain() const {
  Report report = Describe();
  report.partial = true;
  report.findings = malformed_.faults();
  if (chosen_) std::ranges::move(rounds_.front().Certain(), std::back_inserter(report.findings));
  NameFittingRound(report, book_);
  if (attempts().count > 1)
    FoldIntoSecondAttempt(report, attempts(),
                          last_attempt_ ? std::optional(last_attempt_->Certain().findings) : std::nullopt);
  if (refusal_) report.findings.push_back(*refusal_);
  std::ranges::move(RuleFilesForOtherLogs(report, book_), std::back_inserter(report.findings));
  SortFindings(report.findings);
  return report;
}

Report FormatCheck::Finish() {
  if (!chosen_) Choose();
  if (splitter_) splitter_->Finish();
  Report report = Describe();
  if (refusal_) {
    report.findings = {*refusal_};
    return report;
  }
  RoundCheck& round = rounds_.front();
  if (any_read_) report.findings = round.Finish();
  if (!ended_) malformed_.NoteLastLine(last_line_);
  std::erase_if(report.findings, [&](const Finding& finding) { return malformed_.Explain(finding); });
  report.findings.insert(report.findings.begin(), malformed_.faults().begin(), malformed_.faults().end());
  if (malformed_.hidden()) report.findings.push_back(*malformed_.hidden());
  NameFittingRound(report, book_);
  if (attempts().count > 1)
    FoldIntoSecondAttempt(report, attempts(),
                          last_attempt_ ? std::optional(last_attempt_->Finish().findings) : std::nullopt);
  for (const RuleFileHead* file : book_.added_files()) {
    if (round.HasApplied(file->file)) continue;
    if (auto unused = ExplainUnusedRules(*file, report, book_)) report.findings.push_back(std::move(*unused));
  }
  SortFindings(report.findings);
  return report;
}

}  // namespace mlcomply::compliance
