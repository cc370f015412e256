#include "compliance/live/live_check.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/files/file_reader.h"
#include "base/files/write_signal_guard.h"
#include "base/text/printable.h"
#include "compliance/render/formats.h"
#include "compliance/training/live/live_run.h"
#include "logger/job_channel.h"

namespace mlcomply::compliance {
namespace {

// It reads the line and not the event, so that it sees just what `check` will.
class LiveSink : public Sink {
 public:
  LiveSink(LiveMode mode, LiveOptions options)
      : mode_(mode), options_(std::move(options)), book_(RuleBook::Builtin().With(options_.rules)) {}

  void LeaveRoundOpen() override { round_is_open_ = true; }

  void Open(Ruleset ruleset) override {
    if (checker_) throw Error("a live check serves one guard; make another");
    const bool infers = round_is_open_ && FormatOf(ruleset) == LineFormat::kMllog;
    checker_ = std::make_shared<const Checker>(
        CheckOptions{.usage = ToString(ruleset.usage), .ruleset = infers ? "" : ToString(ruleset.round)},
        book_);
    run_.emplace(checker_);
  }

  // A job's check reports on the same records. Only it sees those that other processes print.
  void Watch(const std::string& path) override {
    const bool prints = path == "/dev/stdout";
    Value::Array rules;
    for (const std::string& file : options_.rules)
      rules.emplace_back(std::filesystem::absolute(file).string());
    silent_ = TellJob({{"rules", rules}, {"abort", prints && mode_ == LiveMode::kAbort && !options_.report}});
    if (silent_ && prints && !options_.report) run_.reset();
    if (!run_ || prints || !std::filesystem::is_regular_file(path)) return;
    path_ = std::filesystem::absolute(path);
    LineScanner scanner([&](const MarkedLine& line) { run_->Accept({line.text, line.number, true}); });
    char last = '\n';
    ReadPieces(path_, [&](std::string_view bytes) {
      scanner.Feed(bytes);
      lines_ += std::ranges::count(bytes, '\n');
      bytes_ += std::ssize(bytes);
      if (!bytes.empty()) last = bytes.back();
      return true;
    });
    scanner.Finish();
    if (last != '\n') ++lines_;
  }

  Status Write(const Event& /*event*/, std::string_view line) override {
    if (!checker_) return Status::Failure("the live check is not open; give it to a guard");
    if (!run_) return {};
    run_->Accept({line, ++lines_, true, false});
    bytes_ += std::ssize(line) + 1;
    for (const LiveFinding& each : run_->TakeFindings()) Tell(each.finding);
    return failure_;
  }

  bool ReadsEvents() const override { return false; }

  Status Flush() override { return failure_; }

  // After an abort, all else that is missing follows from it.
  Status Close() override {
    if (!run_ || !failure_.ok()) return failure_;
    for (const Finding& finding : Finish().findings) {
      if (!run_->WasTaken(finding)) Tell(finding);
    }
    return failure_;
  }

 private:
  // The file has the last word where other ranks or a forked child have added to it.
  Report Finish() {
    struct stat info {};
    return stat(path_.c_str(), &info) != 0 || info.st_size <= bytes_ ? run_->ReportOn(LiveRun::Extent::kWhole)
                                                                     : checker_->CheckFile(path_);
  }

  void Tell(const Finding& finding) {
    if (mode_ == LiveMode::kAbort && finding.severity == Severity::kError)
      failure_.Update(
          Status::Failure(std::string(kNotCompliant) + Printable(finding.message), ErrorKind::kNotCompliant));
    if (options_.report) return options_.report(finding);
    if (silent_ || (HasOneCauseForAllKeys(finding) && std::exchange(told_of_repeats_, true))) return;
    const internal::WriteSignalGuard shield;
    std::fputs(RenderText(FindingGroup{&finding}, options_.name, false).c_str(), stderr);
    if (const std::string hint = ExplainHint(finding); !hint.empty() && !std::exchange(hinted_, true))
      std::fprintf(stderr, "mlcomply: %s\n", hint.c_str());
  }

  const LiveMode mode_;
  const LiveOptions options_;
  const RuleBook book_;
  std::shared_ptr<const Checker> checker_;
  std::optional<TrainingRun> run_;
  bool round_is_open_ = false;
  bool silent_ = false;
  bool told_of_repeats_ = false;
  std::string path_;
  int64_t bytes_ = 0;
  int64_t lines_ = 0;
  Status failure_;
  bool hinted_ = false;
};

}  // namespace

LiveMode ParseLiveMode(std::string_view name) {
  if (name == "off") return LiveMode::kOff;
  if (name == "warn") return LiveMode::kWarn;
  if (name == "abort") return LiveMode::kAbort;
  throw Error("unknown live check '" + std::string(name) + "'; choose off, warn or abort");
}

std::shared_ptr<Sink> LiveCheck(LiveMode mode, LiveOptions options) {
  return mode == LiveMode::kOff ? nullptr : std::make_shared<LiveSink>(mode, std::move(options));
}

}  // namespace mlcomply::compliance
