#include "compliance/inference/plan/plan.h"

#include <fmt/format.h>

#include <cmath>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/text/figures.h"
#include "compliance/inference/check.h"
#include "compliance/inference/log/log_check.h"
#include "compliance/inference/log/log_context.h"
#include "compliance/inference/run/early_stopping.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

double RoundUp(double count, double step) { return std::ceil(count / step) * step; }

// It repeats what LoadGen has built in for the model, so that it holds under whatever name a harness gives.
Settings SettingsOf(const Model& model, Scenario scenario, double rate) {
  Settings settings = {SettingFor(scenario, rate)};
  const auto set = [&](const char* key, auto value) { settings[key] = fmt::format("{}", value); };
  const auto set_limit = [&](const char* key, const LimitsByScenario& limits) {
    if (limits.contains(scenario)) set(key, limits.at(scenario) / kNanosecondsPerMillisecond);
  };
  set("min_duration", model.min_duration_ms);
  set("performance_sample_count_override", model.performance_samples);
  if (model.accuracy_samples != model.dataset) set("accuracy_sample_count_override", model.accuracy_samples);
  if (model.equal_issue) set("sample_concatenate_permutation", 1);
  if (model.token_latencies || !model.counts_tokens.empty()) set("use_token_latencies", 1);
  const double percentile = scenario == Scenario::kSingleStream ? model.single_stream_percentile : 0.99;
  if (scenario == Scenario::kOffline) {
    set("min_query_count", model.offline_samples.value_or(1));
  } else {
    set("min_query_count", QueriesNeeded(IsStream(scenario) ? 1 : 0, percentile));
  }
  if (scenario == Scenario::kSingleStream && percentile != 0.9)
    set("target_latency_percentile", fmt::format("{:.4g}", 100 * percentile));
  set_limit("target_latency", model.written_latency
                                  ? LimitsByScenario{{Scenario::kServer, *model.written_latency}}
                                  : model.latency);
  set_limit("ttft_latency", model.first_token);
  set_limit("tpot_latency", model.output_token);
  if (settings.contains("ttft_latency")) set("target_latency", 0);
  return settings;
}

// It follows LoadGen's TestSettingsInternal and GenerateQueries. Offline's samples count as queries.
double CountQueries(const Settings& settings, Scenario scenario, double rate) {
  const double loaded = NumberOf(settings, "performance_sample_count_override");
  const double least = NumberOf(settings, "min_query_count");
  const double in_time = NumberOf(settings, "min_duration") / 1000 * rate;
  const bool equal_issue = NumberOf(settings, "sample_concatenate_permutation") != 0;
  // A test that issues each sample once loads as many as it asks for.
  if (NumberOf(settings, "performance_issue_unique") != 0) return least;
  if (equal_issue && scenario == Scenario::kSingleStream)
    return RoundUp(std::floor(std::max(least, 2 * in_time)) + 1, loaded);
  const double count =
      std::max(least, scenario == Scenario::kOffline ? std::floor(1.1 * in_time) : std::ceil(in_time));
  return equal_issue ? RoundUp(count, loaded) : count;
}

std::string ConfigText(const Settings& settings, std::string_view scenario) {
  std::string text;
  for (const auto& [key, value] : settings) text += fmt::format("*.{}.{} = {}\n", scenario, key, value);
  return text;
}

void AddRuns(const Model& model, bool with_tests, PlannedScenario& planned) {
  const Scenario scenario = planned.scenario;
  const Settings settings = SettingsOf(model, scenario, planned.rate);
  const double per_query = scenario == Scenario::kMultiStream ? kMultiStreamSamples : 1;
  const auto add = [&](std::string_view name, double queries, std::string audit_config) {
    planned.runs.push_back(
        {fmt::format("{}/{}", ScenarioName(scenario), name), queries * per_query, queries / planned.rate,
         ConfigText(settings, ScenarioName(LoadGenScenario(scenario))), std::move(audit_config)});
  };
  add("performance", CountQueries(settings, scenario, planned.rate), "");
  const int64_t scored = scenario == Scenario::kInteractive
                             ? model.interactive_accuracy_samples.value_or(model.accuracy_samples)
                             : model.accuracy_samples;
  add("accuracy", std::ceil(static_cast<double>(scored) / per_query), "");
  for (const std::string& test : with_tests ? model.tests : Names()) {
    Settings of_test = model.test_settings.at(test);
    of_test["mode"] = "2";
    Settings in_force = of_test;
    in_force.insert(settings.begin(), settings.end());
    add(test, CountQueries(in_force, scenario, planned.rate), ConfigText(of_test, "*"));
  }
}

struct Trial {
  DetailLog log;
  Scenario scenario;
};

// Between a Server rate that was valid and a higher one that was not, the next lies halfway.
void ProposeRate(const std::vector<Trial>& trials, const RunContext& context, PlannedScenario& planned) {
  double valid = 0;
  double invalid = INFINITY;
  for (const auto& [log, scenario] : trials) {
    if (scenario != planned.scenario) continue;
    const std::optional<double> next = NextRate(log, context);
    if (!next) throw Error(log.path + ": it has no outcome; give the log of a finished performance run");
    planned.rate = *next;
    planned.grounds = "from the trial " + log.path;
    const double tried = log[tag::kEffectiveTargetQps.name].ToNumber().value_or(0);
    if (*next >= tried) valid = std::max(valid, tried);
    if (*next < tried) invalid = std::min(invalid, tried);
  }
  if (LoadGenScenario(planned.scenario) != Scenario::kServer ||
      !(valid > 0 && valid < invalid && std::isfinite(invalid)))
    return;
  planned.rate = (valid + invalid) / 2;
  planned.grounds = fmt::format("between {}, which has met the limits, and {}, which has not",
                                ShowFigure(valid), ShowFigure(invalid));
}

}  // namespace

