#include "logger/scoped_logger.h"

#include <algorithm>
#include <cstdlib>

#include "logger/core/installed.h"
#include "logger/core/logger.h"
#include "logger/job_channel.h"
#include "logger/process.h"
#include "logger/rank.h"
#include "logger/tags/registry.h"

namespace mlcomply {
namespace {

// A model's default round is not passed on, so that the job's verdict is the one that `check` will give.
void JoinJob(const std::string& path, Ruleset ruleset, const LogOptions& options,
             std::vector<std::shared_ptr<Sink>>& sinks) {
  if (!TellJob({{"usage", ToString(ruleset.usage)},
                {"ruleset", options.ruleset.empty() ? "" : ToString(ruleset.round)}}))
    return;
  if (path != "/dev/stdout" || std::getenv(kJobCopyVariable) == nullptr) return TellJobOfFile(path);
  sinks.push_back(FileSink(std::getenv(kJobVariable), IfExists::kAppend));
}

}  // namespace

ScopedLogger::ScopedLogger(bool enabled, std::string_view model, const LogOptions& options) {
  if (!enabled || (Rank() != 0 && !options.all_ranks)) return;
  const Model& known = FindModel(model);
  const Ruleset ruleset = ChooseRuleset(known, options.usage, options.ruleset);
  if (options.ring_slots < 1 || options.ring_slots > (1 << 24)) {
    throw Error("ring_slots must be between 1 and 16777216");
  }
  std::vector<std::shared_ptr<Sink>> sinks = options.sinks;
  if (std::ranges::count(sinks, nullptr) > 0) throw Error("one of the log's sinks is null");
  const std::shared_ptr<Sink> live_check = Rank() == 0 ? options.live_check : nullptr;
  for (const auto& sink : sinks) sink->Open(ruleset);
  if (live_check && options.ruleset.empty()) live_check->LeaveRoundOpen();
  if (live_check) live_check->Open(ruleset);
  if (!options.file.empty()) sinks.push_back(FileSink(options.file, options.if_exists));
  const std::string path = sinks.empty() ? "/dev/stdout" : options.file;
  if (sinks.empty()) sinks.push_back(StandardOutputSink());
  if (!path.empty()) JoinJob(path, ruleset, options, sinks);
  if (live_check && !path.empty()) live_check->Watch(path);
  const internal::Logger::Settings settings{ruleset, options.ring_slots,
                                            options.write_through.value_or(internal::IsForkedChild()),
                                            options.interruptible};
  logger_ = std::make_unique<internal::Logger>(known, settings, std::move(sinks), live_check);
  internal::Install(*logger_);
}

ScopedLogger::~ScopedLogger() {
  try {
    Close();
  } catch (const std::exception& error) {
    internal::Notify(error.what());
  }
}

CloseReport ScopedLogger::Close() {
  if (!logger_) return report_;
  std::unique_ptr<internal::Logger> logger = std::move(logger_);
  internal::Uninstall(*logger);
  if (logger->forked()) {
    if (const std::unique_ptr<internal::Logger> own(logger->in_child()); own) report_ = own->Close();
    // Its thread cannot be joined here, and its records are the parent's to write.
    [[maybe_unused]] const internal::Logger* left_to_the_parent = logger.release();
  } else {
    report_ = logger->Close();
  }
  return report_;
}

}  // namespace mlcomply
