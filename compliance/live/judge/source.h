// One place where a job's records land: its output, or a file.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compliance/live/judge/growing_file.h"
#include "compliance/suite/live_checker.h"

namespace mlcomply::compliance {

// It has one for each suite. The last gets the lines that no other claims.
using LiveCheckers = std::vector<std::unique_ptr<LiveChecker>>;

struct SeenRun {
  const RunStatus& status() const { return run->Status(); }

  std::shared_ptr<LiveRun> run;
  int number;                 // The source's first run has 1.
  double last_record_ms = 0;  // It is on this machine's wall clock.
  bool superseded = false;    // Another run has begun after it.
  bool overwritten = false;   // Its file was replaced.
  bool interrupted = false;   // Its job was halted, and no line has come since.
  bool reported = false;
  std::optional<Answer> verdict{};
};

class Source {
 public:
  struct Origin {
    std::string name{};
    std::string read_from{};      // This file is polled. It is empty for a source that is given its lines.
    double since_ms = 0;          // The job has begun then, if that is known.
    int64_t earlier_bytes = 0;    // So much of the file may be older than the job.
    bool is_for_one_run = false;  // Unlike a job's output, the file is meant to be submitted as it is.
    bool is_loggers_own = false;  // A guard or mllog writes it, so it is one log whatever it holds.
  };

  // The checkers must outlive it.
  Source(const LiveCheckers& checkers, Origin origin);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  void Accept(const MarkedLine& line);

  // Reads what is new in the file, up to `most` bytes. Returns how many it has read. Throws an Error.
  size_t ReadOn(size_t most = SIZE_MAX);

  // Call it when nothing more will come. It may be repeated.
  void Finish();

  // Whether the line or the run was in the file before the job began.
  bool IsEarlier(int64_t line) const { return line > 0 && line <= earlier_lines_; }
  bool IsEarlier(const SeenRun& run) const { return IsEarlier(run.status().last_line); }

  // As in "job.out", and "job.out#2" for a later run.
  std::string NameOf(const SeenRun& run) const;

  const Origin& origin() const { return origin_; }
  bool is_file() const { return !origin_.read_from.empty(); }
  bool exists() const { return exists_; }
  size_t bytes_read() const { return file_.bytes_read(); }
  std::deque<SeenRun>& runs() { return runs_; }

  // If it is not empty, this clause says why the source lacks some of what the job wrote.
  std::string damage;

 private:
  struct Log {
    std::unique_ptr<LiveLog> log;
    size_t known_runs = 0;
    SeenRun* last = nullptr;
  };

  void Restart();
  void NoteRuns(Log& log);

  const LiveCheckers& checkers_;
  Origin origin_;
  GrowingFile file_;
  std::optional<LineScanner> scanner_;
  std::vector<Log> logs_;
  std::deque<SeenRun> runs_;
  int64_t earlier_lines_ = 0;
  double now_ms_ = 0;
  bool exists_ = false;
};

}  // namespace mlcomply::compliance
