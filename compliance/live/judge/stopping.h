// What is alike wherever a job is stopped or reported on.
#pragma once

#include <string>

#include "compliance/live/judge/live_job.h"

namespace mlcomply::compliance {

// As in "by the rules of training 5.1.0: opt_name is sgd, expected adamw".
std::string GroundsOf(const LiveJob::Doom& doom);

// Runs the user's stop command with MLCOMPLY_JOB_ID, MLCOMPLY_LOG and MLCOMPLY_RULE set. Throws an Error if
// it fails.
void RunStopCommand(const std::string& command, const std::string& job_id, const LiveJob::Doom& doom);

// It hands `write` whole lines for standard error, in which no checker finds a record.
LiveListener ListenerFor(const std::function<void(const std::string&)>& write);

}  // namespace mlcomply::compliance
