#include "compliance/training/assemble/placement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "base/files/folder.h"
#include "compliance/training/jobs/experiments.h"
#include "compliance/training/jobs/system_line.h"
#include "compliance/training/log/log_names.h"
#include "compliance/training/score/counted_runs.h"
#include "compliance/training/score/energy.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

std::vector<Run> ReadPlacedRuns(const Checker& checker, const std::string& folder) {
  std::vector<std::string> paths;
  for (const std::string& name : IsFolder(folder) ? ListFolder(folder) : std::vector<std::string>()) {
    if (IsResultName(name)) paths.push_back(fs::path(folder) / name);
  }
  std::vector<Run> runs = ReadRuns(checker, paths, {}).runs;
  for (Run& run : runs) {
    if (run.report.records > 0) run.system = ReadSystemLine(run.report.path);
  }
  return runs;
}

// Leaves in `offered` the runs that are new to the folder and fit those of the result.
void SortOut(std::vector<Run>& offered, const std::vector<Run>& placed, const Benchmark& benchmark,
             Placement& placement) {
  const Value::Object settings = CommonestSettings(placed.empty() ? offered : placed, benchmark);
  std::vector<Run> fitting;
  for (Run& run : offered) {
    if (const auto same = std::ranges::find_if(placed, [&](const Run& each) { return IsSameRun(each, run); });
        same != placed.end()) {
      if (run.report.records > same->report.records) {
        placement.findings.push_back(MakeFinding(
            RuleId::kRunMismatch, Severity::kError,
            {.message = fmt::format("it has {} records, and {} has the same run with {}",
                                    same->report.records, run.source(), run.report.records),
             .help = "nothing is overwritten, so move this file out of the submission and assemble again",
             .file = same->report.path}));
      }
      placement.runs.push_back({std::move(run), same->report.path, false});
    } else if (const auto conflict = DescribeConflict(SettingsOf(run, benchmark), settings)) {
      placement.left_out.push_back({run.source(), LeftOut::Reason::kOtherSettings,
                                    *conflict + "; assemble it under another --system"});
    } else {
      fitting.push_back(std::move(run));
    }
  }
  offered = std::move(fitting);
}

Finding DescribeStaleChoice(const std::string& folder, const std::vector<std::string>& displaced,
                            size_t runs) {
  return MakeFinding(RuleId::kWrongRunCount,
                     {.message = fmt::format("of the {} runs that there are now, the rules no longer take {}",
                                             runs, fmt::join(displaced, ", ")),
                      .help = "nothing is overwritten, so move this folder out of the submission and "
                              "assemble all the runs again",
                      .file = folder});
}

}  // namespace

Placement PlanPlacement(const Checker& checker, const std::string& folder, const Benchmark& benchmark,
                        std::vector<Run> offered, PlacementOptions options) {
  Placement placement;
  std::vector<Run> runs = ReadPlacedRuns(checker, folder);
  SortOut(offered, runs, benchmark, placement);
  std::set<std::string> placed;
  for (const Run& run : runs) placed.insert(run.report.path);
  runs.insert(runs.end(), offered.begin(), offered.end());
  std::ranges::stable_sort(runs, {}, &Run::start_ms);
  const size_t count = runs.size();
  std::vector<LeftOut> outside;
  if (!options.one_system && !offered.empty()) RefuseTwoMachines(runs, benchmark);
  if (!options.all_runs) runs = ChooseRuns(std::move(runs), benchmark, outside);
  std::vector<std::string> displaced;
  for (LeftOut& each : outside) {
    if (placed.contains(each.path)) {
      displaced.push_back(NameOf(each.path));
    } else {
      placement.left_out.push_back(std::move(each));
    }
  }
  if (!displaced.empty()) placement.findings.push_back(DescribeStaleChoice(folder, displaced, count));
  size_t number = 0;
  const auto next_path = [&] { return (fs::path(folder) / fmt::format("result_{}.txt", number++)).string(); };
  for (Run& run : runs) {
    if (placed.contains(run.report.path)) continue;
    if (!displaced.empty()) {
      placement.left_out.push_back({run.source(), LeftOut::Reason::kFolderFull,
                                    "the rules take it, but an earlier choice holds its place"});
      continue;
    }
    std::string path = next_path();
    // Power logs without their log are those of a run that was taken out.
    for (; placed.contains(path) || PathExists(PowerFolderOf(path)); path = next_path()) {
      if (!placed.contains(path))
        placement.findings.push_back(MakeFinding(
            RuleId::kPowerFiles, {.message = fmt::format("these power logs have no {}", NameOf(path)),
                                  .help = "remove them with their run",
                                  .file = PowerFolderOf(path)}));
    }
    placement.runs.push_back({std::move(run), path, true});
  }
  return placement;
}

}  // namespace mlcomply::compliance
