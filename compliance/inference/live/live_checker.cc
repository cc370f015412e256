#include "compliance/inference/live/live_checker.h"

#include <fmt/format.h>

#include <set>

#include "base/files/folder.h"
#include "base/text/figures.h"
#include "compliance/inference/check.h"
#include "compliance/inference/log/log_check.h"
#include "compliance/inference/log/log_context.h"
#include "compliance/inference/result/answer.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

bool HasKey(std::string_view line, std::string_view key) {
  constexpr std::string_view kBefore = R"(:::MLLOG {"key": ")";
  return line.starts_with(kBefore) && line.substr(kBefore.size()).starts_with(key) &&
         line.substr(kBefore.size() + key.size()).starts_with('"');
}

// The comma after the key makes up for the one that the last sample lacks.
double CountSamples(std::string_view line) {
  return static_cast<double>(std::ranges::count(line.substr(0, line.find(']')), ','));
}

class LoadGenRun : public LiveRun {
 public:
  LoadGenRun(const std::string& path, const Options& options) : options_(options), reader_(path) {}

  const DetailLog& log() const { return reader_.log(); }

  void Accept(const MarkedLine& line) {
    if (status_.records++ == 0) status_.first_line = line.number;
    status_.last_line = line.number;
    if (fault_) return;
    try {
      reader_.ReadLine(line.text, line.number);
    } catch (const InputError& error) {
      fault_ = error;
    }
    // An accuracy run logs no outcome. It has ended when it has served every set of samples that it must
    // load.
    if (HasKey(line.text, tag::kLoadedQslSet.name)) loaded_ += CountSamples(line.text);
    if (HasKey(line.text, tag::kPowerEnd.name)) served_ = loaded_;
  }

  const RunStatus& Status() override {
    const auto number = [&](std::string_view key) { return log()[key].ToNumber(); };
    const std::optional<double> samples = AccuracySamples(log());
    const bool of_accuracy = log()[tag::kEffectiveTestMode.name] == Value("AccuracyOnly");
    status_.has_settings = HasSettings(log());
    status_.stopped =
        of_accuracy ? samples && served_ >= *samples : HasOutcome(log()) && number(tag::kNumErrors.name);
    status_.ended = status_.stopped;
    if (status_.has_settings)
      status_.identity = fmt::format("{} {} {}", TextOf(&log()[tag::kTestDatetime.name]),
                                     TextOf(&log()[tag::kEffectiveScenario.name]), of_accuracy);
    status_.date_ms = log().StartMs();
    status_.seconds_left = ExpectedSeconds(log());
    // LoadGen logs nothing of note between its first query and its last, and its guess of the rate may be far
    // out.
    status_.patience_seconds = std::max(3 * 3600.0, 3 * status_.seconds_left.value_or(0));
    status_.unit = "samples";
    if (of_accuracy) status_.progress = served_, status_.expected_progress = samples;
    if (const std::optional<Scenario> ran = ScenarioOf(log()); ran && !IsStream(*ran))
      status_.throughput = number(PlainFigureKey(*ran));
    return status_;
  }

  // The settings are judged again once LoadGen has logged its schedule.
  std::vector<LiveFinding> TakeFindings() override {
    const int stage = fault_                                                     ? 3
                      : log().Find(tag::kGeneratedQueryDuration.name) != nullptr ? 2
                      : HasSettings(log())                                       ? 1
                                                                                 : 0;
    std::vector<LiveFinding> fresh;
    if (stage == std::exchange(stage_, stage) || Status().stopped) return fresh;
    for (const Finding& finding : ResultOf(Extent::kSoFar).findings) {
      if (!taken_.emplace(finding.rule, finding.key).second) continue;
      fresh.push_back({finding, finding.severity == Severity::kError && !fault_ && !HasOutcome(log())});
    }
    return fresh;
  }

