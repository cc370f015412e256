#include "compliance/live/cluster/watched_job.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "base/files/file_times.h"
#include "base/process/subprocess.h"
#include "base/status.h"
#include "compliance/live/judge/stopping.h"

namespace mlcomply::compliance {

void WatchedJob::Update(const std::optional<SlurmJob>& slurm) {
  using State = SlurmJob::State;
  asked_ms_ = NowMs();
  if (slurm) slurm_ = slurm;
  if (!slurm) slurm_->state = State::kEnded;
  for (const auto& [path, is_own] : slurm_->outputs) {
    const auto is_it = [&, &wanted = path](const Source& source) { return source.origin().name == wanted; };
    if (std::ranges::any_of(job_.sources(), is_it)) continue;
    std::error_code absent;
    const auto size = static_cast<int64_t>(std::filesystem::file_size(path, absent));
    const bool waits = slurm_->state == State::kPending;
    // What a file holds before the job starts is another job's, even if the file has this one's number.
    if (waits) earlier_bytes_[path] = absent ? 0 : size;
    const int64_t earlier = earlier_bytes_.try_emplace(path, absent || is_own ? 0 : size).first->second;
    if (!waits || (is_own && absent)) job_.Add({path, path, earlier > 0 ? slurm_->start_ms : 0, earlier});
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
  const bool is_over = slurm_ && slurm_->state == SlurmJob::State::kEnded;
  if (rules_.abort && job_.doom() && !stopped_ && !is_over && NowMs() >= next_stop_ms_) Stop();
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
               (other.state == SlurmJob::State::kEnded && other.start_ms >= slurm_->start_ms);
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
  for (Source& each : job_.sources()) {
    if (source == nullptr || each.runs().size() > source->runs().size()) source = &each;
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
