#include "compliance/training/score/scorer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>
#include <set>

#include "base/files/folder.h"
#include "base/json/json_file.h"
#include "base/status.h"
#include "base/text/figures.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/log/unused_rules.h"
#include "compliance/training/score/energy.h"
#include "compliance/training/score/result_folder.h"
#include "compliance/training/score/scaling_file.h"
#include "compliance/training/score/timing.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

std::string Commonest(const std::vector<Run>& runs, std::string Report::*field) {
  std::map<std::string, int> counts = {{"", 0}};
  for (const Run& run : runs) counts[run.report.*field] += (run.report.*field).empty() ? 0 : 1;
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

// Within a submission, the system's description says which division a result is in.
std::optional<std::string> DivisionOfSystem(const fs::path& system) {
  if (system.parent_path().filename() != "results") return std::nullopt;
  try {
    Value description;
    const fs::path path =
        system.parent_path().parent_path() / "systems" / (system.filename().string() + ".json");
    if (ParseJsonObject(ReadRawBeginning(path, kMaxJsonFileBytes + 1), description)) return std::nullopt;
    const Value* division = description.Find("division");
    for (const char* known : {"closed", "open"}) {
      if (division != nullptr && *division == Value(known)) return known;
    }
  } catch (const Error&) {
    // The audit reports that.
  }
  return std::nullopt;
}

void NoteRunCount(Result& result) {
  const int needed = result.benchmark.runs;
  if (result.provisional) {
    const auto runs = result.weak_scaling ? result.models : std::ssize(result.runs);
    result.findings.push_back(
        MakeFinding(RuleId::kProvisional,
                    {.message = fmt::format("the score is provisional: it has {}, and a result takes {}",
                                            Counted(runs, "run"), needed),
                     .help = "make " + Counted(needed - runs, "more run"),
                     .file = result.path}));
  } else if (result.window) {
    result.findings.push_back(
        MakeFinding(RuleId::kWrongRunCount, Severity::kWarning,
                    {.message = fmt::format("the folder has {} logs, and a submission holds exactly {}",
                                            result.runs.size(), needed),
                     .help = "submit the runs of the window, and keep the others for the review",
                     .file = result.path}));
  }
}

// The window is what would be submitted, so it has the last word.
void JudgeWindow(Result& result, const Checker& checker, const RcpOptions& options) {
  Result chosen{result.path, result.system, result.ruleset, result.benchmark, result.division};
  for (const size_t run : result.window->runs) chosen.runs.push_back(result.runs[run]);
  Score(chosen, checker.book(), options);
  Finish(chosen, checker.options());
  result.window->scaling = chosen.scaling;
  result.window->passed = Passes(chosen.findings, {}) && chosen.minutes;
  if (result.window->passed) {
    for (Finding& finding : result.findings)
      finding.severity = std::max(finding.severity, Severity::kWarning);
  }
  result.passed = result.window->passed && ResultPasses(result.findings, checker.options());
}

}  // namespace

Result ScoreFolder(const Checker& checker, const std::string& folder, const ScoreOptions& options) {
  FolderRuns found = ReadResultFolder(checker, folder, options.reading);
  if (!options.as_closed) CheckForMixedRuns(folder, found, checker.book());
  auto& [set, skipped, left_out, named_as_results] = found;
  const fs::path parent = fs::canonical(folder).parent_path();
  const bool hpc = set.ruleset.usage == Usage::kHpc;
  Result result{
      .path = folder,
      .ruleset = set.ruleset,
      .benchmark = DescribeBenchmark(checker.book(), set.ruleset, Commonest(set.runs, &Report::benchmark)),
      .division = DivisionOfSystem(hpc ? parent.parent_path() : parent)
                      .value_or(Commonest(set.runs, &Report::division)),
      .weak_scaling = options.weak_scaling || (hpc && parent.filename() == "weak"),
      .findings = std::move(left_out),
      .skipped = std::move(skipped)};
  if (options.as_closed) result.division = "closed";
  for (const ReferenceRuns& point : options.rcp.custom) {
    if (point.benchmark != result.benchmark.name &&
        checker.book().FindBenchmark(set.ruleset, point.benchmark) != nullptr)
      throw Error(
          fmt::format("{}: the logs are of {}, and the points of --custom_rcps of {}; give that benchmark's",
                      folder, result.benchmark.name, point.benchmark));
  }
  // Points of one's own are given in order to be used.
  if (!options.rcp.custom.empty() && result.division != "closed")
    throw Error(folder + ": the convergence test is for the closed division; leave out --custom_rcps");
  for (Run& run : set.runs) result.runs.push_back({std::move(run)});
  std::ranges::move(TakeUnusedRules({&result, 1}, folder), std::back_inserter(result.findings));
  Score(result, checker.book(), options.rcp);
  NoteRunCount(result);
  AdviseOnHyperparameters(result);
  Finish(result, checker.options());
  result.passed = result.passed && result.minutes;
  if (result.window) JudgeWindow(result, checker, options.rcp);
  return result;
}

