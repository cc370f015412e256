// One row of `watch`: a Slurm job, or a file.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "compliance/live/cluster/slurm.h"
#include "compliance/live/judge/live_job.h"

namespace mlcomply::compliance {

struct JobRow {
  std::string path{};
  std::string job{};
  int run = 0;  // It is 0 until a record has come. The members below are of that run.
  std::string state = "pending";
  RunStatus status{};
  std::optional<double> silence_seconds{};
  std::optional<Answer> verdict{};
  bool partial = true;
  LiveJob::Tally earlier{};
};

class WatchedJob {
 public:
  WatchedJob(const LiveCheckers& checkers, const StopRules& rules, LiveListener listener)
      : rules_(rules), listener_(std::move(listener)), job_(checkers, rules.stop_on, listener_) {}

  void FollowFile(const std::string& path) { job_.Add({path, path}); }

  // Takes what Slurm says of the job now. It is nothing if Slurm has forgotten the job.
  void Update(const std::optional<SlurmJob>& slurm);

  // Whether something has been written to the output of a job that Slurm has last called pending.
  bool MayHaveStarted() const;

  // Reads on, and with `abort` stops a doomed job.
  void Poll();

  // It is as of the last poll. A whole run's verdict is worked out only when its log has grown.
  JobRow Row();

  bool ended() const { return ended_; }
  bool stopped() const { return stopped_; }
  bool is_deciding() const { return job_.is_deciding(); }
  bool unreadable() const { return !error_.empty(); }
  const std::optional<SlurmJob>& slurm() const { return slurm_; }
  std::list<Source>& sources() { return job_.sources(); }

 private:
  void Stop();
  bool SharesOutput() const;

  const StopRules& rules_;
  const LiveListener listener_;
  LiveJob job_;
  std::optional<SlurmJob> slurm_;
  std::optional<Answer> verdict_;
  std::map<std::string, int64_t> earlier_bytes_;  // It has the outputs that are not followed yet.
  std::string error_;
  double asked_ms_ = 0;
  double next_stop_ms_ = 0;
  bool partial_ = true;
  bool ended_ = false;
  bool stopped_ = false;
};

}  // namespace mlcomply::compliance