std::vector<Scenario> RequiredScenarios(const Model& model, std::string_view system_type) {
  if (system_type == "edge,datacenter") system_type = "datacenter,edge";
  auto set = model.scenarios.find(system_type);
  for (const char* type : {"datacenter", "edge", "datacenter,edge"}) {
    if (set == model.scenarios.end() && system_type.empty()) set = model.scenarios.find(type);
  }
  if (set == model.scenarios.end()) return {};
  std::vector<Scenario> scenarios = set->second.required;
  if (set->second.server_or_interactive) scenarios.push_back(Scenario::kServer);
  return scenarios;
}

Plan MakePlan(const PlanOptions& options) {
  const Options& common = options.common;
  if (options.rate && !(*options.rate >= 1e-6 && *options.rate <= 1e9))
    throw Error("--qps is out of range; give a rate from 0.000001 to 1000000000");
  const RoundRules& rules = NewestRoundWith(common.model, common.ruleset);
  Plan plan{rules, RequireModel(common.model, rules)};
  const Model& model = plan.model;
  std::vector<Trial> trials;
  for (const std::string& operand : options.trials) {
    for (const std::string& path : FindResultsAndLogs(operand).paths) {
      DetailLog log = ReadRunLog(path);
      const std::optional<Scenario> scenario = IntendedScenario(log, model);
      if (!scenario)
        throw Error(log.path + ": it names no scenario; give the mlperf_log_detail.txt of a performance run");
      if (!FitsModel(log, model, rules))
        throw Error(fmt::format("{}: its data set is that of {}; give a trial of {}", log.path,
                                GuessModel(log, rules)->name, model.name));
      if (path == operand || (HasOutcome(log) && TestOf(log, model).empty()))
        trials.push_back({std::move(log), *scenario});
    }
  }
  if (trials.empty() && !options.trials.empty())
    throw Error(options.trials[0] + ": it holds no finished performance run; give the log of one");
  std::ranges::stable_sort(trials, {},
                           [](const Trial& trial) { return TextOf(&trial.log[tag::kTestDatetime.name]); });
  std::vector<Scenario> scenarios = common.scenario.empty() ? RequiredScenarios(model, options.system_type)
                                                            : std::vector{*ParseScenario(common.scenario)};
  for (const Trial& trial : trials) {
    if (std::ranges::count(scenarios, trial.scenario) > 0) continue;
    if (!common.scenario.empty())
      throw Error(fmt::format("{}: it is a run of {}; give a trial of {}", trial.log.path,
                              ScenarioName(trial.scenario), common.scenario));
    scenarios.push_back(trial.scenario);
  }
  if (scenarios.empty())
    throw Error(
        fmt::format("{} has no closed results of {} on such a system; name a scenario with --scenario",
                    ToString(rules.ruleset), model.name));
  for (const Scenario scenario : scenarios) {
    if (LoadGenScenario(scenario) == Scenario::kServer && !model.latency.contains(scenario) &&
        !model.first_token.contains(scenario))
      throw Error(fmt::format("{} has no {} scenario; `mlcomply rules {}` lists its own", model.name,
                              ScenarioName(scenario), model.name));
    const double by_default = scenario == Scenario::kSingleStream  ? 1000 / 10.0
                              : scenario == Scenario::kMultiStream ? 1000 / 80.0
                                                                   : 1;
    PlannedScenario planned{scenario, by_default, ""};
    ProposeRate(trials, {.rules = rules, .model = &model, .scenario = scenario}, planned);
    if (options.rate) planned = {scenario, *options.rate, "from --qps"};
    // The durations are those of the rate as it is written.
    const double written = *ParseNumber<double>(SettingFor(scenario, planned.rate).second);
    planned.rate = IsStream(scenario) ? 1000 / written : written;
    AddRuns(model, common.division != "open", planned);
    plan.scenarios.push_back(std::move(planned));
  }
  return plan;
}

std::vector<std::string> WritePlan(const Plan& plan, const std::string& folder) {
  std::vector<std::pair<std::string, std::string>> files;
  for (const PlannedScenario& scenario : plan.scenarios) {
    for (const PlannedRun& run : scenario.runs) {
      files.emplace_back(fmt::format("{}/{}/user.conf", folder, run.name), run.user_conf);
      if (!run.audit_config.empty())
        files.emplace_back(fmt::format("{}/{}/audit.config", folder, run.name), run.audit_config);
    }
  }
  for (const auto& [path, text] : files) {
    if (PathExists(path) && ReadBytes(path) != text)
      throw Error(path + ": it has other settings, which a run may have used; give --out a new folder");
  }
  std::vector<std::string> written;
  for (const auto& [path, text] : files) {
    if (!PathExists(path)) WriteNewFile(written.emplace_back(path), text);
  }
  return written;
}

}  // namespace mlcomply::compliance::inference
