#include <fmt/format.h>

#include <cmath>

#include "compliance/inference/run/round_choice.h"
#include "compliance/inference/run/run_check.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

void RequireAtLeast(LogInspector& log, RuleId rule, std::string_view key, int64_t least,
                    std::string_view setting) {
  const std::optional<double> found = log.RequireNumber(key);
  if (!found || !(*found < static_cast<double>(least))) return;
  log.Fail(rule, key,
           {.message = fmt::format("{} must be at least {}, and is {}", key, least, log.Shown(key)),
            .expected = fmt::format("at least {}", least),
            .help = fmt::format("set {} to {} or more in {}", setting, least,
                                log.log().endpoints ? "config.yaml" : "user.conf")});
}

void CheckOfflineCounts(LogInspector& log, const RunContext& context) {
  const Model& model = *context.model;
  if (model.offline_queries > 0)
    RequireAtLeast(log, RuleId::kSampleCount, tag::kEffectiveMinQueryCount.name, model.offline_queries,
                   "min_query_count");
  if (!model.offline_samples) {
    log.Fail(RuleId::kWrongScenario, tag::kEffectiveScenario.name,
             {.message = model.name + " has no Offline scenario",
              .help = "run a scenario that `mlcomply rules` lists"});
  } else if (context.division == "closed") {
    RequireAtLeast(log, RuleId::kSampleCount, tag::kEffectiveSamplesPerQuery.name, *model.offline_samples,
                   "Offline.min_query_count");
  } else {
    log.RequireNumber(tag::kEffectiveSamplesPerQuery.name);
  }
}

// Flags a target that is laxer than `limit`.
void CheckTarget(LogInspector& log, Severity severity, std::string_view key, double limit, Scenario scenario,
                 std::string_view setting) {
  const std::optional<double> target = log.Number(key);
  if (!target || !(*target > limit)) return;
  log.Add(RuleId::kLatencyLimit, severity, key,
          {.message = fmt::format("{} is {}, and {} allows {}", key, ShowLatency(*target),
                                  ScenarioName(scenario), ShowLatency(limit)),
           .help = fmt::format("set Server.{} to {:.10g} in user.conf", setting, limit / 1e6)});
}

void AdviseOnTargets(LogInspector& log, const RunContext& context) {
  const Model& model = *context.model;
  const Scenario scenario =
      context.scenario == Scenario::kInteractive ? Scenario::kInteractive : Scenario::kServer;
  const auto check = [&](const LimitsByScenario& limits, std::string_view key, std::string_view setting) {
    if (limits.contains(scenario))
      CheckTarget(log, context.SeverityOfBadSetting(), key, limits.at(scenario), scenario, setting);
  };
  check(model.first_token, tag::kRequestedServerTtftLatency.name, "ttft_latency");
  check(model.output_token, tag::kRequestedServerTpotLatency.name, "tpot_latency");
  if (scenario == Scenario::kInteractive)
    check(model.latency, tag::kEffectiveTargetLatencyNs.name, "target_latency");
  if (model.written_latency) {
    CheckTarget(log, context.SeverityOfBadSetting(), tag::kEffectiveTargetLatencyNs.name,
                *model.written_latency, scenario, "target_latency");
  }
}

void AdviseOnPercentile(LogInspector& log, const RunContext& context, Scenario ran) {
  constexpr std::string_view kKey = tag::kEffectiveTargetLatencyPercentile.name;
  if (ran == Scenario::kOffline) return;
  double wanted = 0.99;
  if (ran == Scenario::kSingleStream)
    wanted = context.model != nullptr ? context.model->single_stream_percentile : 0.9;
  if (log.Number(kKey).value_or(wanted) >= wanted - 1e-9) return;
  log.Advise(RuleId::kUnusualSetting, kKey,
             {.message = fmt::format("the latency percentile is {}, and the rules fix {} for {}",
                                     log.Shown(kKey), wanted, ScenarioName(ran)),
              .help = "take target_latency_percentile out of user.conf"});
}

