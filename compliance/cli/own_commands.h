// The commands that only the command line has.
#pragma once

#include <string>
#include <vector>

#include "compliance/live/cluster/watch.h"
#include "compliance/suite/request.h"

namespace mlcomply::compliance {

struct StopFlags {
  // Throws an Error for an unknown id, and for a way to stop that nothing would use.
  StopRules Rules() const;

  std::string live_check = "warn";
  std::vector<std::string> stop_on{};
  std::string stop_command{};
};

// Each returns the exit status.
int RunJob(const std::vector<std::string>& command, const StopFlags& flags, const Request& request);
int RunWatch(const WatchOptions& options, const StopFlags& flags, const Request& request);
int RunExplain(const std::string& rule, const std::string& format);

// Throws an Error without a terminal.
std::string AskForPassword();

}  // namespace mlcomply::compliance
