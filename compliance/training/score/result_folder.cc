#include "compliance/training/score/result_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/files/folder.h"
#include "base/status.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/log/log_finder.h"
#include "compliance/training/log/placeholder.h"
#include "compliance/training/score/counted_runs.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

FoundLogs FindRuns(const std::string& folder, int jobs) {
  FoundLogs found = FindLogs(folder, {.depth = 0, .jobs = jobs});
  if (!found.logs.empty() || !found.unreadable.empty()) return found;
  found = FindLogs(folder, {.jobs = jobs});
  if (!found.named_as_results && !(found.logs.empty() && found.unreadable.empty())) return found;
  // Deeper result_*.txt files are a submission's.
  std::string message = folder +
                        ": the folder holds no log; give the folder of one benchmark's runs, or use "
                        "`mlcomply audit` for a submission";
  if (const auto packed = std::ranges::find(found.skipped, SkipReason::kPacked, &SkippedPath::reason);
      packed != found.skipped.end())
    message += fmt::format("; as for {}, {}", NameOf(packed->path), packed->cause);
  throw Error(message);
}

// Whether a run of result_*.txt counts is for the official tools to say; a job's output is not submitted yet.
void LeaveOutUncounted(FolderRuns& folder) {
  std::vector<Run> counted = folder.set.runs;
  std::vector<LeftOut> left_out;
  KeepCountedRuns(counted, left_out);
  if (counted.empty()) return;
  // An unreadable file may hide a run, so it stays and fails the result.
  std::ranges::copy_if(folder.set.runs, std::back_inserter(counted),
                       [](const Run& run) { return run.HasFinding(RuleId::kUnreadableFile); });
  folder.set.runs = std::move(counted);
  for (const auto& [path, reason, cause] : left_out) {
    if (reason == LeftOut::Reason::kUnreadable) continue;
    folder.skipped.push_back(
        {path, reason == LeftOut::Reason::kDuplicate ? SkipReason::kDuplicate : SkipReason::kNotARun, cause});
    if (reason != LeftOut::Reason::kUnfinished) continue;
    folder.findings.push_back(MakeFinding(RuleId::kUnfinishedRun,
                                          {.key = std::string(tag::kRunStop.name),
                                           .message = fmt::format("{} is left out: {}", NameOf(path), cause),
                                           .help = "keep its output for the review",
                                           .file = path}));
  }
}

// `name_of` gives nothing for a run that does not say.
template <class NameOfRun>
void RefuseSeveral(const std::string& folder, FolderRuns& found, std::string_view what,
                   std::string_view tolerated_key, const NameOfRun& name_of) {
  constexpr size_t kListed = 5;
  std::map<std::string, std::vector<const Run*>> groups;
  for (const Run& run : found.set.runs) {
    if (const std::string name = name_of(run); !name.empty()) groups[name].push_back(&run);
  }
  if (groups.size() < 2) return;
  std::vector<std::string> parts;
  for (const auto& [name, runs] : groups) {
    if (parts.size() == kListed) break;
    parts.push_back(fmt::format("{} in {}{}", Show(name), runs.front()->name(),
                                runs.size() > 1 ? fmt::format(" and {} more", runs.size() - 1) : ""));
  }
  if (found.named_as_results && !tolerated_key.empty()) {
    return found.findings.push_back(MakeFinding(
        RuleId::kIdentityMismatch,
        {.key = std::string(tolerated_key),
         .message = fmt::format("the logs name {} {}: {}", groups.size(), what, fmt::join(parts, ", ")),
         .help = "the official tools score them as one result; see that they are one experiment's",
         .file = folder}));
  }
  throw Error(
      fmt::format("{}: the logs are of {} {}, and a score is of one: {}; give each a folder of its own",
                  folder, groups.size(), what, fmt::join(parts, ", ")));
}

}  // namespace

FolderRuns ReadResultFolder(const Checker& checker, const std::string& folder, ReadingOptions options) {
  FoundLogs found = FindRuns(folder, options.jobs);
  options.split = !found.named_as_results;
  // Each becomes a run that says why it cannot be read.
  for (const SkippedPath& each : found.unreadable) found.logs.push_back(each.path);
  std::ranges::sort(found.logs, ComesBefore);
  FolderRuns runs{
      ReadRuns(checker, found.logs, options), std::move(found.skipped), {}, found.named_as_results};
  for (Run& run : runs.set.runs)
    run.label = std::filesystem::path(run.report.path).lexically_proximate(folder);
  std::erase_if(runs.skipped, [](const SkippedPath& each) {
    const std::string name = NameOf(each.path);
    return name == "power" || name == "scaling.json" || name == "package_checker_params";
  });
  if (!found.named_as_results) LeaveOutUncounted(runs);
  return runs;
}

void CheckForMixedRuns(const std::string& folder, FolderRuns& runs, const RuleBook& book) {
  // A misspelt name fails its own log, which is then the run that is dropped.
  const std::vector<Ruleset> rulesets = book.rulesets();
  RefuseSeveral(folder, runs, "benchmarks", "", [&](const Run& run) {
    const auto has_it = [&](Ruleset each) {
      return book.FindBenchmark(each, run.report.benchmark) != nullptr;
    };
    return std::ranges::any_of(rulesets, has_it) ? run.report.benchmark : "";
  });
  RefuseSeveral(folder, runs, "divisions", tag::kSubmissionDivision.name, [](const Run& run) {
    return run.report.division == "closed" || run.report.division == "open" ? run.report.division : "";
  });
  // A placeholder may stand for any system, but two that differ give two sizes.
  for (const bool placeholders : {false, true}) {
    RefuseSeveral(folder, runs, "systems", tag::kSubmissionPlatform.name, [&](const Run& run) {
      const Logged* platform = run.First(tag::kSubmissionPlatform.name);
      const auto* name = platform == nullptr ? nullptr : platform->value.As<std::string>();
      return name == nullptr || IsPlaceholder(*name) != placeholders ? "" : *name;
    });
  }
}

}  // namespace mlcomply::compliance
