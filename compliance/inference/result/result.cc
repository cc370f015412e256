#include "compliance/inference/result/result.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/files/folder.h"
#include "base/text/near_miss.h"
#include "compliance/inference/input/endpoints.h"
#include "compliance/inference/power/session.h"
#include "compliance/inference/result/parts.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr const char* kDetailLog = "/mlperf_log_detail.txt";

Finding WrongScenario(std::string message, std::string help, const std::string& file) {
  return MakeFinding(RuleId::kWrongScenario,
                     {.message = std::move(message), .help = std::move(help), .file = file});
}

void FailScenario(Result& result, std::string message, std::string help, const std::string& file) {
  result.findings.push_back(WrongScenario(std::move(message), std::move(help), file));
}

void CheckScenarioSet(const System& system, const std::string& folder, const Model& model,
                      const RoundRules& rules, Findings& findings) {
  constexpr size_t kMaxNamed = 10;
  const auto fail = [&](std::string message, std::string help) {
    findings.size() < kMaxNamed
        ? findings.push_back(WrongScenario(std::move(message), std::move(help), folder))
        : void(++findings.back().repeats);
  };
  std::string_view type = system.Text("system_type");
  if (type == "edge,datacenter") type = "datacenter,edge";
  if (type != "edge" && type != "datacenter" && type != "datacenter,edge") return;
  const auto set = model.scenarios.find(type);
  if (set == model.scenarios.end()) {
    return fail(
        fmt::format("{} has no {} for a system of type {}", ToString(rules.ruleset), model.name, type),
        "submit it in the open division, or correct system_type; the official checker crashes here");
  }
  const auto& [required, server_or_interactive] = set->second;
  std::set<Scenario> found;
  for (const std::string& name : List(folder).folders) {
    const std::optional<Scenario> scenario = ParseScenario(name);
    const bool serves = scenario == Scenario::kServer || scenario == Scenario::kInteractive;
    if (scenario && (std::ranges::count(required, *scenario) > 0 || (serves && server_or_interactive))) {
      found.insert(*scenario);
    } else {
      fail(fmt::format("{} is no scenario of {} on a system of type {}", name, model.name, type),
           "remove or rename the folder; until then it fails all of the model's results");
    }
  }
  std::vector<std::string_view> missing;
  for (const Scenario scenario : required) {
    if (!found.contains(scenario)) missing.push_back(ScenarioName(scenario));
  }
  if (server_or_interactive && !found.contains(Scenario::kServer) && !found.contains(Scenario::kInteractive))
    missing.emplace_back("Server or Interactive");
  if (missing.empty()) return;
  fail(fmt::format("{} on a system of type {} also needs {}", model.name, type, fmt::join(missing, " and ")),
       "add the missing results, or submit the model in the open division");
}

std::optional<Scenario> ReadScenarioFolder(const RunContext& run, const Options& options, bool endpoints,
                                           Result& result) {
  if (endpoints && EqualsIgnoringCase(result.scenario, "online")) result.scenario = "server";
  const std::optional<Scenario> scenario = ParseScenario(result.scenario);
  if (!scenario) {
    FailScenario(result, result.scenario + " is no scenario",
                 fmt::format("name the folder one of {}", fmt::join(kScenarioNames, ", ")), result.path);
    return scenario;
  }
  // Where the accuracy run's count depends on the scenario, the official checker looks it up by the exact
  // name.
  const bool counted =
      run.model != nullptr && run.model->interactive_accuracy_samples && !options.skip_dataset_size_check;
  const std::string_view name = ScenarioName(*scenario);
  if (counted && IsStream(*scenario)) {
    FailScenario(result, fmt::format("{} has no {} scenario", run.model->name, name),
                 "run a scenario that `mlcomply rules` lists", result.path);
  } else if (result.scenario != name && (counted || result.scenario != LowerCase(name))) {
    FailScenario(result,
                 fmt::format("the official checker does not take '{}' for {} here", result.scenario, name),
                 fmt::format("name the folder {}", name), result.path);
  }
  return scenario;
}

// A result that has neither of LoadGen's logs is taken for an endpoints result.
EndpointsLogs ReadLogs(const RunContext& run, const std::string& folder) {
  const std::string performance_path = folder + "/performance/run_1" + kDetailLog;
  const std::string accuracy_path = folder + "/accuracy" + kDetailLog;
  std::optional<DetailLog> performance = ReadDetailLog(performance_path);
  std::optional<DetailLog> accuracy = ReadDetailLog(accuracy_path);
  if (performance && accuracy) return {std::move(*performance), std::move(*accuracy)};
  if (!performance && !accuracy && run.model != nullptr && run.model->endpoints)
    return ReadEndpoints(folder, run.rules);
  if (!performance && !accuracy && PathExists(folder + "/performance/result_summary.json")) {
    throw MissingFile(performance_path,
                      fmt::format("run it with LoadGen; {} takes no endpoints results of this model",
                                  ToString(run.rules.ruleset)));
  }
  throw MissingFile(
      performance ? accuracy_path : performance_path,
      fmt::format("add LoadGen's logs of the {} run", performance ? "accuracy" : "performance"));
}

void AdviseOnSummaries(Result& result) {
  for (const char* run : {"/performance/run_1", "/accuracy"}) {
    const std::string path = result.path + run + "/mlperf_log_summary.txt";
    if (FileSize(path).value_or(0) > 0) continue;
    result.findings.push_back(
        MakeFinding(RuleId::kMissingEvidence, {.message = "LoadGen's summary is missing or empty",
                                               .help = "add it from the same run",
                                               .file = path}));
  }
}

