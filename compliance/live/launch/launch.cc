#include "compliance/live/launch/launch.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <list>
#include <thread>

#include "compliance/live/judge/stopping.h"
#include "compliance/live/launch/child_process.h"
#include "compliance/live/launch/local_job.h"
#include "compliance/live/launch/relay.h"
#include "logger/job_channel.h"

namespace mlcomply::compliance {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Outcome = LocalJob::Outcome;

constexpr int kPollMs = 100;

bool AwaitReadable(int descriptor, int milliseconds) {
  pollfd readable{descriptor, POLLIN, 0};
  return poll(&readable, 1, milliseconds) > 0;
}

// `alive` ends when the copying process has written its last frame, or has died.
Outcome Judge(LocalJob& job, Spool& spool, int alive) {
  std::optional<int> status;
  for (bool last = false; !last;) {
    last = AwaitReadable(alive, kPollMs);
    // A guard names its rules before it prints, so the channel is read after the lines have come.
    bool fresh = true;
    spool.Read([&](Spool::Kind kind, int stream, const MarkedLine& line) {
      if (std::exchange(fresh, false)) job.ReadChannel();
      kind == Spool::Kind::kEnd ? void(status = static_cast<int>(line.number))
                                : job.Accept(kind, stream, line);
    });
    if (!last) job.Poll();
  }
  return status ? job.Finish(*status == 0) : Outcome::kNothingChecked;
}

// A message waits a moment for the end of the job's line, and for the end of a record until the job has
// ended.
void PassMessages(int from, Relay& relay, const std::atomic<bool>& copied) {
  std::string buffer(64 << 10, 0);
  for (ssize_t count = 0; (count = read(from, buffer.data(), buffer.size())) > 0;) {
    const std::string_view message(buffer.data(), count);
    for (const auto begin = Clock::now(); !relay.Interject(message, Clock::now() < begin + 1s);
         std::this_thread::sleep_for(2ms)) {
      if (!copied) continue;
      WriteAll(STDERR_FILENO, "\n" + std::string(message));
      break;
    }
  }
}

class Launch {
 public:
  Launch(const LiveCheckers& checkers, const StopRules& rules) : aborts_(rules.abort) {
    std::tie(messages_, to_messages_) = Descriptor::Pipe();
    // The judge may have to stop the job while a message is waiting.
    fcntl(messages_.number(), F_SETPIPE_SZ, 1 << 20);
    job_.emplace(checkers, rules, getpid(),
                 ListenerFor([this](const std::string& text) { WriteAll(to_messages_.number(), text); }));
  }

  int Run(const std::vector<std::string>& command) {
    StartJudge();
    relays_.emplace_back(STDOUT_FILENO, spool_);
    if (!OutputsAreOne()) relays_.emplace_back(STDERR_FILENO, spool_);
    child_.Start(command, [&] {
      dup2(relays_.front().entrance().number(), STDOUT_FILENO);
      dup2(relays_.back().entrance().number(), STDERR_FILENO);
      setenv(kJobVariable, job_->channel().c_str(), 1);
      unsetenv(kJobCopyVariable);
    });
    std::atomic<bool> copied = false;
    std::thread messenger(PassMessages, messages_.number(), std::ref(relays_.back()), std::cref(copied));
    CopyUntilTheEnd();
    copied = true;
    const std::optional<Outcome> outcome = AwaitJudge();
    messenger.join();
    for (Relay& relay : relays_) relay.Detach();
    job_.reset();
    const int status = *child_.status();
    if (outcome == Outcome::kFailed || outcome == Outcome::kStopped) return 1;
    // The command could not see that its writes have failed.
    if (status == 0 && std::ranges::any_of(relays_, &Relay::has_lost_output))
      return WriteAll(STDERR_FILENO,
                      "mlcomply: error: some of the job's output could not be written; see whether its disk "
                      "is full\n"),
             2;
    if (!outcome)
      WriteAll(STDERR_FILENO,
               "mlcomply: error: the live check has failed or fallen behind; run `mlcomply check` on the "
               "job's output\n");
    return outcome == Outcome::kNothingChecked || (!outcome && aborts_ && status == 0) ? 2 : ExitAs(status);
  }

