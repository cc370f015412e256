#include "compliance/training/live/live_checker.h"

#include <filesystem>

#include "base/files/folder.h"
#include "base/status.h"
#include "compliance/training/live/live_run.h"
#include "compliance/training/log/log_names.h"
#include "compliance/training/log/run_splitter.h"

namespace mlcomply::compliance {
namespace {

class JobOutput : public LiveLog {
 public:
  // `checker` is the live checker's own, which a guard may replace.
  explicit JobOutput(const std::shared_ptr<const Checker>& checker) : checker_(checker) {}

  void Accept(const MarkedLine& line) override { splitter_.Accept(line); }
  void Finish() override { splitter_.Finish(); }
  const std::vector<std::shared_ptr<LiveRun>>& runs() const override { return runs_; }

 private:
  void Judge(const MarkedLine& line) {
    if (!run_) runs_.push_back(run_ = std::make_shared<TrainingRun>(checker_));
    run_->Reconfigure(checker_);
    run_->Accept(line);
  }

  const std::shared_ptr<const Checker>& checker_;
  std::vector<std::shared_ptr<LiveRun>> runs_;
  std::shared_ptr<TrainingRun> run_;
  RunSplitter splitter_{[this](const MarkedLine& /*first*/) { run_.reset(); },
                        [this](const MarkedLine& line) { Judge(line); }};
};

class TrainingLiveChecker : public LiveChecker {
 public:
  explicit TrainingLiveChecker(const Checker& checker)
      : flags_(checker.options()), checker_(std::make_shared<Checker>(checker)) {}

  bool MayBeLog(const std::string& path) const override {
    return ClassifyLogName(NameOf(path)) != LogName::kNo && !IsOfficialOutput(NameOf(path)) &&
           !IsPowerLogPath(path);
  }

  // The job's own flags have the last word on the round.
  void Configure(const Value& guard) override {
    CheckOptions options = checker_->options();
    if (guard.Find("usage") != nullptr) {
      options = flags_;
      if (options.usage.empty()) options.usage = TextOf(guard.Find("usage"));
      if (options.ruleset.empty()) options.ruleset = TextOf(guard.Find("ruleset"));
    }
    const Value* files = guard.Find("rules");
    for (const Value& file : files != nullptr && files->As<Value::Array>() != nullptr
                                 ? *files->As<Value::Array>()
                                 : Value::Array()) {
      const auto is_it = [&](const std::string& path) {
        std::error_code missing;
        return std::filesystem::equivalent(path, TextOf(&file), missing);
      };
      if (std::ranges::none_of(options.rules, is_it)) options.rules.emplace_back(TextOf(&file));
    }
    const CheckOptions& now = checker_->options();
    if (std::tie(options.usage, options.ruleset, options.rules) !=
        std::tie(now.usage, now.ruleset, now.rules))
      checker_ = std::make_shared<Checker>(options);
  }

  std::unique_ptr<LiveLog> Open(const LogOrigin& /*origin*/) override {
    return std::make_unique<JobOutput>(checker_);
  }

 private:
  const CheckOptions flags_;
  std::shared_ptr<const Checker> checker_;
};

}  // namespace

std::unique_ptr<LiveChecker> MakeTrainingLiveChecker(const Checker& checker) {
  if (!checker.options().config.empty())
    throw Error("official rule files judge only a whole log; leave out --config or --follow");
  return std::make_unique<TrainingLiveChecker>(checker);
}

}  // namespace mlcomply::compliance
