#include "compliance/live/cluster/watch.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <thread>

#include "base/files/folder.h"
#include "base/files/folder_walk.h"
#include "base/process/processor_time.h"
#include "base/status.h"
#include "compliance/live/cluster/job_table.h"
#include "compliance/live/judge/stopping.h"
#include "compliance/live/launch/child_process.h"
#include "compliance/live/launch/relay.h"

namespace mlcomply::compliance {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Spaces the repeats of some work, so that they take at most one part in `parts` of a core.
class Pace {
 public:
  template <class Work>
  void Do(Clock::duration least, int parts, const Work& work) {
    if (Clock::now() < next_) return;
    const auto begin = ProcessorTime();
    work();
    // The first time reads all that is there, and says nothing about the later ones.
    const auto cost = std::exchange(first_, false) ? 0ns : parts * (ProcessorTime() - begin);
    next_ = Clock::now() + std::clamp<Clock::duration>(cost, least, 20 * least);
  }

  void Hurry(Clock::duration within) { next_ = std::min(next_, Clock::now() + within); }
  Clock::time_point next() const { return next_; }

 private:
  Clock::time_point next_;
  bool first_ = true;
};

class Watcher {
 public:
  Watcher(const WatchOptions& options, const LiveCheckers& checkers, const StopRules& rules)
      : options_(options),
        checkers_(checkers),
        rules_(rules),
        table_(options.json, !options.once && isatty(STDOUT_FILENO) != 0),
        listener_(ListenerFor([this](const std::string& text) { table_.Say(text); })) {
    // The rows have the verdicts.
    if (options.once || options.json) listener_.on_verdict = [](const Answer& /*verdict*/) {};
  }

  void Run() {
    const bool of_slurm = options_.own_jobs || !options_.job_ids.empty();
    const auto begin = Clock::now();
    for (bool first = true;; first = false) {
      if (of_slurm)
        asking_.Do(std::clamp<Clock::duration>((Clock::now() - begin) / 20, 5s, 30s), 0,
                   [&] { AskSlurm(first); });
      if (std::ranges::any_of(jobs_, &WatchedJob::MayHaveStarted))
        asking_early_.Do(5s, 0, [&] { AskSlurm(false); });
      listing_.Do(2s, 1000, [&] { FindFiles(); });
      reading_.Do(250ms, 200, [&] { std::ranges::for_each(jobs_, &WatchedJob::Poll); });
      const bool deciding = std::ranges::any_of(jobs_, &WatchedJob::is_deciding);
      if (deciding) reading_.Hurry(210ms);
      const auto is_over = [](const WatchedJob& job) { return !job.slurm() || job.ended(); };
      if (options_.once ? !(deciding && rules_.abort) : of_slurm && std::ranges::all_of(jobs_, is_over))
        break;
      if (!options_.once) showing_.Do(1s, 500, [&] { table_.Show(Rows(), false); });
      std::this_thread::sleep_until(std::min(reading_.next(), Clock::now() + 1s));
    }
    table_.Show(Rows(), true);
    if (jobs_.empty()) listener_.on_notice("there is no job or log to watch");
  }

  std::vector<JobRow> Rows() {
    std::vector<JobRow> rows;
    for (WatchedJob& job : jobs_) {
      JobRow row = job.Row();
      // A folder also holds files that are no logs.
      if (row.run > 0 || !row.job.empty() || !found_in_folder_.contains(&job) || row.path.ends_with(".out"))
        rows.push_back(std::move(row));
    }
    return rows;
  }

  int ExitStatus() {
    const std::vector<JobRow> rows = Rows();
    const auto has_failed = [](const JobRow& row) {
      return row.earlier.failed > 0 || (row.verdict && !row.verdict->passed);
    };
    if (std::ranges::any_of(jobs_, &WatchedJob::unreadable)) return 2;
    if (std::ranges::any_of(rows, has_failed) || std::ranges::any_of(jobs_, &WatchedJob::stopped)) return 1;
    return rows.empty() || std::ranges::any_of(
                               rows, [](const JobRow& row) { return row.state == "died" && !row.verdict; })
               ? 2
               : 0;
  }

  const std::list<WatchedJob>& jobs() const { return jobs_; }

