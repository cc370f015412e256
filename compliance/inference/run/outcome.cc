#include <fmt/format.h>

#include "base/text/figures.h"
#include "compliance/inference/run/early_stopping.h"
#include "compliance/inference/run/margins.h"
#include "compliance/inference/run/run_check.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr std::string_view kFirstTokenKey = tag::kResultFirstTokenP99LatencyNs.name;
constexpr std::string_view kOutputTokenKey = tag::kResultTimePerOutputTokenP99Ns.name;

void AddErrors(LogInspector& log, LoadGenError kind, Severity severity) {
  const auto& [first, count] = log.log().errors[static_cast<size_t>(kind)];
  if (count == 0) return;
  std::string help = "remove its cause, and run again";
  if (kind == LoadGenError::kUncommittedChanges) help = "build LoadGen from a clean checkout, and run again";
  if (kind == LoadGenError::kSeveralConfigs)
    help = "give FromConfig only user.conf, as mlperf.conf is built in";
  if (kind == LoadGenError::kMissingTokens) help = kCountTokens;
  log.Add(RuleId::kLoadGenError, severity, first,
          {.message = "LoadGen has reported an error", .help = std::move(help), .repeats = count - 1});
}

void CheckMetadata(LogInspector& log) {
  if (!log.log().without_metadata) return;
  log.Add(RuleId::kMalformedRecord, Severity::kError, *log.log().without_metadata,
          {.message = "the record has no metadata.is_error", .help = "give the log as LoadGen wrote it"});
}

// The official checker looks at these errors only under the flag that is meant to make it lenient.
void CheckPerformanceErrors(LogInspector& log, const RunContext& context) {
  const Severity severity = context.submission_exceptions ? Severity::kError : Severity::kAdvice;
  CheckMetadata(log);
  AddErrors(log, LoadGenError::kOther, severity);
  AddErrors(log, LoadGenError::kMissingTokens, severity);
  // LoadGen counts a test's audit.config as a further file.
  if (context.test.empty()) AddErrors(log, LoadGenError::kSeveralConfigs, severity);
  if (context.test.empty()) AddErrors(log, LoadGenError::kUncommittedChanges, Severity::kAdvice);
}

void CheckTokenLimits(LogInspector& log, const RunContext& context, Scenario scenario, Severity severity) {
  const Model& model = *context.model;
  const auto check = [&](std::string_view key, std::string_view what, double limit) {
    const auto found = severity == Severity::kError ? log.RequireNumber(key) : log.Number(key);
    if (!found || *found < limit) return;
    log.Add(RuleId::kLatencyLimit, severity, key,
            {.message = fmt::format("the 99th percentile of the {} is {}, and {} needs less than {}", what,
                                    ShowLatency(*found), ScenarioName(scenario), ShowLatency(limit)),
             .help = CureByRate(log.log(), context)});
  };
  check(kFirstTokenKey, "time to the first token", model.first_token.at(scenario));
  check(kOutputTokenKey, "time per output token", model.output_token.at(scenario));
}

void CheckTailLatency(LogInspector& log, const RunContext& context, Scenario scenario) {
  const Model& model = *context.model;
  constexpr std::string_view kKey = tag::kResultP99LatencyNs.name;
  if (!model.latency.contains(scenario) || !(log.RequireNumber(kKey) > model.latency.at(scenario))) return;
  log.Fail(RuleId::kLatencyLimit, kKey,
           {.message = fmt::format("the 99th percentile of the latency is {}, and {} allows {}",
                                   ShowLatency(*log.Number(kKey)), ScenarioName(scenario),
                                   ShowLatency(model.latency.at(scenario))),
            .help = CureByRate(log.log(), context)});
}

