#include <cstdlib>
#include <filesystem>

#include "base/files/folder.h"
#include "base/status.h"
#include "compliance/cli/own_commands.h"
#include "compliance/commands/suite_choice.h"
#include "compliance/findings/selection.h"
#include "compliance/live/launch/child_process.h"
#include "compliance/live/launch/launch.h"

namespace mlcomply::compliance {
namespace {

// In the wheel the program is inside the Python package. In a prefix the package is below lib/. The check
// needs neither.
void PutStandInOnPythonPath() {
  std::error_code ignored;
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  for (const std::filesystem::path& package : {prefix, prefix / "lib/mlcomply/python/mlcomply"}) {
    const std::string folder = package / "_stand_in/startup";
    if (!IsFolder(folder) || folder.find(':') != std::string::npos) continue;
    const char* own = std::getenv("PYTHONPATH");
    setenv("PYTHONPATH", (own != nullptr && *own != 0 ? folder + ":" + own : folder).c_str(), 1);
  }
}

}  // namespace

StopRules StopFlags::Rules() const {
  FindingSelection{stop_on}.Validate();
  if (live_check != "abort" && (!stop_on.empty() || !stop_command.empty()))
    throw Error("--stop-on and --stop-command have no effect without --live-check abort; add that");
  return {live_check == "abort", stop_on, stop_command};
}

int RunJob(const std::vector<std::string>& command, const StopFlags& flags, const Request& request) {
  if (command.empty()) throw Error("give the command after --, as in: mlcomply run -- sbatch run.sub");
  const StopRules rules = flags.Rules();
  const LiveCheckers checkers = MakeLiveCheckers(request);
  // A submitted job gets its submitter's environment, which must stay as it is.
  const bool submits = std::filesystem::path(command[0]).filename() == "sbatch";
  if (!submits) PutStandInOnPythonPath();
  if (flags.live_check == "off") Execute(command);
  return submits ? SubmitAndWatch(command, checkers, rules) : RunUnderCheck(command, checkers, rules);
}

int RunWatch(const WatchOptions& options, const StopFlags& flags, const Request& request) {
  if (options.paths.empty() && options.job_ids.empty() && !options.own_jobs)
    throw Error("give --me, --job ID, or the logs or folders to watch");
  return Watch(options, MakeLiveCheckers(request), flags.Rules());
}

}  // namespace mlcomply::compliance
