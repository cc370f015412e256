#include "compliance/inference/audit/audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/files/folder.h"
#include "base/parallel.h"
#include "compliance/inference/audit/across_results.h"
#include "compliance/inference/audit/layout.h"
#include "compliance/inference/audit/repository.h"
#include "compliance/inference/run/round_choice.h"
#include "compliance/submission/stray_results.h"

namespace mlcomply::compliance::inference {
namespace {

// Most of a few results decide, so that one with wrong seeds cannot.
const RoundRules& InferRound(const Scope& scope) {
  constexpr size_t kVoters = 9;
  const std::vector<std::string> sample = SampleResults(scope, kVoters / scope.organisations.size() + 1);
  std::vector<const RoundRules*> votes;
  for (size_t i = 0; i < sample.size(); i += sample.size() / kVoters + 1) {
    for (const char* run : {"/performance/run_1", "/accuracy"}) {
      Findings ignored;
      Attempt(ignored, [&] {
        if (const auto log = ReadDetailLog(sample[i] + run + "/mlperf_log_detail.txt"))
          votes.push_back(&RoundOf(*log));
      });
    }
  }
  return CommonRound(votes);
}

struct PlannedResult {
  std::shared_ptr<const System> system;
  std::string model;
  std::shared_ptr<const Findings> of_model;
  std::string scenario;
};

struct OrganisationPlan {
  std::vector<PlannedResult> results;
  Findings findings;
};

Finding Advice(std::string message, std::string help, std::string file) {
  return MakeFinding(RuleId::kMissingEvidence,
                     {.message = std::move(message), .help = std::move(help), .file = std::move(file)});
}

void PlanSystem(const Scope& scope, const std::shared_ptr<const System>& system, const RoundRules& rules,
                OrganisationPlan& plan) {
  const std::string folder = fmt::format("{}/results/{}", system->organisation.folder, system->name);
  const size_t before = plan.results.size();
  for (const std::string& model : scope.Select(folder, 1)) {
    const std::string path = fmt::format("{}/{}", folder, model);
    const std::vector<std::string> scenarios = scope.Select(path, 2);
    const auto of_model = std::make_shared<const Findings>(CheckModelFolder(*system, model, rules));
    for (const std::string& scenario : scenarios) plan.results.push_back({system, model, of_model, scenario});
    if (!scenarios.empty()) continue;
    plan.findings.push_back(
        Advice("the model's folder has no scenario", "add its results, or remove it", path));
    // The official checker crashes as it looks up the scenarios of a model that it does not know.
    if (system->division != "open" && rules.FindModel(model) == nullptr)
      plan.findings.back().severity = Severity::kError;
  }
  // It reads the description of a system without results, and checks none of its fields.
  for (Finding finding : system->findings) {
    const bool crashes = !finding.Is(RuleId::kDescriptionField) && !finding.Is(RuleId::kMissingFile);
    if (plan.results.size() == before && !crashes) finding.severity = Severity::kAdvice;
    plan.findings.push_back(std::move(finding));
  }
}

void AdviseOnDocuments(const Organisation& organisation, const Options& options, OrganisationPlan& plan) {
  const auto describes_calibration = [](const std::string& folder) {
    return std::ranges::any_of(List(folder).files, [&](const std::string& name) {
      return LowerCase(name).starts_with("calibration") && FileSize(folder + "/" + name) > 0;
    });
  };
  const std::string& folder = organisation.folder;
  if (!options.skip_calibration_check && !describes_calibration(folder) &&
      !describes_calibration(folder + "/documentation")) {
    plan.findings.push_back(Advice("there is no calibration.md here or in documentation/",
                                   "describe how the weights were quantised, or say that they were not",
                                   folder));
  }
  if (options.skip_all_systems_have_results_check) return;
  std::set<std::string> used;
  for (const PlannedResult& result : plan.results) used.insert(result.system->name + ".json");
  for (const std::string& name : List(folder + "/systems").files) {
    if (name.ends_with(".json") && !used.contains(name))
      plan.findings.push_back(Advice("the system has no results", "add them, or remove the file",
                                     fmt::format("{}/systems/{}", folder, name)));
  }
}

void PlanOrganisation(const Scope& scope, const Organisation& organisation, const RoundRules& rules,
                      const Options& options, OrganisationPlan& plan) {
  const std::string folder = organisation.folder + "/results";
  if (!IsFolder(folder))
    throw MissingFile(folder, "add the results, or remove the folder; the official checker crashes here");
  for (const std::string& name : scope.Select(folder, 0)) {
    const auto system = std::make_shared<const System>(CheckSystem(organisation, name, rules, options));
    Attempt(plan.findings, [&] { PlanSystem(scope, system, rules, plan); });
  }
  if (!scope.below.empty()) return;
  AdviseOnDocuments(organisation, options, plan);
  AdviseOnOtherResults(organisation.folder, List(organisation.folder).folders, plan.findings);
}

// Each that is skipped is named.
void NameSkippedChecks(const Options& options, Audit& audit) {
  for (const auto& [option, member] : kAuditSwitches) {
    if (options.*member) audit.waivers.push_back(fmt::format("--{}", option.name));
  }
}

Scope RequireScope(const std::string& folder, const Options& options) {
  std::optional<Scope> scope = Locate(folder);
  if (!IsFolder(folder)) throw Error(folder + ": there is no such folder; check the path");
  if (!scope || scope->organisations.empty())
    throw Error(
        folder +
        ": it holds no submission; give a folder with closed/, open/ or network/, or one with results/");
  if (options.submitter.empty()) return *scope;
  std::erase_if(scope->organisations,
                [&](const Organisation& each) { return each.name != options.submitter; });
  if (scope->organisations.empty())
    throw Error(fmt::format("{}: it has no organisation '{}'; give --submitter the name of its folder",
                            folder, options.submitter));
  return *scope;
}

}  // namespace

Audit AuditSubmission(const std::string& folder, const Options& options) {
  const Scope scope = RequireScope(folder, options);
  const RoundRules& rules = options.ruleset.empty() ? InferRound(scope) : RulesOf(options.ruleset);
  Audit audit{{.path = folder, .ruleset = rules.ruleset}};
  NameSkippedChecks(options, audit);
  if (scope.is_root && !options.skip_extra_files_in_root_check) AdviseOnRoot(folder, audit.findings);

  std::vector<OrganisationPlan> plans(scope.organisations.size());
  ForEachInParallel(plans.size(), options.jobs, [&](size_t i) {
    Attempt(plans[i].findings,
            [&] { PlanOrganisation(scope, scope.organisations[i], rules, options, plans[i]); });
  });
  std::vector<const PlannedResult*> planned;
  for (const OrganisationPlan& plan : plans) {
    for (const PlannedResult& result : plan.results) planned.push_back(&result);
  }

  // The walks come first, since the longest of them would otherwise end long after the last result.
  const size_t walks = scope.below.empty() ? plans.size() : 0;
  audit.results.resize(planned.size());
  ForEachInParallel(
      walks + planned.size(), options.jobs,
      [&](size_t i) {
        if (i < walks) return AdviseOnTree(scope.organisations[i].folder, plans[i].findings);
        const auto& [system, model, of_model, scenario] = *planned[i - walks];
        audit.results[i - walks] = CheckResult(system, model, *of_model, scenario, rules, options);
      },
      [&](size_t i) {
        if (options.progress) options.progress(i + 1, walks + planned.size());
      });

  AdviseAcrossResults(audit.results, options);

  // Systems share their organisation's faults, and results those of their model.
  std::set<std::tuple<std::string, int64_t, std::string, Severity>> seen;
  const auto gather = [&](const Findings& findings) {
    for (const Finding& finding : findings) {
      if (seen.emplace(finding.file, finding.line, finding.message, finding.severity).second)
        audit.findings.push_back(finding);
    }
  };
  for (const OrganisationPlan& plan : plans) gather(plan.findings);
  for (const Result& result : audit.results) gather(result.findings);
  std::ranges::stable_sort(audit.findings, {}, &Finding::severity);
  audit.passed = Passes(audit.findings, options);
  if (audit.results.empty() && Passes(audit.findings, {}))
    throw Error(folder +
                ": it holds no result; put each at <division>/<Org>/results/<system>/<model>/<scenario>");
  return audit;
}

}  // namespace mlcomply::compliance::inference
