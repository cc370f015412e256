// What the live check asks of Slurm, through its command-line programs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mlcomply::compliance {

struct SlurmJob {
  // A suspended job counts as pending.
  enum class State : uint8_t { kPending, kRunning, kEnded };

  struct Output {
    std::string path;
    bool is_own;  // Its name has the job's number, so no other job writes there.
  };

  std::string id;        // As in "120", or "120_3" for a task of an array.
  std::string number{};  // A task of an array has one of its own too.
  State state = State::kPending;
  int exit_status = 0;  // It is that of a job that has ended.
  double start_ms = 0;
  double end_ms = 0;
  bool requeued = false;
  std::vector<Output> outputs{};  // It has none while a part of their names is not known.
};

// Makes one call of squeue for the batch jobs with these ids, or for all of the user's if there are none.
// Jobs that ended some minutes ago are not listed. Throws an Error.
std::vector<SlurmJob> QuerySlurm(const std::vector<std::string>& ids);

// Reads the output of that call. It passes over a line that is not a batch job's.
std::vector<SlurmJob> ParseQueue(std::string_view listing);

// Finds the job's id in what sbatch has printed, with or without --parsable. The second is its cluster, if it
// names one.
std::optional<std::pair<std::string, std::string>> ParseSubmission(std::string_view output);

}  // namespace mlcomply::compliance