// The settings of a compliance test, in a run that is none.
void AdviseOnAuditSettings(LogInspector& log, const RunContext& context) {
  if (!context.test.empty()) return;
  constexpr const char* kHelp =
      "remove audit.config from the working folder and run again; give --compliance-test for a test's own "
      "run";
  if (const std::optional<Record>& warning = log.log().audit_config) {
    return log.Add(RuleId::kAuditConfig, context.SeverityOfBadSetting(), *warning,
                   {.message = "an audit.config has overridden the settings of this run", .help = kHelp});
  }
  for (const std::string_view key :
       {tag::kEffectivePerformanceIssueSame.name, tag::kEffectivePerformanceIssueUnique.name}) {
    if (!IsTruthy(log.log()[key])) continue;
    log.Add(RuleId::kAuditConfig, context.SeverityOfBadSetting(), key,
            {.message = fmt::format("{} is a setting of the compliance tests", key),
             .help = "take it out of user.conf, or remove a stray audit.config"});
  }
}

void AdviseOnAge(LogInspector& log, const RoundRules& rules) {
  const std::string_view version = log.Text(tag::kLoadGenVersion.name);
  const std::string_view release = version.substr(0, version.find_first_of(". ", version.find('.') + 1));
  if (ParseNumber<double>(release).value_or(rules.oldest_loadgen) < rules.oldest_loadgen) {
    log.Advise(RuleId::kOldLoadGen, tag::kLoadGenVersion.name,
               {.message = fmt::format("the run has used LoadGen {}", version.substr(0, 40)),
                .help = fmt::format("use LoadGen {:.1f} or later for {}", rules.oldest_loadgen,
                                    ToString(rules.ruleset))});
  }
  const RoundRules* dated = RoundByDate(log.log());
  if (const RoundRules* seeded = RoundBySeeds(log.log());
      seeded == &rules && dated != nullptr && dated != seeded) {
    log.Advise(RuleId::kOtherRound, tag::kTestDatetime.name,
               {.message = fmt::format("the seeds are those of {}, and the run's date is in the time of {}",
                                       ToString(seeded->ruleset), ToString(dated->ruleset)),
                .help = fmt::format("for {}, use that round's LoadGen; or else correct the machine's clock",
                                    ToString(dated->ruleset))});
  }
}

void AdviseOnMode(LogInspector& log, std::string_view wanted) {
  constexpr std::string_view kKey = tag::kEffectiveTestMode.name;
  if (const std::string_view mode = log.Text(kKey); mode.empty() || mode == wanted) return;
  log.Advise(RuleId::kUnusualSetting, kKey,
             {.message = fmt::format("the run's mode is {}, not {}", log.Shown(kKey), wanted),
              .help = fmt::format("put the logs of a run in {} mode here", wanted)});
}

}  // namespace

std::optional<Scenario> ScenarioOf(const DetailLog& log) {
  const std::string_view name = TextOf(&log[tag::kEffectiveScenario.name]);
  return log.endpoints && EqualsIgnoringCase(name, "online") ? Scenario::kServer : ParseScenario(name);
}

std::optional<Scenario> RequireScenario(LogInspector& log, const RunContext& context) {
  constexpr std::string_view kKey = tag::kEffectiveScenario.name;
  const bool endpoints = log.log().endpoints;
  if (endpoints &&
      (context.scenario == Scenario::kSingleStream || context.scenario == Scenario::kInteractive))
    return context.scenario;
  if (log.Require(kKey) == nullptr) return std::nullopt;
  if (endpoints && EqualsIgnoringCase(log.Text(kKey), "online")) return Scenario::kServer;
  const std::optional<Scenario> ran = ParseScenario(log.Text(kKey));
  if (ran && (endpoints || ScenarioName(*ran) == log.Text(kKey)) &&
      (ran != Scenario::kInteractive || context.rules.interactive_logs))
    return ran;
  log.Fail(RuleId::kWrongScenario, kKey,
           {.message = fmt::format("{} is no scenario of LoadGen", log.Shown(kKey)),
            .help = "run Offline, Server, SingleStream or MultiStream"});
  return std::nullopt;
}

void CheckSeeds(LogInspector& log, const RunContext& context, Severity severity) {
  for (const auto& [setting, seed] : context.rules.seeds) {
    // The endpoints client has no library of samples to draw from.
    if (log.log().endpoints && setting == "qsl_rng_seed") continue;
    const std::string key = "effective_" + setting;
    if (severity == Severity::kError) log.Require(key);
    if (log.log().Find(key) == nullptr || log.log()[key] == Value(seed)) continue;
    std::string help = fmt::format("use the LoadGen of {}, call its FromConfig, and set no seed afterwards",
                                   ToString(context.rules.ruleset));
    if (log.log().endpoints) help = "set this seed under settings.runtime in config.yaml";
    for (const RoundRules& other : AllRounds()) {
      for (const Seed& theirs : other.seeds) {
        if (theirs.setting == setting && log.log()[key] == Value(theirs.value))
          help += "; this seed is that of " + ToString(other.ruleset);
      }
    }
    log.Add(RuleId::kWrongSeed, severity, key,
            {.message = fmt::format("{} must be {}, and is {}", key, seed, log.Shown(key)),
             .expected = std::to_string(seed),
             .help = std::move(help)});
  }
}