void Score(Result& result, const RuleBook& book, const RcpOptions& options) {
  if (IsFolder(fs::path(result.path) / "power")) {
    for (ScoredRun& run : result.runs) {
      if (run.compliant() && run.minutes()) run.joules = MeasureEnergy(run, result.findings);
    }
  }
  ScoreTime(result);
  CheckConvergence(result, book, options);
  ApplyCommitteeFactor(result, options);
  CheckScalingFile(result);
}

void AdviseOnHyperparameters(Result& result) {
  std::map<std::string_view, const Run*> first_with;
  std::set<std::string_view> reported;
  for (const Run& run : result.runs) {
    for (const auto& [key, logged] : run.first_records) {
      if (!result.benchmark.IsHyperparameter(key)) continue;
      const Run& first = *first_with.try_emplace(key, &run).first->second;
      const Value& usual = first.First(key)->value;
      if (logged.value == usual || !reported.insert(key).second) continue;
      result.findings.push_back(logged.place.Locate(MakeFinding(
          RuleId::kMixedHyperparameters,
          {.key = key,
           .message =
               fmt::format("{} is {} here, but {} in {}", key, Show(logged.value), Show(usual), first.name()),
           .expected = Show(usual),
           .found = Show(logged.value),
           .help = "make all runs of a result with one set of hyperparameters",
           .file = run.report.path})));
    }
  }
}

void Finish(Result& result, const CheckOptions& options) {
  std::vector<std::string> failed;
  for (const Run& run : result.runs) {
    if (!Passes(run.report.findings, Strictness{.werror = options.werror})) failed.push_back(run.name());
  }
  const bool tolerated =
      std::cmp_less_equal(failed.size(), result.benchmark.trimmed) && failed.size() < result.runs.size();
  if (!failed.empty()) {
    result.findings.push_back(MakeFinding(
        tolerated ? RuleId::kDroppedRun : RuleId::kTooManyFailedRuns,
        {.message = fmt::format("{} of {} runs {} not comply, and a result may have {}: {}", failed.size(),
                                result.runs.size(), failed.size() == 1 ? "does" : "do",
                                result.benchmark.trimmed, fmt::join(failed, ", ")),
         .help = tolerated
                     ? "the rules mean this for a run that did not converge; see whether that is the cause"
                     : "mend what their findings say, and run again",
         .file = result.path}));
  }
  for (const Run& run : result.runs) {
    for (Finding finding : run.report.findings) {
      if (finding.file.empty()) finding.file = run.report.path;
      if (tolerated && finding.severity == Severity::kError && !finding.Is(RuleId::kUnreadableFile))
        finding.severity = Severity::kWarning;
      result.findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(result.findings, {}, &Finding::severity);
  result.passed = ResultPasses(result.findings, options);
}

std::vector<Finding> TakeUnusedRules(std::span<Result> results, const std::string& folder) {
  UnusedRuleFiles unused;
  for (Result& result : results) {
    for (Run& run : result.runs) {
      if (run.report.records > 0) unused.Note(run.report.findings);
      EraseUnusedRules(run.report.findings);
    }
  }
  std::vector<Finding> findings = unused.findings();
  for (Finding& finding : findings) finding.file = folder;
  return findings;
}

bool ResultPasses(const std::vector<Finding>& findings, const CheckOptions& options) {
  return Passes(findings, Strictness{.strict = options.strict});
}

}  // namespace mlcomply::compliance
