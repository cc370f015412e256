#include "compliance/training/audit/audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "base/files/folder.h"
#include "base/parallel.h"
#include "base/status.h"
#include "base/text/near_miss.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/audit/across_runs.h"
#include "compliance/training/audit/params.h"
#include "compliance/training/audit/repository.h"
#include "compliance/training/audit/result_audit.h"
#include "compliance/training/audit/source_lines.h"
#include "compliance/training/log/fitting_round.h"
#include "compliance/training/score/scorer.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

class Auditor {
 public:
  // With `lenient`, the waivers count that the official tools ignore.
  Auditor(const Checker& checker, const std::string& folder, const AuditOptions& options, bool lenient)
      : checker_(checker), options_(options), lenient_(lenient), audit_{.path = folder} {}

  Audit Perform() {
    const std::string& usage = checker_.options().usage;
    const bool hpc = usage.empty() ? LooksLikeHpc(audit_.path) : ParseUsage(usage) == Usage::kHpc;
    folders_ = ListResults(audit_.path, hpc, audit_.findings);
    std::vector<Run> runs = ReadLogsAndTopLevel();
    ReadSystems();
    PlaceRuns(std::move(runs));
    std::ranges::move(TakeUnusedRules(audit_.results, audit_.path), std::back_inserter(audit_.findings));
    NoteUnusedPoints();
    ForEachInParallel(plans_.size(), options_.reading.jobs, [&](size_t i) {
      Result& result = audit_.results[i];
      AuditResult(result, *plans_[i].folder, plans_[i].flags, rules_, checker_.book());
      AdviseOnIdentity(result, audit_.systems.at(result.system), NameOf(audit_.path));
    });
    AdviseOnDuplicates(audit_.results);
    AdviseOnCode(audit_.results, audit_.path, rules_);
    std::ranges::move(CheckRepository(audit_.path), std::back_inserter(audit_.findings));
    const CheckOptions verdict{.werror = checker_.options().werror || top_.Has(kWerror),
                               .strict = checker_.options().strict};
    for (Result& result : audit_.results) {
      Finish(result, verdict);
      // Without a division, it is not known whether the seeds and the convergence count.
      if (audit_.systems.at(result.system).description.Find("division") != nullptr) continue;
      result.passed = false;
      result.minutes = result.joules = std::nullopt;
    }
    audit_.passed =
        ResultPasses(audit_.findings, verdict) && std::ranges::all_of(audit_.results, &Result::passed);
    if (audit_.results.empty() && Passes(audit_.findings, {})) RefuseAsUnchecked();
    return std::move(audit_);
  }

 private:
  struct Plan {
    const ResultFolder* folder;
    ResultFlags flags;
  };

  // The official checker passes a submission in which it knows no result.
  [[noreturn]] void RefuseAsUnchecked() const {
    std::vector<std::string> causes;
    for (const Finding& finding : audit_.findings) {
      if (finding.Is(RuleId::kNotChecked) && causes.size() < 5)
        causes.push_back(fmt::format("{}: {}; {}", finding.file, finding.message, finding.help));
    }
    throw Error(fmt::format("{}: no result was checked. {}", audit_.path, fmt::join(causes, ". ")));
  }

  RcpOptions RcpOptionsFor(const std::string& benchmark) const {
    RcpOptions own = options_.rcp;
    std::erase_if(own.custom, [&](const ReferenceRuns& point) {
      return !point.benchmark.empty() && point.benchmark != benchmark;
    });
    return own;
  }

  void NoteUnusedPoints() {
    std::set<std::string> tested;
    for (const Result& result : audit_.results) {
      if (result.division == "closed") tested.insert(result.benchmark.name);
    }
    std::set<std::string> named;
    for (const ReferenceRuns& point : options_.rcp.custom) named.insert(point.benchmark);
    if (named.contains("") && tested.size() > 1)
      throw Error(
          audit_.path +
          R"(: it has results of several benchmarks; give each point of --custom_rcps its "Benchmark")");
    for (const std::string& benchmark : named) {
      if (benchmark.empty() ? !tested.empty() : tested.contains(benchmark)) continue;
      audit_.findings.push_back(MakeFinding(
          RuleId::kNotChecked,
          {.message = fmt::format("the points of --custom_rcps are not used: there is no closed result{}",
                                  benchmark.empty() ? "" : " of " + Show(benchmark)),
           .help = R"(spell their "Benchmark" as the result's folder, or leave them out)",
           .file = audit_.path}));
    }
  }

