// The live check of a job whose processes descend from one on this machine.
#pragma once

#include <array>
#include <string>

#include "compliance/live/launch/job_files.h"
#include "compliance/live/launch/spool.h"
#include "compliance/reader/line_splitter.h"

namespace mlcomply::compliance {

class LocalJob {
 public:
  // These are exit statuses of the process that judges.
  enum class Outcome : uint8_t { kAsCommand = 0, kFailed = 10, kNothingChecked, kStopped };

  // Make it before the job starts. It creates the file of logger/job_channel.h, if it can.
  LocalJob(const LiveCheckers& checkers, StopRules rules, pid_t root, LiveListener listener);
  LocalJob(const LocalJob&) = delete;
  LocalJob& operator=(const LocalJob&) = delete;
  ~LocalJob();

  const std::string& channel() const { return channel_; }

  // Takes a frame of the job's standard output or error.
  void Accept(Spool::Kind kind, int stream, const MarkedLine& line);

  // Takes in what the job's processes have said of themselves.
  void ReadChannel();

  // Judges what is new. Returns false once it has stopped the job.
  bool Poll();

  Outcome Finish(bool succeeded);

 private:
  void Obey(std::string_view message);
  void Stop();

  const LiveCheckers& checkers_;
  StopRules rules_;
  const LiveListener listener_;
  const bool one_rank_;
  const std::string channel_;
  GrowingFile channel_file_;
  LineSplitter messages_;
  LiveJob job_;
  std::array<Source*, 2> outputs_{};
  JobFiles files_;
  ProcessTree processes_;
  int64_t copied_records_ = 0;
  bool stopped_ = false;
};

}  // namespace mlcomply::compliance
