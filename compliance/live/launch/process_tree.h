#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace mlcomply::compliance {

// The processes of a job, whatever their process group or session: those that `root` starts from now on,
// those whose environment has the entry `marker`, and the descendants of both.
//
// Older children of the root are not among them. A shell makes the reader in `mlcomply ... > >(tee log)` one.
class ProcessTree {
 public:
  ProcessTree(pid_t root, std::string marker);

  // Sends SIGTERM, and SIGKILL once the script's traps have had their time. Returns when all have ended, or
  // with those that could not be killed.
  std::vector<pid_t> Stop();

  struct OpenFile {
    std::string path;
    std::string link;  // This path in /proc leads to it, even once it is renamed.
    bool is_output;    // It is a process's standard output or error.
  };

  // These are the files that the root's descendants have open for writing, with repeats. It is meant for
  // polling: where the kernel lists each process's children, the machine's other processes cost nothing.
  std::vector<OpenFile> WrittenFiles();

 private:
  // With its start time, since numbers are used again.
  using Identity = std::pair<pid_t, uint64_t>;

  // Parents come before their children, so that a shell is not left to run its next command.
  std::vector<pid_t> Living();

  const pid_t root_;
  const std::string marker_;
  std::set<Identity> older_children_;
  std::set<Identity> members_;  // Remembered, as an orphan's parent no longer tells.
};

// Whether the file behind that link was opened for appending.
bool IsAppendedTo(const ProcessTree::OpenFile& file);

}  // namespace mlcomply::compliance
