#include "compliance/training/jobs/job_outputs.h"

#include <fmt/format.h>

#include <map>

#include "base/files/folder.h"
#include "base/status.h"
#include "compliance/training/jobs/system_line.h"
#include "compliance/training/log/log_finder.h"
#include "compliance/training/score/counted_runs.h"
#include "compliance/training/score/timing.h"

namespace mlcomply::compliance {

std::vector<std::string> ListJobOutputs(const std::vector<std::string>& paths, int jobs,
                                        std::vector<LeftOut>& left_out) {
  std::vector<std::string> logs;
  for (const std::string& path : paths) {
    if (!PathExists(path)) throw Error(path + ": there is no such file or folder; check the path");
    if (!IsFolder(path)) {
      logs.push_back(path);
      continue;
    }
    const FoundLogs found = FindLogs(path, {.prefer_results = false, .jobs = jobs});
    logs.insert(logs.end(), found.logs.begin(), found.logs.end());
    for (const SkippedPath& each : found.skipped)
      left_out.push_back({each.path, LeftOut::Reason::kNoLog, each.cause});
    for (const SkippedPath& each : found.unreadable)
      left_out.push_back({each.path, LeftOut::Reason::kUnreadable, each.cause});
  }
  return logs;
}

JobOutputs ReadJobOutputs(const Checker& checker, const std::vector<std::string>& paths,
                          ReadingOptions options) {
  JobOutputs outputs;
  options.split = true;
  RunSet set = ReadRuns(checker, ListJobOutputs(paths, options.jobs, outputs.left_out), options);
  outputs.ruleset = set.ruleset;
  for (const Run& run : set.runs) outputs.runs_in_file[run.report.path].push_back(run.records);
  KeepCountedRuns(set.runs, outputs.left_out);
  std::map<std::string, Value> systems;
  for (Run& run : set.runs) {
    if (run.HasFinding(RuleId::kResumedRun)) {
      outputs.left_out.push_back({run.source(), LeftOut::Reason::kResumed,
                                  "it goes on from a checkpoint, so its time leaves out the earlier steps"});
      continue;
    }
    const auto [system, fresh] = systems.try_emplace(run.report.path);
    if (fresh) system->second = ReadSystemLine(run.report.path);
    outputs.runs.emplace_back(std::move(run)).system = system->second;
  }
  std::ranges::stable_sort(outputs.runs, {}, &Run::start_ms);
  return outputs;
}

std::vector<Run> ChooseRuns(std::vector<Run> runs, const Benchmark& benchmark,
                            std::vector<LeftOut>& left_out) {
  Result all{.benchmark = benchmark};
  for (const Run& run : runs) all.runs.push_back({run});
  ScoreTime(all);
  if (!all.window) return runs;
  std::vector<Run> chosen;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (std::ranges::count(all.window->runs, i) > 0) {
      chosen.push_back(std::move(runs[i]));
    } else {
      left_out.push_back(
          {runs[i].source(), LeftOut::Reason::kOutsideWindow,
           fmt::format("of {} runs, the rules take the {} consecutive ones with the median score; "
                       "keep this log for the review",
                       runs.size(), benchmark.runs)});
    }
  }
  return chosen;
}

}  // namespace mlcomply::compliance
