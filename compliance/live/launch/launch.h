// Runs a command under the live check.
#pragma once

#include <string>
#include <vector>

#include "compliance/live/judge/live_job.h"

namespace mlcomply::compliance {

// This process only copies the output and passes signals on. Another one judges, so that no failure of the
// check can cost the run. Returns the exit status, or dies of the signal that has killed the command.
int RunUnderCheck(const std::vector<std::string>& command, const LiveCheckers& checkers,
                  const StopRules& rules);

// Serves Python's mllog.install(), whose process is the parent. It prints the name of the job's channel, and
// judges until standard input has a byte, which is '0' after a success. It prints "abort" if the parent is to
// exit with 1.
void WatchParent(const LiveCheckers& checkers, const StopRules& rules);

}  // namespace mlcomply::compliance