 private:
  void AskSlurm(bool first) {
    std::map<std::string, SlurmJob> listed;
    try {
      for (const bool own : {true, false}) {
        if (own ? !options_.own_jobs : options_.job_ids.empty()) continue;
        for (SlurmJob& job : QuerySlurm(own ? std::vector<std::string>() : options_.job_ids))
          listed.emplace(job.id, std::move(job));
      }
    } catch (const Error& error) {
      if (first) throw;
      if (std::exchange(slurm_answers_, false))
        listener_.on_notice(fmt::format("Slurm does not answer, and will be asked again: {}", error.what()));
      return;
    }
    slurm_answers_ = true;
    for (const std::string& id : first ? options_.job_ids : std::vector<std::string>()) {
      const auto is_it = [&](const auto& entry) {
        return entry.first == id || entry.first.starts_with(id + "_") || entry.second.number == id;
      };
      if (std::ranges::none_of(listed, is_it))
        throw Error(
            fmt::format("Slurm knows no batch job {}; for one that has ended, give its output file", id));
    }
    for (WatchedJob& job : jobs_) {
      if (!job.slurm()) continue;
      const auto entry = listed.extract(job.slurm()->id);
      job.Update(entry ? std::optional(entry.mapped()) : std::nullopt);
    }
    for (const auto& [id, job] : listed) {
      if (first && options_.job_ids.empty() && job.state == SlurmJob::State::kEnded) ended_before_.insert(id);
      if (job.state != SlurmJob::State::kEnded || !ended_before_.contains(id))
        jobs_.emplace_back(checkers_, rules_, listener_).Update(job);
    }
  }

  void AddFile(const std::string& path, bool in_folder) {
    const auto is_its_output = [&](const WatchedJob& job) {
      return job.slurm() && std::ranges::count(job.slurm()->outputs,
                                               std::filesystem::absolute(path).lexically_normal().string(),
                                               &SlurmJob::Output::path) > 0;
    };
    if (!known_paths_.insert(path).second || std::ranges::any_of(jobs_, is_its_output)) return;
    jobs_.emplace_back(checkers_, rules_, listener_).FollowFile(path);
    if (in_folder) found_in_folder_.insert(&jobs_.back());
  }

  void FindFiles() {
    for (const std::string& path : options_.paths) {
      if (!IsFolder(path)) {
        if (options_.once && !PathExists(path)) throw Error(path + ": there is no such file; check the path");
        AddFile(path, false);
        continue;
      }
      for (const std::string& file : WalkFolder(path).files) {
        const auto may_be_log = [&](const auto& checker) { return checker->MayBeLog(file); };
        if (!known_paths_.contains(file) && !file.ends_with(".gz") &&
            std::ranges::any_of(checkers_, may_be_log))
          AddFile(file, true);
      }
    }
  }

  const WatchOptions& options_;
  const LiveCheckers& checkers_;
  const StopRules& rules_;
  JobTable table_;
  LiveListener listener_;
  std::list<WatchedJob> jobs_;
  std::set<const WatchedJob*> found_in_folder_;
  std::set<std::string> known_paths_;
  std::set<std::string> ended_before_;
  Pace asking_;
  Pace asking_early_;
  Pace listing_;
  Pace reading_;
  Pace showing_;
  bool slurm_answers_ = true;
};

}  // namespace

int Watch(const WatchOptions& options, const LiveCheckers& checkers, const StopRules& rules) {
  Watcher watcher(options, checkers, rules);
  watcher.Run();
  return watcher.ExitStatus();
}

int SubmitAndWatch(const std::vector<std::string>& command, const LiveCheckers& checkers,
                   const StopRules& rules) {
  auto [output, to_output] = Descriptor::Pipe();
  const pid_t sbatch = OrThrow(fork(), "start sbatch");
  if (sbatch == 0) dup2(to_output.number(), STDOUT_FILENO), Execute(command);
  to_output.Close();
  // With --wait, sbatch goes on after it has named the job.
  std::string printed;
  std::optional<std::pair<std::string, std::string>> submitted;
  for (char byte = 0; !submitted && read(output.number(), &byte, 1) == 1;) {
    WriteAll(STDOUT_FILENO, {&byte, 1});
    printed += byte;
    if (byte == '\n') submitted = ParseSubmission(std::exchange(printed, ""));
  }
  if (int status = 0; !submitted) {
    if (waitpid(sbatch, &status, 0) == sbatch && status != 0) return ExitAs(status);
    throw Error(
        "sbatch has named no job, so nothing is checked; leave out --quiet and --test-only, or use `mlcomply "
        "watch --me`");
  }
  const auto& [id, cluster] = *submitted;
  if (!cluster.empty()) setenv("SLURM_CLUSTERS", cluster.c_str(), 1);
  WriteAll(STDERR_FILENO, fmt::format("mlcomply: following job {0}; ending mlcomply leaves it alone, and "
                                      "`mlcomply watch --job {0}` follows it again\n",
                                      id));
  const WatchOptions options{.job_ids = {id}};
  Watcher watcher(options, checkers, rules);
  watcher.Run();
  for (const WatchedJob& job : watcher.jobs()) {
    if (job.stopped()) return 1;
    if (job.slurm()->exit_status != 0) return job.slurm()->exit_status;
  }
  return rules.abort ? watcher.ExitStatus() : 0;
}

}  // namespace mlcomply::compliance