std::string CureOfInvalid(const LogInspector& log, const RunContext& context, Scenario ran) {
  const bool few = log.Number(tag::kResultMinQueriesMet.name) == 0;
  if (log.Number(tag::kEffectiveMaxQueryCount.name) > 0 ||
      log.Number(tag::kEffectiveMaxDurationMs.name) > 0 || few)
    return "set max_query_count and max_duration to 0 in user.conf, and run again";
  const double percentile = log.Number(tag::kEffectiveTargetLatencyPercentile.name).value_or(0);
  const double needed = ran != Scenario::kOffline && percentile > 0 && percentile < 1
                            ? QueriesNeeded(IsStream(ran) ? 1 : 0, percentile)
                            : 0;
  if (log.Number(tag::kResultQueryCount.name).value_or(needed) < needed)
    return fmt::format("set min_query_count to {:.0f} or more in user.conf, and run again", needed);
  return CureByRate(log.log(), context);
}

// The official checker reads none of this.
void AdviseOnEndpointsRun(LogInspector& log, const RunContext& context) {
  constexpr const char* kRunAgain = "remove the cause, and run again; the figure is not that of a whole run";
  if (const double failed = log.Number(tag::kNumErrors.name).value_or(0); failed > 0)
    log.Advise(RuleId::kInvalidRun, tag::kNumErrors.name,
               {.message = fmt::format("{:.0f} of {} requests have failed", failed,
                                       log.Shown(tag::kGeneratedQueryCount.name)),
                .help = kRunAgain});
  if (const std::string_view state = log.Text("state");
      log.Number("complete") == 0 || (!state.empty() && state != "complete"))
    log.Advise(
        RuleId::kInvalidRun, "state",
        {.message = "the run was interrupted, and its state is " + log.Shown("state"), .help = kRunAgain});
  const double least = static_cast<double>(context.model != nullptr ? context.model->min_duration_ms
                                                                    : context.rules.min_duration_ms) /
                       1000;
  if (const double seconds = SecondsOf(log.log()).value_or(least); seconds < least) {
    const double issued = log.Number(tag::kGeneratedQueryCount.name).value_or(0);
    log.Advise(
        RuleId::kShortRun, tag::kGeneratedQueryDuration.name,
        {.message = fmt::format("the run has lasted {} s, and must last {}", ShowFigure(seconds), least),
         .help = fmt::format("set settings.runtime.n_samples_to_issue to {:.0f} or more in config.yaml",
                             1.1 * issued * least / seconds)});
  }
}

void AdviseOnValidity(LogInspector& log, const RunContext& context, Scenario ran) {
  const std::string reason(Strip(log.Text(tag::kResultInvalidReason.name)).substr(0, 300));
  const auto advise = [&](std::string_view key, const std::string& message) {
    log.Add(RuleId::kInvalidRun, context.SeverityOfBadSetting(), key,
            {.message = message + (reason.empty() ? "" : ": " + reason),
             .help = CureOfInvalid(log, context, ran)});
  };
  if (const std::string_view validity = log.Text(tag::kResultValidity.name);
      !validity.empty() && validity != "VALID")
    return advise(tag::kResultValidity.name,
                  "LoadGen has judged the run " + log.Shown(tag::kResultValidity.name));
  for (const std::string_view key : {tag::kResultMinDurationMet.name, tag::kResultMinQueriesMet.name,
                                     tag::kResultPerfConstraintsMet.name}) {
    if (log.Number(key) == 0) return advise(key, fmt::format("{} is false, so the run is not valid", key));
  }
}

// The log has the count of slow queries only for the whole latency, so token latencies cannot be recomputed.
void RecomputeEarlyStopping(LogInspector& log, Scenario ran) {
  constexpr std::string_view kCountKey = tag::kResultQueryCount.name;
  const auto queries = log.Number(kCountKey);
  const auto percentile = log.Number(tag::kEffectiveTargetLatencyPercentile.name);
  // A stream scenario needs enough queries to leave out its slowest one.
  const auto slow = IsStream(ran) ? 1 : log.Number(tag::kResultOverlatencyQueryCount.name);
  if (!queries || !percentile || !slow ||
      (!IsStream(ran) && IsTruthy(log.log()[tag::kRequestedUseTokenLatencies.name])))
    return;
  if (ProvesPercentile(*queries, *slow, *percentile).value_or(true)) return;
  log.Advise(
      RuleId::kEarlyStopping, kCountKey,
      {.message = fmt::format("early_stopping_met is true, but {} queries with {} slow among them do not "
                              "prove the percentile {}",
                              *queries, *slow, *percentile),
       .help = fmt::format("run at least {:.0f} queries, with an unchanged LoadGen",
                           QueriesNeeded(*slow, *percentile))});
}

