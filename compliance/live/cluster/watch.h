// Follows many jobs from outside.
#pragma once

#include <string>
#include <vector>

#include "compliance/live/judge/live_job.h"

namespace mlcomply::compliance {

struct WatchOptions {
  std::vector<std::string> job_ids{};
  bool own_jobs = false;             // It takes all of the user's Slurm jobs, also later ones.
  std::vector<std::string> paths{};  // A folder stands for the logs in it, also later ones.
  bool once = false;
  bool json = false;
};

// Prints the table until the Slurm jobs have ended, or for good if there are none. Returns 1 if a run has
// failed or a job was stopped, and 2 if something could not be checked. Throws an Error for a job that Slurm
// does not know.
int Watch(const WatchOptions& options, const LiveCheckers& checkers, const StopRules& rules);

// Runs the sbatch command, and watches its job. The exit status is as if the job had run under `mlcomply
// run`.
int SubmitAndWatch(const std::vector<std::string>& command, const LiveCheckers& checkers,
                   const StopRules& rules);

}  // namespace mlcomply::compliance
