#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/process/descriptor.h"

namespace mlcomply::compliance {

// Replaces this process with the command. Like a shell, it exits with 126 or 127 if that fails.
[[noreturn]] void Execute(std::vector<std::string> command);

// A command that gets this process's signals, and dies with it.
class ChildProcess {
 public:
  // From here on all signals are blocked, also in the threads and processes that this one starts.
  ChildProcess();

  // `prepare` runs in the new process, before the command replaces it.
  void Start(const std::vector<std::string>& command, const std::function<void()>& prepare);

  // Waits up to so long for signals, and passes them on. It reaps every child that has ended.
  void HandleSignals(int milliseconds, const std::function<void(int signal)>& on_signal,
                     const std::function<void(pid_t, int wait_status)>& on_other_child);

  // It is the command's wait status, once it has ended.
  std::optional<int> status() const { return status_; }

 private:
  void PassOn(int signal, bool typed) const;

  sigset_t inherited_mask_{};
  Descriptor signals_;
  void (*inherited_action_)(int);
  pid_t id_ = 0;
  std::optional<int> status_;
};

// Returns the exit status of a wait status. For a death by a signal, it dies of the same.
int ExitAs(int wait_status);

}  // namespace mlcomply::compliance
