#include "compliance/training/live/live_run.h"

#include <fmt/format.h>

#include "base/text/figures.h"
#include "compliance/training/audit/submission_rules.h"
#include "compliance/training/log/unused_rules.h"
#include "compliance/training/score/rcp.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

// The others are facts of one run, which the next may get right.
bool IsSetting(std::string_view key) {
  return !key.ends_with("_start") && !key.ends_with("_stop") && !key.starts_with(tag::kEvalAccuracy.name) &&
         key != tag::kEvalError.name && key != tag::kSeed.name && key != tag::kInitCheckpointStep.name;
}

bool DoomsJob(const Finding& finding) {
  const bool wrong = finding.Is(RuleId::kWrongValue) || finding.Is(RuleId::kWrongType) ||
                     finding.Is(RuleId::kUnknownBenchmark);
  return finding.severity == Severity::kError && wrong && IsSetting(finding.key);
}

// Another rank's records may put these right.
bool IsAboutWhatIsMissing(const Finding& finding) {
  return finding.Is(RuleId::kMissingKey) || finding.Is(RuleId::kTooFewRecords) ||
         finding.Is(RuleId::kNoRecords) || finding.Is(RuleId::kWrongOrder) ||
         finding.Is(RuleId::kWrongNames) || finding.Is(RuleId::kNoMatchingRecord) ||
         finding.Is(RuleId::kMissingSeed);
}

}  // namespace

void TrainingRun::Start(std::shared_ptr<const Checker> checker) {
  check_.reset();
  reader_.emplace(*checker, false);
  checker_ = std::move(checker);
  check_.emplace(checker_->book(), checker_->candidates(), checker_->options().level, LineObserver(),
                 &*reader_);
}

void TrainingRun::Reconfigure(const std::shared_ptr<const Checker>& checker) {
  rules_may_change_ = true;
  if (!opening_ || checker == checker_) return;
  withheld_.clear();
  Start(checker);
  for (auto& [text, line] : *opening_) {
    line.text = text;
    check_->Accept(line);
  }
}

void TrainingRun::Accept(const MarkedLine& line) {
  constexpr size_t kMaxOpeningLines = 1000;
  constexpr size_t kMaxOpeningLineBytes = 16 << 10;
  if (status_.records++ == 0) status_.first_line = line.number;
  status_.last_line = line.number;
  check_->Accept(line);
  const Run& run = reader_->so_far();
  if (opening_ &&
      (run.start_ms || opening_->size() == kMaxOpeningLines || line.text.size() > kMaxOpeningLineBytes))
    opening_.reset();
  if (opening_) opening_->emplace_back(line.text, line);
  if (!consulted_) ConsultReference();
  if ((run.evaluation || run.stop_ms) && !std::exchange(status_.has_settings, true)) AdviseOnSeed();
}

void TrainingRun::ConsultReference() {
  const Run& run = reader_->so_far();
  const Logged* batch = run.First(tag::kGlobalBatchSize.name);
  if (batch == nullptr || reader_->benchmark().name.empty() ||
      run.First(tag::kSubmissionDivision.name) == nullptr)
    return;
  const Report report = check_->Certain();
  // The round is not chosen until a record has shown the job's clock.
  if (report.benchmark.empty()) return;
  consulted_ = true;
  const ReferencePoints points = BuiltinReferencePoints(report.ruleset, report.benchmark);
  const std::optional<double> size = batch->value.ToNumber();
  if (points.batches.empty() || !size || report.division != "closed") return;
  const RcpCurve curve(points, reader_->benchmark(), true);
  if (const std::optional<RcpPoint> reference = curve.At(*size)) {
    status_.expected_progress = reference->mean;
    return;
  }
  advice_.push_back(batch->place.Locate(MakeFinding(
      RuleId::kUncoveredBatch,
      {.key = std::string(tag::kGlobalBatchSize.name),
       .message = fmt::format("the batch size {} is above all reference points, of which the largest is {}",
                              ShowFigure(*size), ShowFigure(curve.Kept().back().batch)),
       .help = "choose a batch size that `mlcomply plan` lists, or have reference points made; the log can "
               "pass, but its result cannot"})));
}

