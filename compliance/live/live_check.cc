#include "compliance/live/live_check.h"

#include <cstdio>
#include <optional>

#include "compliance/log_check.h"
#include "compliance/report/render.h"
#include "logger/sinks/signal_shield.h"

namespace mlcomply::compliance {
namespace {

// It reads the line and not the event, so that it sees just what `check` will.
class LiveSink : public Sink {
 public:
  LiveSink(LiveMode mode, LiveOptions options)
      : mode_(mode), options_(std::move(options)), book_(RuleBook::Builtin().With(options_.rules)) {}

  void Open(Ruleset ruleset) override {
    if (check_) throw Error("a live check serves one guard; make another");
    check_.emplace(book_, std::vector{ruleset}, 2);
  }

  Status Write(const Event& /*event*/, std::string_view line) override {
    if (!check_) return Status::Failure("the live check is not open; give it to a guard");
    check_->Accept({line, ++lines_, true, false});
    for (const Finding& finding : check_->TakeNewlyCertain()) Tell(finding);
    return failure_;
  }

  Status Flush() override { return failure_; }

  // After an abort, all else that is missing follows from it.
  Status Close() override {
    if (!check_ || !failure_.ok()) return failure_;
    for (const Finding& finding : check_->Conclude().findings) {
      if (!check_->WasTaken(finding)) Tell(finding);
    }
    return failure_;
  }

 private:
  void Tell(const Finding& finding) {
    if (mode_ == LiveMode::kAbort && finding.severity == Severity::kError)
      failure_.Update(Status::Failure(std::string(kNotCompliant) + Printable(finding.message)));
    if (options_.report) return options_.report(finding);
    const internal::SignalShield shield;
    std::fputs(RenderFinding(finding, options_.name, false).c_str(), stderr);
  }

  const LiveMode mode_;
  const LiveOptions options_;
  const RuleBook book_;
  std::optional<LogCheck> check_;
  int64_t lines_ = 0;
  Status failure_;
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
