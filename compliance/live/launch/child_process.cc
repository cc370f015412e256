#include "compliance/live/launch/child_process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <poll.h>
#include <unistd.h>
#include <iostream>

#include "base/text/printable.h"

namespace mlcomply::compliance {
namespace {

// A background job must still be stopped for using the terminal.
int OpenSignals(sigset_t& inherited_mask) {
  sigset_t signals;
  sigfillset(&signals);
  for (const int signal : {SIGTTIN, SIGTTOU}) sigdelset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, &inherited_mask);
  return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

void RaiseUnblocked(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  pthread_sigmask(SIG_BLOCK, &only, nullptr);
}

}  // namespace

void Execute(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int cause = errno;
  std::cerr << "mlcomply: error: cannot run " + Printable(command[0]) + ": " +
                   std::generic_category().message(cause) +
                   "; give an executable file, and each argument as a word of its own\n";
  _exit(cause == ENOENT ? 127 : 126);
}

// While SIGCHLD is ignored, children leave no status.
ChildProcess::ChildProcess()
    : signals_(OpenSignals(inherited_mask_), "watch for signals"),
      inherited_action_(std::signal(SIGCHLD, SIG_DFL)) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void ChildProcess::Start(const std::vector<std::string>& command, const std::function<void()>& prepare) {
  const pid_t parent = getpid();
  id_ = OrThrow(fork(), "start the command");
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  prepare();
  std::signal(SIGCHLD, inherited_action_);
  sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
  Execute(command);
}

// A terminal signals its foreground process group, which the command may have left, as `timeout` does.
void ChildProcess::PassOn(int signal, bool typed) const {
  const pid_t group = getpgid(id_);
  const bool apart = group > 0 && group != getpgrp();
  if (apart && (typed || signal == SIGCONT)) {
    kill(-group, signal);
  } else if (!typed) {
    kill(id_, signal);
  }
}

void ChildProcess::HandleSignals(int milliseconds, const std::function<void(int)>& on_signal,
                                 const std::function<void(pid_t, int)>& on_other_child) {
  pollfd readable{signals_.number(), POLLIN, 0};
  poll(&readable, 1, milliseconds);
  for (signalfd_siginfo info{}; read(signals_.number(), &info, sizeof info) > 0;) {
    const int signal = static_cast<int>(info.ssi_signo);
    // The last two come from this process's own writes.
    if (signal == SIGCHLD || signal == SIGPIPE || signal == SIGXFSZ) continue;
    on_signal(signal);
    // The command may have asked for the terminal's size before that was copied, so it is told again.
    const bool typed =
        info.ssi_code == SI_KERNEL && (signal == SIGINT || signal == SIGQUIT || signal == SIGTSTP);
    if (!status_) PassOn(signal, typed);
    if (signal == SIGTSTP) RaiseUnblocked(SIGTSTP);
  }
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
    ended == id_ ? void(status_ = status) : on_other_child(ended, status);
}

int ExitAs(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  const int signal = WTERMSIG(wait_status);
  // A core file of this process would replace the command's.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  RaiseUnblocked(signal);
  return 128 + signal;  // A container's first process is not killed by its own signals.
}

}  // namespace mlcomply::compliance