// Only the audit requires a seed, so a log without one passes and its run is still lost.
void TrainingRun::AdviseOnSeed() {
  if (!reader_->so_far().seeds.empty()) return;
  const Report report = check_->Certain();
  // Without a benchmark the round may be unknown yet, and all recent ones ask for a seed.
  const bool required = report.benchmark.empty() ||
                        SubmissionRulesOf(report.ruleset, checker_->book()).checks_systems_and_seeds;
  if (!required || report.division == "open") return;
  advice_.push_back(MakeFinding(
      RuleId::kMissingSeed, Severity::kAdvice,
      {.key = std::string(tag::kSeed.name),
       .message = "the run has not logged its seed, which a closed submission needs",
       .help = "log the run's seed from one rank; without it the log can pass, but the audit fails"}));
}

const RunStatus& TrainingRun::Status() {
  const Run& run = reader_->so_far();
  if (run.start_ms && status_.identity.empty()) status_.identity = fmt::format("{}", *run.start_ms);
  status_.stopped = run.stop_ms.has_value();
  if (IsPlausibleDate(run.latest_ms)) status_.date_ms = run.latest_ms;
  status_.patience_seconds = run.patience_seconds();
  status_.unit = reader_->benchmark().progress;
  if (run.start_ms) status_.progress = 0;
  if (!run.evaluation || !run.start_ms) return status_;
  const auto& [progress, quality, time_ms] = *run.evaluation;
  status_.quality = quality;
  status_.progress = progress;
  if (!(progress > 0 && time_ms > *run.start_ms)) return status_;
  status_.throughput = progress / (time_ms - *run.start_ms) * 1000;
  if (status_.expected_progress)
    status_.seconds_left =
        (*status_.expected_progress - progress) / *status_.throughput - (run.latest_ms - time_ms) / 1000;
  return status_;
}

std::vector<LiveFinding> TrainingRun::TakeFindings() {
  std::vector<LiveFinding> findings;
  std::vector<Finding> certain = std::exchange(withheld_, {});
  std::ranges::move(check_->TakeNewlyCertain(), std::back_inserter(certain));
  for (Finding& finding : certain) {
    // A helper may name the benchmark before a guard has brought its rules.
    if (opening_ && rules_may_change_ && finding.Is(RuleId::kUnknownBenchmark)) {
      withheld_.push_back(std::move(finding));
      continue;
    }
    status_.mixed =
        status_.mixed || finding.Is(RuleId::kConflictingValues) || finding.Is(RuleId::kSecondAttempt);
    const bool dooms = DoomsJob(finding);
    const bool of_a_part = IsAboutWhatIsMissing(finding);
    findings.push_back({std::move(finding), dooms, of_a_part});
  }
  for (; advice_taken_ < advice_.size(); ++advice_taken_)
    findings.push_back({advice_[advice_taken_], false, IsAboutWhatIsMissing(advice_[advice_taken_])});
  return findings;
}

bool TrainingRun::WasTaken(const Finding& finding) const {
  return check_->WasTaken(finding) || std::ranges::count(advice_, finding.rule, &Finding::rule) > 0;
}

Answer TrainingRun::Judge(Extent extent) {
  Answer answer = AnswerOf(ReportOn(extent));
  UnusedRuleFiles unused;
  unused.Note(answer.findings);
  if (!unused.findings().empty() && unused.findings().size() == checker_->book().added_files().size())
    answer.unchecked = unused.findings()[0].message + "; " + unused.findings()[0].help;
  return answer;
}

Report TrainingRun::ReportOn(Extent extent) {
  Report report = extent == Extent::kSoFar ? check_->Certain() : check_->Finish();
  for (const Finding& advice : advice_) {
    if (!advice.Is(RuleId::kMissingSeed) || reader_->so_far().seeds.empty())
      report.findings.push_back(advice);
  }
  if (extent == Extent::kOneRank) std::erase_if(report.findings, IsAboutWhatIsMissing);
  report.passed = Passes(report.findings, checker_->options());
  return report;
}

bool TrainingRun::AwaitsEvaluation() {
  const auto lacks_it = [](const Finding& each) {
    return each.severity != Severity::kError || each.key.starts_with("eval_");
  };
  return reader_->so_far().claims_success && std::ranges::all_of(check_->Finish().findings, lacks_it);
}

}  // namespace mlcomply::compliance