 private:
  void StartJudge() {
    Descriptor alive;
    std::tie(alive, keeps_alive_) = Descriptor::Pipe();
    judge_ = OrThrow(fork(), "start the live check");
    if (judge_ != 0) return to_messages_.Close();
    keeps_alive_.Close();
    messages_.Close();
    int status = 1;
    try {
      status = static_cast<int>(Judge(*job_, spool_, alive.number()));
    } catch (const std::exception& error) {
      ListenerFor([this](const std::string& text) {
        WriteAll(to_messages_.number(), text);
      }).on_notice(std::string("error: the job goes on unchecked: ") + error.what());
    }
    job_.reset();
    _exit(status);
  }

  void HandleSignals(int milliseconds) {
    const auto on_signal = [&](int signal) {
      if (signal == SIGWINCH) std::ranges::for_each(relays_, &Relay::CopyWindowSize);
      if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP) told_to_end_ = true;
    };
    child_.HandleSignals(milliseconds, on_signal, [&](pid_t id, int status) {
      if (id == judge_) judge_status_ = status;
    });
  }

  // A script's own `tee` may outlive it for a moment, and a daemon for good.
  void CopyUntilTheEnd() {
    auto [stop, to_stop] = Descriptor::Pipe();
    std::atomic<size_t> finished = 0;
    std::vector<std::thread> copiers;
    for (Relay& relay : relays_) {
      relay.entrance().Close();
      copiers.emplace_back([&relay, &finished, stop = stop.number()] { relay.Copy(stop), ++finished; });
    }
    while (!child_.status()) HandleSignals(-1);
    for (const auto deadline = Clock::now() + 2s; finished < relays_.size() && Clock::now() < deadline;)
      HandleSignals(1);
    to_stop.Close();
    for (std::thread& copier : copiers) copier.join();
  }

  std::optional<Outcome> AwaitJudge() {
    std::string end;
    Spool::Append(Spool::Kind::kEnd, 0, {"", *child_.status(), true}, end);
    spool_.Write(end);
    keeps_alive_.Close();
    told_to_end_ = false;
    for (auto deadline = Clock::now() + 120s; !judge_status_; HandleSignals(kPollMs)) {
      if (told_to_end_) deadline = std::min(deadline, Clock::now() + 5s);
      if (Clock::now() > deadline) kill(judge_, SIGKILL);
    }
    const auto outcome = static_cast<Outcome>(WEXITSTATUS(*judge_status_));
    const bool judged =
        WIFEXITED(*judge_status_) && (outcome == Outcome::kAsCommand || outcome >= Outcome::kFailed);
    return judged && (!spool_.overflowed() || outcome == Outcome::kStopped) ? std::optional(outcome)
                                                                            : std::nullopt;
  }

  const bool aborts_;
  ChildProcess child_;
  Spool spool_;
  Descriptor messages_;
  Descriptor to_messages_;
  Descriptor keeps_alive_;
  std::optional<LocalJob> job_;
  std::list<Relay> relays_;
  pid_t judge_ = 0;
  std::optional<int> judge_status_;
  bool told_to_end_ = false;
};

}  // namespace

int RunUnderCheck(const std::vector<std::string>& command, const LiveCheckers& checkers,
                  const StopRules& rules) {
  // A closed standard stream would otherwise be taken by one of the pipes.
  while (true) {
    const int lowest = open("/dev/null", O_RDWR);
    if (lowest > STDERR_FILENO) close(lowest);
    if (lowest < 0 || lowest > STDERR_FILENO) break;
  }
  return Launch(checkers, rules).Run(command);
}

void WatchParent(const LiveCheckers& checkers, const StopRules& rules) {
  std::signal(SIGPIPE, SIG_IGN);
  LocalJob job(checkers, rules, getppid(),
               ListenerFor([](const std::string& text) { WriteAll(STDERR_FILENO, text); }));
  WriteAll(STDOUT_FILENO, job.channel() + "\n");
  while (!AwaitReadable(STDIN_FILENO, kPollMs) && job.Poll()) {
  }
  char ending = 0;
  const bool succeeded =
      AwaitReadable(STDIN_FILENO, 0) && read(STDIN_FILENO, &ending, 1) == 1 && ending == '0';
  if (const Outcome outcome = job.Finish(succeeded);
      outcome == Outcome::kFailed || outcome == Outcome::kStopped)
    WriteAll(STDOUT_FILENO, "abort\n");
}

}  // namespace mlcomply::compliance