void CheckPower(const RunContext& run, const Options& options, LogInspector& log, Result& result) {
  const std::string folder = result.path + "/performance";
  if (!PathExists(folder + "/power")) return;
  Findings& findings = result.findings;
  Attempt(findings, [&] { CheckPowerFiles(folder, findings); });
  if (!options.skip_power_check) Attempt(findings, [&] { CheckPowerSession(folder, run.rules, findings); });
  if (run.scenario) Attempt(findings, [&] { result.power = ComputePower(folder, log, *run.scenario); });
  if (result.system) Attempt(findings, [&] { CheckDesignPower(*result.system, run.rules, result); });
}

struct SideFolders {
  std::string tests;
  std::string measurements;
};

// Returns whether it is an endpoints result.
bool CheckRuns(RunContext run, const Options& options, const SideFolders& folders, Result& result) {
  Findings& findings = result.findings;
  EndpointsLogs logs;
  if (!Attempt(findings, [&] { logs = ReadLogs(run, result.path); })) return false;
  const bool endpoints = logs.performance.endpoints;
  if (result.system) run.scenario = ReadScenarioFolder(run, options, endpoints, result);
  result.records = logs.performance.records;
  LogInspector log(logs.performance, findings);
  result.logged_scenario = log.Text(tag::kEffectiveScenario.name);
  if (!result.system && !run.scenario) run.scenario = ScenarioOf(logs.performance);
  result.figure = CheckPerformanceRun(log, run);
  result.margins = MarginsOf(logs.performance, run);
  result.fingerprint = logs.performance.Fingerprint();
  if (result.figure && result.system) CheckRunFitsSystem(log, *result.system, *result.figure);
  const ResultContext context{run, options, result, logs.performance, logs.accuracy};
  Attempt(findings, [&] { CheckAccuracy(context); });
  Attempt(findings, [&] { CheckComplianceTests(context, folders.tests); });
  CheckPower(run, options, log, result);
  if (!endpoints) AdviseOnSummaries(result);
  if (!endpoints) AdviseOnUserConf(context, folders.measurements + "/user.conf");
  return endpoints;
}

void Finish(const Options& options, Result& result) {
  // Several checks may need the same missing file.
  std::set<std::tuple<std::string, int64_t, std::string>> seen;
  std::erase_if(result.findings, [&](const Finding& finding) {
    return !seen.emplace(finding.file, finding.line, finding.message).second;
  });
  std::ranges::stable_sort(result.findings, {}, &Finding::severity);
  result.passed =
      Passes(result.findings, options) && (!result.system || Passes(result.system->findings, options));
}

}  // namespace

Findings CheckModelFolder(const System& system, const std::string& model, const RoundRules& rules) {
  Findings findings;
  if (const Model* known = rules.FindModel(model, system.model_mapping);
      known != nullptr && system.division != "open")
    Attempt(findings, [&] {
      CheckScenarioSet(system,
                       fmt::format("{}/results/{}/{}", system.organisation.folder, system.name, model),
                       *known, rules, findings);
    });
  return findings;
}

Result CheckResult(std::shared_ptr<const System> system, const std::string& model, const Findings& of_model,
                   const std::string& scenario, const RoundRules& rules, const Options& options) {
  const Organisation& organisation = system->organisation;
  const std::string below = fmt::format("{}/{}/{}", system->name, model, scenario);
  const auto folder_in = [&](const char* tree) {
    return fmt::format("{}/{}/{}", organisation.folder, rules.TreeOf(tree), below);
  };
  const RunContext run{.rules = rules,
                       .model = rules.FindModel(model, system->model_mapping),
                       .division = system->division,
                       .submission_exceptions = options.submission_exceptions};
  Result result{{.path = folder_in("results"), .ruleset = rules.ruleset, .division = system->division}};
  result.name = fmt::format("{}/{}/results/{}", system->division, organisation.name, below);
  result.model_folder = model;
  result.scenario = scenario;
  result.system = std::move(system);
  if (run.model == nullptr) {
    const Names names = rules.ModelNames();
    result.findings.push_back(
        MakeFinding(RuleId::kUnknownBenchmark,
                    {.message = fmt::format("{} has no model '{}'", ToString(rules.ruleset), model),
                     .help = fmt::format("{} one of its models; the nearest is {}",
                                         run.division == "open" ? "map the name in model_mapping.json to"
                                                                : "name the folder after",
                                         NearestName(model, names)),
                     .file = result.path.substr(0, result.path.rfind('/'))}));
  } else {
    result.benchmark = run.model->name;
    result.findings = of_model;
  }
  const bool endpoints =
      CheckRuns(run, options, {folder_in("compliance"), folder_in("measurements")}, result);
  Attempt(result.findings, [&] {
    CheckMeasurements(*result.system, folder_in("measurements"), endpoints, rules, options, result);
  });
  Finish(options, result);
  return result;
}

Result CheckLoneResult(const std::string& folder, const RunContext& context, const Options& options) {
  Result result{{.path = folder, .ruleset = context.rules.ruleset, .division = context.division}};
  result.name = folder;
  if (context.model != nullptr) result.benchmark = context.model->name;
  CheckRuns(context, options, {folder, folder}, result);
  result.scenario = context.scenario ? ScenarioName(*context.scenario) : result.logged_scenario;
  result.findings.push_back(MakeFinding(
      RuleId::kNotChecked, {.message = "the system, the measurements and the model's other scenarios are not "
                                       "checked outside a submission",
                            .help = "put the folder at <division>/<Org>/results/<system>/<model>/<scenario>",
                            .file = folder}));
  Finish(options, result);
  return result;
}

}  // namespace mlcomply::compliance::inference
