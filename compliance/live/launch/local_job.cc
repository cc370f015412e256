#include "compliance/live/launch/local_job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/files/file_times.h"
#include "base/json/reader.h"
#include "base/process/subprocess.h"
#include "base/status.h"
#include "base/text/strings.h"
#include "compliance/live/judge/stopping.h"
#include "logger/job_channel.h"
#include "logger/rank.h"

namespace mlcomply::compliance {
namespace {

std::string Variable(const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; }

// A container may have no place for it, and the check must still start.
std::string MakeChannel() {
  for (const std::string& folder : {Variable("TMPDIR"), std::string("/tmp"), std::string("/dev/shm")}) {
    std::string path = folder + "/mlcomply-job-XXXXXX";
    if (const int file = folder.starts_with('/') ? mkstemp(path.data()) : -1; file >= 0)
      return close(file), path;
  }
  return "";
}

// Slurm also tells the number of tasks to a batch script and to an interactive shell, whose steps have huge
// numbers. A script may export WORLD_SIZE before it starts any rank.
bool IsAroundOneRank() {
  constexpr std::array kRanks = {"RANK",     "LOCAL_RANK", "NODE_RANK", "OMPI_COMM_WORLD_RANK",
                                 "PMI_RANK", "PMIX_RANK"};
  const bool in_step = ParseNumber<int32_t>(Variable("SLURM_STEP_ID")).has_value();
  return WorldSize() > 1 &&
         (in_step || std::ranges::any_of(kRanks, [](const char* name) { return !Variable(name).empty(); }));
}

// An allocation in which somebody works at a terminal outlives a doomed command, so there only a step is
// cancelled.
std::string SlurmTarget(bool one_rank) {
  std::string job = Variable("SLURM_ARRAY_TASK_ID").empty()
                        ? Variable("SLURM_JOB_ID")
                        : Variable("SLURM_ARRAY_JOB_ID") + "_" + Variable("SLURM_ARRAY_TASK_ID");
  if (job.empty()) return "";
  if (Variable("ENVIRONMENT") == "BATCH" && isatty(STDIN_FILENO) == 0 && isatty(STDOUT_FILENO) == 0)
    return job;
  return one_rank && !Variable("SLURM_STEP_ID").empty() && Variable("SLURM_PTY_PORT").empty()
             ? job + "." + Variable("SLURM_STEP_ID")
             : "";
}

}  // namespace

LocalJob::LocalJob(const LiveCheckers& checkers, StopRules rules, pid_t root, LiveListener listener)
    : checkers_(checkers),
      rules_(std::move(rules)),
      listener_(std::move(listener)),
      one_rank_(IsAroundOneRank()),
      channel_(MakeChannel()),
      channel_file_(channel_),
      messages_(kMaxRecordBytes, [this](const LineSplitter::Line& line) { Obey(line.text); }),
      job_(checkers, rules_.stop_on, listener_, one_rank_),
      outputs_{&job_.Add({.name = "log", .since_ms = NowMs()}),
               &job_.Add({.name = "standard error", .since_ms = NowMs()})},
      files_(checkers, job_, listener_.on_notice),
      processes_(root, fmt::format("{}={}", kJobVariable, channel_.empty() ? "/" : channel_) + '\0') {}

LocalJob::~LocalJob() { unlink(channel_.c_str()); }

void LocalJob::Accept(Spool::Kind kind, int stream, const MarkedLine& line) {
  Source& source = *outputs_.at(stream == STDERR_FILENO ? 1 : 0);
  kind == Spool::Kind::kLine ? source.Accept(line) : void(source.damage = line.text);
}

void LocalJob::Obey(std::string_view message) {
  if (message.starts_with(":::ML")) return outputs_[0]->Accept({message, ++copied_records_, true});
  Value settings;
  if (ParseJson(message, settings)) return;
  if (const Value* file = settings.Find("file")) {
    const Value* size = settings.Find("size");
    return files_.Add(std::string(TextOf(file)),
                      size != nullptr && size->As<int64_t>() != nullptr ? *size->As<int64_t>() : 0);
  }
  if (const Value* abort = settings.Find("abort")) rules_.abort = rules_.abort || *abort == Value(true);
  try {
    for (const auto& checker : checkers_) checker->Configure(settings);
  } catch (const Error& error) {
    listener_.on_notice(std::string("a guard's rules are left out of the job's check: ") + error.what());
  }
}

void LocalJob::ReadChannel() {
  channel_file_.ReadOn([] {}, [&](std::string_view bytes) { return messages_.Feed(bytes), true; });
}

bool LocalJob::Poll() {
  ReadChannel();
  files_.Discover(processes_);
  files_.ReadOn(false);
  job_.Poll();
  if (rules_.abort && job_.doom() && !std::exchange(stopped_, true)) Stop();
  return !stopped_;
}

// The cause comes first, since Slurm may end this process too.
void LocalJob::Stop() {
  listener_.on_notice("stopping the job " + GroundsOf(*job_.doom()));
  try {
    if (!rules_.command.empty()) {
      RunStopCommand(rules_.command, Variable("SLURM_JOB_ID"), *job_.doom());
    } else if (const std::string target = SlurmTarget(one_rank_); !target.empty()) {
      OutputOf({{"scancel", target}});
    }
  } catch (const Error& error) {
    listener_.on_notice(fmt::format("error: only this machine's processes are stopped: {}", error.what()));
  }
  if (const std::vector<pid_t> left = processes_.Stop(); !left.empty())
    listener_.on_notice(
        fmt::format("error: cannot kill these processes of the job: {}", fmt::join(left, ", ")));
}

LocalJob::Outcome LocalJob::Finish(bool succeeded) {
  // Launchers print a lot as they end, so the cause is repeated.
  if (stopped_) return listener_.on_notice("stopped the job " + GroundsOf(*job_.doom())), Outcome::kStopped;
  ReadChannel();
  files_.ReadOn(true);
  job_.Finish();
  const auto [passed, failed] = job_.tally();
  if (passed + failed == 0 && !one_rank_)
    listener_.on_notice(
        "nothing was checked, as no run was seen; let the job print its log, or give its files to `mlcomply "
        "watch`");
  if (!rules_.abort || !succeeded) return Outcome::kAsCommand;
  return failed > 0                ? Outcome::kFailed
         : passed > 0 || one_rank_ ? Outcome::kAsCommand
                                   : Outcome::kNothingChecked;
}

}  // namespace mlcomply::compliance
