#include "compliance/live/cluster/watched_job.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "base/files/file_times.h"
#include "base/process/subprocess.h"
#include "base/status.h"
#include "compliance/live/judge/stopping.h"

namespace mlcomply::compliance {

namespace {

int64_t SizeOf(const std::string& path) {
  std::error_code absent;
  const auto size = static_cast<int64_t>(std::filesystem::file_size(path, absent));
  return absent ? 0 : size;
}

// A folder may hold the logs of jobs that are long over.
bool IsOld(const LiveJob::Doom& doom) {
  const RunStatus& status = doom.run->status();
  return !doom.finding.Is(RuleId::kSilentRun) &&
         NowMs() - doom.run->last_record_ms > 1000 * (status.stopped ? 60 : status.patience_seconds);
}

}  // namespace

bool WatchedJob::MayHaveStarted() const {
  return !ended_ && std::ranges::any_of(earlier_bytes_,
                                        [](const auto& file) { return SizeOf(file.first) != file.second; });
}

void WatchedJob::Update(const std::optional<SlurmJob>& slurm) {
  using State = SlurmJob::State;
  asked_ms_ = NowMs();
  // What an earlier launch has logged must not stop the next.
  if (slurm && slurm_ && slurm->state != slurm_->state && (slurm->state == State::kPending || ended_))
    job_.Interrupt(), next_stop_ms_ = 0;
  if (slurm) slurm_ = slurm;
  if (!slurm) slurm_->state = State::kEnded;
  for (const auto& [path, is_own] : slurm_->outputs) {
    const auto is_it = [&, &wanted = path](const Source& source) { return source.origin().name == wanted; };
    if (std::ranges::any_of(job_.sources(), is_it)) continue;
    const int64_t size = SizeOf(path);
    const bool waits = slurm_->state == State::kPending;
    // What a file holds before the job starts is another job's, even if the file has this one's number.
    if (waits) earlier_bytes_[path] = size;
    const int64_t earlier =
        earlier_bytes_.try_emplace(path, is_own && !slurm_->requeued ? 0 : size).first->second;
    if (waits && !(is_own && size == 0)) continue;
    job_.Add({path, path, waits ? asked_ms_ : slurm_->start_ms, earlier});
    earlier_bytes_.erase(path);
  }
  // A job that Slurm has ended may still be requeued.
  if (slurm_->state != State::kEnded) ended_ = false;
  if (slurm_->state != State::kEnded || ended_) return;
  Poll();
  job_.Finish();
  verdict_.reset();
  ended_ = true;
}

void WatchedJob::Poll() {
  if (ended_) return;
  for (Source& source : job_.sources()) {
    try {
      if (source.ReadOn() > 0) verdict_.reset();
    } catch (const Error& error) {
      if (std::exchange(error_, error.what()) != error_) listener_.on_notice("error: " + error_);
    }
  }
  job_.Poll();
  if (!slurm_ && job_.doom() && IsOld(*job_.doom())) job_.ClearDoom();
  const bool is_over = slurm_ && slurm_->state == SlurmJob::State::kEnded;
  if (rules_.abort && job_.doom() && !is_over && NowMs() >= next_stop_ms_) Stop();
}

bool WatchedJob::SharesOutput() const {
  const std::string& path = job_.doom()->source->origin().name;
  const auto is_shared = [&](const SlurmJob::Output& output) {
    return output.path == path && !output.is_own;
  };
  return std::ranges::any_of(slurm_->outputs, is_shared) &&
         std::ranges::any_of(QuerySlurm({}), [&](const SlurmJob& other) {
           const bool may_have_written =
               other.state == SlurmJob::State::kRunning ||
               (other.state == SlurmJob::State::kEnded && other.end_ms >= slurm_->start_ms);
           return other.id != slurm_->id && may_have_written && std::ranges::any_of(other.outputs, is_shared);
         });
}

void WatchedJob::Stop() {
  constexpr double kRetryMs = 30'000;
  const LiveJob::Doom& doom = *job_.doom();
  const std::string name = slurm_ ? "job " + slurm_->id : "the job of " + doom.source->origin().name;
  next_stop_ms_ = INFINITY;
  try {
    if (!slurm_ && rules_.command.empty())
      return listener_.on_notice(fmt::format(
          "{} is doomed, but a file does not say how to stop it; give --job or --stop-command", name));
    if (slurm_ && SharesOutput())
      return listener_.on_notice(
          fmt::format("{} is not cancelled, since another job also writes to {}; put %j into its --output",
                      name, doom.source->origin().name));
    rules_.command.empty() ? void(OutputOf({{"scancel", slurm_->id}}))
                           : RunStopCommand(rules_.command, slurm_ ? slurm_->id : "", doom);
    stopped_ = true;
    listener_.on_notice(fmt::format("stopped {} {}", name, GroundsOf(doom)));
  } catch (const Error& error) {
    next_stop_ms_ = NowMs() + kRetryMs;
    listener_.on_notice(fmt::format("error: cannot stop {}, and will try again: {}", name, error.what()));
  }
}

JobRow WatchedJob::Row() {
  JobRow row{.job = slurm_ ? slurm_->id : ""};
  Source* source = nullptr;
  const auto fullness = [](Source& each) {
    return std::pair(each.runs().size(), each.runs().empty() ? 0 : each.runs().back().status().records);
  };
  for (Source& each : job_.sources()) {
    if (source == nullptr || fullness(each) > fullness(*source)) source = &each;
  }
  row.path = source != nullptr         ? source->origin().name
             : slurm_->outputs.empty() ? ""
                                       : slurm_->outputs[0].path;
  const bool has_run =
      source != nullptr && !source->runs().empty() && !source->IsEarlier(source->runs().back());
  const bool waits = slurm_ ? slurm_->state == SlurmJob::State::kPending &&
                                  (!has_run || source->runs().back().last_record_ms <= asked_ms_)
                            : !source->exists();
  row.state = ended_ ? "died" : waits ? "pending" : "starting";
  if (!has_run) return row;
  SeenRun& run = source->runs().back();
  for (SeenRun& earlier : source->runs()) {
    if (&earlier == &run || source->IsEarlier(earlier) || (earlier.overwritten && !earlier.status().stopped))
      continue;
    if (!earlier.verdict) earlier.verdict = job_.Judge(*source, earlier, true);
    ++(earlier.verdict->passed ? row.earlier.passed : row.earlier.failed);
  }
  row.run = run.number;
  row.status = run.status();
  row.silence_seconds = std::max(0.0, (NowMs() - run.last_record_ms) / 1000);
  if (!verdict_)
    partial_ = !ended_ && (!row.status.stopped ||
                           (!job_.Judge(*source, run, true).passed && run.run->AwaitsEvaluation()));
  if (!verdict_) verdict_ = job_.Judge(*source, run, !partial_);
  row.verdict = verdict_;
  row.partial = partial_;
  const std::optional<Finding> silence = ended_ || waits ? std::nullopt : FindSilence(run);
  if (silence) row.verdict->findings.push_back(*silence);
  if (!waits)
    row.state = row.status.stopped            ? "finished"
                : ended_                      ? "died"
                : silence                     ? "silent"
                : row.status.identity.empty() ? "starting"
                                              : "running";
  if (row.state != "running") row.status.seconds_left.reset();
  if (row.status.seconds_left)
    row.status.seconds_left = std::max(0.0, *row.status.seconds_left - *row.silence_seconds);
  return row;
}

}  // namespace mlcomply::compliance