void CheckSettings(LogInspector& log, const RunContext& context, Scenario ran) {
  const Model* model = context.model;
  const bool endpoints = log.log().endpoints;
  CheckSeeds(log, context, Severity::kError);
  if (const int64_t least = model != nullptr ? model->min_duration_ms : context.rules.min_duration_ms;
      least > 0) {
    RequireAtLeast(log, RuleId::kShortRun, tag::kEffectiveMinDurationMs.name, least,
                   endpoints ? "min_duration_ms" : "min_duration");
  }
  if (model == nullptr || endpoints) return;
  RequireAtLeast(log, RuleId::kSampleCount, tag::kEffectivePerformanceSampleCount.name,
                 model->performance_samples, "performance_sample_count_override");
  if (ran == Scenario::kOffline) CheckOfflineCounts(log, context);
  if (ran == Scenario::kServer && model->latency.contains(ran) &&
      log.RequireNumber(tag::kEffectiveTargetLatencyNs.name))
    CheckTarget(log, Severity::kError, tag::kEffectiveTargetLatencyNs.name, model->latency.at(ran), ran,
                "target_latency");
  if (constexpr std::string_view kKey = tag::kRequestedUseTokenLatencies.name;
      model->token_latencies && !IsTruthy(log.log()[kKey])) {
    log.Fail(
        RuleId::kLatencyLimit, kKey,
        {.message = fmt::format("{} needs token latencies, and the run measures none", model->name),
         .help = "set use_token_latencies to 1 in user.conf, and report each response's tokens to LoadGen"});
  }
}

void AdviseOnSettings(LogInspector& log, const RunContext& context, Scenario ran) {
  if (log.log().endpoints) return;
  AdviseOnMode(log, "PerformanceOnly");
  AdviseOnAuditSettings(log, context);
  AdviseOnPercentile(log, context, ran);
  if (context.test.empty()) AdviseOnAge(log, context.rules);
  if (context.model == nullptr) return;
  if (ran == Scenario::kServer) AdviseOnTargets(log, context);
  if (constexpr std::string_view kKey = tag::kEffectiveSampleConcatenatePermutation.name;
      context.model->equal_issue && context.test.empty() && context.division != "open" &&
      log.Number(kKey) == 0) {
    log.Advise(
        RuleId::kUnusualSetting, kKey,
        {.message =
             fmt::format("equal issue is off, and mlperf.conf turns it on for {}", context.model->name),
         .help =
             "give FromConfig the model's name in mlperf.conf, or set sample_concatenate_permutation to 1"});
  }
}

void AdviseOnAccuracySettings(LogInspector& log, const RunContext& context) {
  if (log.log().endpoints) return;
  AdviseOnMode(log, "AccuracyOnly");
  CheckSeeds(log, context, Severity::kAdvice);
  if (log.log().audit_config) AdviseOnAuditSettings(log, context);
}

void CheckAccuracySampleCount(LogInspector& log, const RunContext& context) {
  if (context.model == nullptr) return;
  int64_t wanted = context.model->accuracy_samples;
  if (context.scenario == Scenario::kInteractive)
    wanted = context.model->interactive_accuracy_samples.value_or(wanted);
  std::string_view key = tag::kEffectiveAccuracySampleCount.name;
  if (log.log().Find(key) == nullptr) key = tag::kQslReportedTotalCount.name;
  if (const Value* count = log.Require(key); count == nullptr || *count == Value(wanted)) return;
  log.Fail(RuleId::kSampleCount, key,
           {.message = fmt::format("the accuracy run has {} samples, and {} needs {}", log.Shown(key),
                                   context.model->name, wanted),
            .expected = std::to_string(wanted),
            .help = "run the accuracy test on the whole data set"});
}

}  // namespace mlcomply::compliance::inference