  Params Read(const std::string& folder, ParamsLevel level) const {
    Params params = ReadParams(folder, level);
    if (lenient_) params.flags.insert(params.flags.end(), params.ignored.begin(), params.ignored.end());
    return params;
  }

  // The top-level file bears on how logs are read, and the logs' round on whether that file counts.
  std::vector<Run> ReadLogsAndTopLevel() {
    std::vector<std::string> paths;
    for (const ResultFolder& folder : folders_)
      paths.insert(paths.end(), folder.logs.begin(), folder.logs.end());
    const auto unreadable = std::ranges::find_if(
        audit_.findings, [](const Finding& each) { return each.Is(RuleId::kUnreadableFile); });
    if (paths.empty() && unreadable != audit_.findings.end()) throw Error(unreadable->message);
    if (paths.empty())
      throw Error(audit_.path +
                  ": it holds no results/SYSTEM/BENCHMARK/result_*.txt (in HPC, SYSTEM/strong/BENCHMARK); "
                  "check the layout and --usage");
    if (options_.top_level_params) top_ = Read(audit_.path, ParamsLevel::kTop);
    ReadingOptions reading = options_.reading;
    reading.from_samples = reading.from_samples || top_.Has(kBertTrainSamples);
    RunSet set = ReadRuns(checker_, paths, reading);
    audit_.ruleset = set.ruleset;
    rules_ = SubmissionRulesOf(set.ruleset, checker_.book());
    audit_.benchmarks = rules_.benchmarks;
    if (!rules_.reads_top_level_params) {
      top_ = Read(audit_.path, ParamsLevel::kUnread);
      if (reading.from_samples != options_.reading.from_samples)
        set = ReadRuns(checker_, paths, options_.reading);
    }
    for (const auto& [given, flag] :
         {std::pair(options_.rcp_bypass, kRcpBypass), std::pair(options_.seed_checker_bypass, kSeedBypass),
          std::pair(options_.reading.from_samples, kBertTrainSamples)}) {
      if (given) audit_.waivers.push_back({std::string(flag), ""});
    }
    Note(top_);
    return std::move(set.runs);
  }

  void Note(const Params& params) {
    for (const std::string_view flag : params.flags)
      audit_.waivers.push_back({std::string(flag), params.path});
    audit_.findings.insert(audit_.findings.end(), params.findings.begin(), params.findings.end());
  }

  const Params& ParamsOf(const std::string& folder, ParamsLevel level) {
    const auto [entry, fresh] = params_.try_emplace(folder);
    if (fresh) Note(entry->second = Read(folder, level));
    return entry->second;
  }

  void ReadSystems() {
    const std::vector<std::string> described = ListSystems(audit_.path, audit_.findings);
    for (const std::string& name : described) {
      const bool has_results = std::ranges::count(folders_, name, &ResultFolder::system) > 0;
      if (has_results || rules_.checks_systems_and_seeds)
        audit_.systems[name] = ReadSystem(audit_.path, name, rules_, has_results, audit_.findings);
    }
    for (const ResultFolder& folder : folders_) {
      if (!audit_.systems.try_emplace(folder.system, System{folder.system}).second) continue;
      const auto near = std::ranges::find_if(
          described, [&](const std::string& name) { return IsNearMiss(name, folder.system); });
      audit_.findings.push_back(MakeFinding(
          RuleId::kMissingSystem,
          {.message = fmt::format("there is no systems/{}.json", folder.system),
           .help = near == described.end()
                       ? "describe the system in that file"
                       : fmt::format("there is a {}.json; give the file and the folder one name", *near),
           .file = fs::path(audit_.path) / "results" / folder.system}));
    }
  }