bool UsesEarlyStopping(const LogInspector& log, Scenario ran) {
  return !log.log().endpoints && (ran == Scenario::kServer || IsStream(ran));
}

}  // namespace

void CheckOutcome(LogInspector& log, const RunContext& context, Scenario ran) {
  const Model* model = context.model;
  CheckPerformanceErrors(log, context);
  if (UsesEarlyStopping(log, ran)) {
    if (const Value* met = log.Require(tag::kEarlyStoppingMet.name); met != nullptr && !IsTruthy(*met)) {
      log.Fail(RuleId::kEarlyStopping, tag::kEarlyStoppingMet.name,
               {.message = "the run has too few fast queries to prove its latency percentile",
                .help = CureOfInvalid(log, context, ran)});
    }
  } else if (model != nullptr && !(log.log().endpoints && model->token_latencies)) {
    CheckTailLatency(log, context, context.scenario.value_or(ran));
  }
  if (model == nullptr || !model->token_latencies || ran == Scenario::kOffline || IsStream(ran)) return;
  if (!model->first_token.contains(ran)) {
    return log.Fail(RuleId::kWrongScenario, tag::kEffectiveScenario.name,
                    {.message = fmt::format("{} has no {} scenario", model->name, ScenarioName(ran)),
                     .help = "run a scenario that `mlcomply rules` lists"});
  }
  // The official checker overlooks the limits of an endpoints run whose type is not spelt as it expects.
  const std::string_view type = log.Text(tag::kEffectiveScenario.name);
  const bool overlooked = ran == Scenario::kServer && type != "Server" && !EqualsIgnoringCase(type, "online");
  CheckTokenLimits(log, context, ran, overlooked ? Severity::kAdvice : Severity::kError);
}

void AdviseOnOutcome(LogInspector& log, const RunContext& context, Scenario ran) {
  AdviseOnValidity(log, context, ran);
  if (log.log().endpoints) AdviseOnEndpointsRun(log, context);
  if (UsesEarlyStopping(log, ran) && IsTruthy(log.log()[tag::kEarlyStoppingMet.name]))
    RecomputeEarlyStopping(log, ran);
  if (context.model != nullptr && ran == Scenario::kServer && context.scenario == Scenario::kInteractive &&
      context.model->first_token.contains(Scenario::kInteractive))
    CheckTokenLimits(log, context, Scenario::kInteractive, Severity::kAdvice);
}

std::optional<Figure> CheckPerformanceRun(LogInspector& log, const RunContext& context) {
  if (log.log().records == 0) {
    log.Fail(RuleId::kNoRecords, "", {.message = "the log is empty", .help = "put the run's own log here"});
    return std::nullopt;
  }
  const std::optional<Scenario> ran = RequireScenario(log, context);
  if (!ran) return std::nullopt;
  CheckSettings(log, context, *ran);
  CheckOutcome(log, context, *ran);
  AdviseOnSettings(log, context, *ran);
  CheckIsRunOfTest(log, context);
  AdviseOnOutcome(log, context, *ran);
  return ComputeFigure(log, context, *ran);
}

void CheckAccuracyErrors(LogInspector& log, const RunContext& context) {
  CheckMetadata(log);
  AddErrors(log, LoadGenError::kOther, Severity::kError);
  AddErrors(log, LoadGenError::kMissingTokens, Severity::kError);
  AddErrors(log, LoadGenError::kSeveralConfigs, Severity::kError);
  const Severity excusable = context.submission_exceptions ? Severity::kAdvice : Severity::kError;
  AddErrors(log, LoadGenError::kUncommittedChanges, excusable);
  if (log.log().endpoints && IsTruthy(log.log()[tag::kNumErrors.name])) {
    log.Add(RuleId::kLoadGenError, excusable, tag::kNumErrors.name,
            {.message = log.Shown(tag::kNumErrors.name) + " samples have failed",
             .help = "remove the cause, and run again"});
  }
}

}  // namespace mlcomply::compliance::inference
