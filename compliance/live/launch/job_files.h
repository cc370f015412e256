// Finds the files to which a job on this machine writes records, and reads them as they grow.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "base/process/descriptor.h"
#include "compliance/live/judge/live_job.h"
#include "compliance/live/launch/process_tree.h"

namespace mlcomply::compliance {

class JobFiles {
 public:
  // Make it before the job starts.
  JobFiles(const LiveCheckers& checkers, LiveJob& job, std::function<void(const std::string&)> on_notice);

  // A process of the job has named the file, which had so many bytes then.
  void Add(const std::string& path, int64_t earlier_bytes) { Open(path, path, earlier_bytes, true); }

  // Looks among the job's open files, but so seldom that it takes under 1% of a core.
  void Discover(ProcessTree& processes);

  // With `to_end`, it reads all that they hold.
  void ReadOn(bool to_end);

 private:
  struct File {
    Descriptor descriptor{};   // It keeps hold of a file that the job moves.
    Source* source = nullptr;  // It is null for a file that is no log.
    bool named = false;
    bool open_in_job = true;
  };

  void Open(const std::string& name, const std::string& link, int64_t earlier_bytes, bool named);

  const LiveCheckers& checkers_;
  LiveJob& job_;
  const std::function<void(const std::string&)> on_notice_;
  const double since_ms_;
  std::map<std::string, int64_t> usual_;  // Each has the time of its last change before the job.
  std::map<std::pair<uint64_t, uint64_t>, File> files_;  // They are by device and inode.
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace mlcomply::compliance