  std::vector<std::string> TakeNotices() override {
    const std::optional<double> seconds = ExpectedSeconds(log());
    if (!seconds || Status().stopped || std::exchange(announced_, true)) return {};
    const bool scheduled = ScenarioOf(log()) == Scenario::kServer;
    return {fmt::format("LoadGen's {} run should take {}{}",
                        TextOf(&log()[tag::kEffectiveScenario.name]).substr(0, 20), ShowDuration(*seconds),
                        scheduled ? "" : ", if the rate in its settings is right")};
  }

  Answer Judge(Extent extent) override { return AnswerOf(ResultOf(extent)); }

 private:
  Result ResultOf(Extent extent) {
    if (fault_) return FailLog(log(), *fault_, options_);
    if (Status().stopped || (HasOutcome(log()) && extent != Extent::kSoFar))
      return CheckLog(log(), options_, Stage::kWatchedToEnd);
    Result result = HasSettings(log()) ? CheckLog(log(), options_, Stage::kStarted)
                                       : Result{{.path = log().path,
                                                 .ruleset = ContextOf(log(), options_).run.rules.ruleset,
                                                 .partial = true,
                                                 .passed = true}};
    if (extent == Extent::kSoFar) return result;
    result.findings.push_back(MakeFinding(RuleId::kInvalidRun, Severity::kError,
                                          {.message = "the log ends before LoadGen's test has",
                                           .help = "find out what has ended the harness, and run again"}));
    result.passed = false;
    return result;
  }

  const Options& options_;
  DetailLogReader reader_;
  std::optional<InputError> fault_;
  RunStatus status_;
  double loaded_ = 0;
  double served_ = 0;
  int stage_ = 0;
  bool announced_ = false;
  std::set<std::pair<std::string, std::string>> taken_;
};

class LoadGenLog : public LiveLog {
 public:
  LoadGenLog(LogOrigin origin, const Options& options) : origin_(std::move(origin)), options_(options) {}

  // In a command's output, only a log with its date can be told from an old one that a script prints.
  void Accept(const MarkedLine& line) override {
    if (!run_ || (HasKey(line.text, tag::kLoadGenVersion.name) &&
                  run_->log().Find(tag::kLoadGenVersion.name) != nullptr))
      run_ = std::make_shared<LoadGenRun>(origin_.path, options_);
    run_->Accept(line);
    const bool counts = origin_.since_ms == 0 || run_->log().StartMs() >= origin_.since_ms - 60'000;
    if (counts && (runs_.empty() || runs_.back() != run_)) runs_.push_back(run_);
  }

  const std::vector<std::shared_ptr<LiveRun>>& runs() const override { return runs_; }

 private:
  const LogOrigin origin_;
  const Options& options_;
  std::shared_ptr<LoadGenRun> run_;
  std::vector<std::shared_ptr<LiveRun>> runs_;
};

class LoadGenChecker : public LiveChecker {
 public:
  LoadGenChecker(Options options, std::vector<std::string> expected)
      : options_(std::move(options)), expected_(std::move(expected)) {
    expected_.emplace_back("mlperf_log_detail.txt");
  }

  bool ClaimsLine(std::string_view text) const override {
    return Contains(text.substr(text.size() - std::min<size_t>(text.size(), 400)), R"("mlperf::logging")");
  }
  std::vector<std::string> UsualFiles() const override { return expected_; }
  bool MayBeLog(const std::string& path) const override { return IsDetailLogName(NameOf(path)); }
  std::unique_ptr<LiveLog> Open(const LogOrigin& origin) override {
    return std::make_unique<LoadGenLog>(origin, options_);
  }

 private:
  const Options options_;
  std::vector<std::string> expected_;
};

}  // namespace

std::unique_ptr<LiveChecker> MakeLoadGenChecker(const Options& options,
                                                std::vector<std::string> expected_logs) {
  return std::make_unique<LoadGenChecker>(options, std::move(expected_logs));
}

}  // namespace mlcomply::compliance::inference
