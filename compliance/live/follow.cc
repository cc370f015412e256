#include "compliance/live/follow.h"

#include "compliance/live/judge/following.h"
#include "compliance/training/live/live_checker.h"
#include "compliance/training/live/live_run.h"

namespace mlcomply::compliance {

Report FollowLog(const Checker& checker, const std::string& path, const FollowOptions& options) {
  LiveCheckers checkers;
  checkers.push_back(MakeTrainingLiveChecker(checker));
  const auto on_notice = [&](const std::string& notice) {
    if (options.on_notice) options.on_notice(notice);
  };
  const auto on_finding = [&](const Finding& finding, const std::string& /*source*/) {
    if (options.on_finding && finding.severity != Severity::kError) options.on_finding(finding);
  };
  LiveJob job(checkers, {}, {on_finding, on_notice, [](const Answer& /*verdict*/) {}});
  Source& source = job.Add({path, path});
  const auto report_on = [&](const SeenRun& run, LiveRun::Extent extent) {
    Report report = static_cast<TrainingRun&>(*run.run).ReportOn(extent);
    report.path = path;
    return report;
  };
  if (Follow(job, source,
             {options.settling.count(), options.idle ? std::optional(options.idle->count()) : std::nullopt},
             on_notice))
    return report_on(*job.doom()->run, LiveRun::Extent::kSoFar);
  Report report{.path = path, .passed = true};
  for (const SeenRun& run : source.runs()) {
    if (report.passed && (!run.overwritten || &run == &source.runs().back()))
      report = report_on(run, LiveRun::Extent::kWhole);
  }
  return source.damage.empty() ? report : checker.CheckFile(path);
}

}  // namespace mlcomply::compliance
