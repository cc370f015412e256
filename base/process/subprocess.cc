#include "base/process/subprocess.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "base/status.h"

namespace mlcomply {

Subprocess::Subprocess(Command command, const Descriptor& input, const Descriptor& output,
                       const Descriptor* extra)
    : program_(command.words.at(0)) {
  std::vector<char*> arguments;
  arguments.reserve(command.words.size() + 1);
  for (std::string& word : command.words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name(*variable, std::strcspn(*variable, "="));
    const auto overrides = [&](const std::string& each) { return each.substr(0, each.find('=')) == name; };
    if (std::ranges::none_of(command.variables, overrides)) variables.push_back(*variable);
  }
  for (std::string& variable : command.variables) {
    if (variable.find('=') != std::string::npos) variables.push_back(variable.data());
  }
  variables.push_back(nullptr);
  // The caller may have blocked signals that it reads from a descriptor.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int target = 0;
  for (const Descriptor* stream : {&input, &output, &std::as_const(errors_), extra}) {
    if (stream != nullptr) posix_spawn_file_actions_adddup2(&actions, stream->number(), target++);
  }
  const int code =
      posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0)
    throw Error("cannot run " + program_ + ": " + std::generic_category().message(code) +
                "; install it, or add its folder to the PATH");
}

Subprocess::~Subprocess() {
  if (status_) return;
  kill(id_, SIGKILL);
  Reap(0);
}

void Subprocess::Reap(int flags) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(id_, &status, flags)) < 0 && errno == EINTR) {
  }
  // A host that ignores SIGCHLD leaves no status, and that is no success.
  if (ended != 0) status_ = ended == id_ ? status : -1;
}

bool Subprocess::Running() {
  if (!status_) Reap(WNOHANG);
  return !status_;
}

void Subprocess::Wait() {
  constexpr size_t kQuotedBytes = 400;
  if (!status_) Reap(0);
  if (status_ == 0) return;
  std::string said = errors_.Content().substr(0, kQuotedBytes);
  std::ranges::replace(said, '\n', ' ');
  throw Error(program_ + " failed" + (said.empty() ? "" : ": " + said.erase(said.find_last_not_of(' ') + 1)));
}

std::string OutputOf(const Command& command) {
  const Descriptor output = Descriptor::InMemory();
  Subprocess(command, Descriptor::InMemory(), output).Wait();
  return output.Content();
}

}  // namespace mlcomply