  bool IsChecked(const ResultFolder& folder, std::span<const Run> runs) {
    if (!folder.scaling.empty() && folder.scaling != "strong" && folder.scaling != "weak") {
      audit_.findings.push_back(MakeFinding(
          RuleId::kOfficialCrash,
          {.message = fmt::format("the official checker crashes on a result under {}", Show(folder.scaling)),
           .help = "put it under \"strong\" or \"weak\"",
           .file = folder.path}));
      return false;
    }
    if (folder.system.find(']', folder.system.find('[')) != std::string::npos) {
      audit_.findings.push_back(MakeFinding(
          RuleId::kOfficialCrash,
          {.message =
               "the official checker takes brackets in a system's name for a pattern, and finds no log",
           .help = "rename the system",
           .file = folder.path}));
    }
    if (std::ranges::count(rules_.benchmarks, folder.benchmark) > 0) return true;
    const std::optional<Ruleset> fitting =
        FittingRound(checker_.book(), FormatOf(audit_.ruleset), folder.benchmark,
                     runs.empty() ? 0 : runs[0].report.date_ms);
    audit_.findings.push_back(
        MakeFinding(RuleId::kNotChecked,
                    {.message = fmt::format("{} has no benchmark {}, so the official tools skip this folder",
                                            ToString(audit_.ruleset), Show(folder.benchmark)),
                     .help = fitting && fitting != audit_.ruleset
                                 ? fmt::format("it fits {}; remove it, or audit with {}", ToString(*fitting),
                                               FlagsFor(*fitting))
                                 : fmt::format("rename or remove it; the nearest name is {}",
                                               NearestName(folder.benchmark, rules_.benchmarks)),
                     .file = folder.path}));
    return false;
  }

  void PlaceRuns(std::vector<Run> runs) {
    const fs::path results = fs::path(audit_.path) / "results";
    const Params& of_all = ParamsOf(results, ParamsLevel::kUnread);
    auto next = runs.begin();
    for (const ResultFolder& folder : folders_) {
      const std::span<Run> own(next, folder.logs.size());
      next += std::ssize(own);
      if (!IsChecked(folder, own)) continue;
      const Params& of_system = ParamsOf(results / folder.system, ParamsLevel::kNested);
      const Params& of_scaling =
          folder.scaling.empty() ? of_system
                                 : ParamsOf(results / folder.system / folder.scaling, ParamsLevel::kUnread);
      const Params& of_result = ParamsOf(folder.path, ParamsLevel::kNested);
      const auto waived = [&](std::string_view flag) {
        return top_.Has(flag) || of_all.Has(flag) || of_system.Has(flag) || of_scaling.Has(flag) ||
               of_result.Has(flag);
      };
      plans_.push_back(
          {&folder,
           {options_.rcp_bypass || waived(kRcpBypass), options_.seed_checker_bypass || waived(kSeedBypass),
            RcpOptionsFor(folder.benchmark)}});
      Result& result = audit_.results.emplace_back(
          Result{.path = folder.path,
                 .system = folder.system,
                 .ruleset = audit_.ruleset,
                 .benchmark = DescribeBenchmark(checker_.book(), audit_.ruleset, folder.benchmark),
                 .division = audit_.systems.at(folder.system).Text("division"),
                 .weak_scaling = folder.scaling == "weak"});
      for (Run& run : own) result.runs.push_back({std::move(run)});
    }
  }

  const Checker& checker_;
  const AuditOptions& options_;
  const bool lenient_;
  Audit audit_;
  std::vector<ResultFolder> folders_;
  SubmissionRules rules_;
  Params top_;
  std::map<std::string, Params> params_;  // By folder.
  std::vector<Plan> plans_;               // One for each result.
};

// Tells each ignored waiver what the verdict would be with it, which takes a second audit where the first
// fails.
void WeighIgnoredWaivers(Audit& audit, const Checker& checker, const AuditOptions& options) {
  const auto is_ignored_waiver = [](const Finding& each) {
    return each.Is(RuleId::kIgnoredWaiver) && !each.key.empty();
  };
  const auto count = std::ranges::count_if(audit.findings, is_ignored_waiver);
  if (count == 0) return;
  const auto passes = [](const Audit& judged) { return Passes(AllFindings(judged), {}); };
  std::string outcome = "; the submission passes without it";
  if (!passes(audit)) {
    outcome =
        fmt::format("; with {}, the submission would {}", count > 1 ? "all the ignored waivers" : "it",
                    passes(Auditor(checker, audit.path, options, true).Perform()) ? "pass" : "still fail");
  }
  for (Finding& finding : audit.findings) {
    if (is_ignored_waiver(finding)) finding.message += outcome;
  }
}

}  // namespace

Audit AuditSubmission(const Checker& checker, const std::string& folder, const AuditOptions& options) {
  Audit audit = Auditor(checker, folder, options, false).Perform();
  WeighIgnoredWaivers(audit, checker, options);
  return audit;
}

std::vector<Finding> AllFindings(const Audit& audit) {
  std::vector<Finding> findings = audit.findings;
  for (const Result& result : audit.results)
    findings.insert(findings.end(), result.findings.begin(), result.findings.end());
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace mlcomply::compliance
