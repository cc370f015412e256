#include <fmt/format.h>

#include <algorithm>

#include "compliance/inference/run/run_check.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr std::string_view kTokensUnit = "Tokens/s";

bool CountsTokens(const Model* model, Scenario scenario) {
  return model != nullptr && std::ranges::count(model->counts_tokens, scenario) > 0;
}

std::string OfficialUnit(const Model* model, Scenario scenario) {
  if (scenario == Scenario::kOffline && model != nullptr && !model->offline_label.empty())
    return model->offline_label;
  if (CountsTokens(model, LoadGenScenario(scenario))) return std::string(kTokensUnit);
  if (scenario == Scenario::kSingleStream && model != nullptr && model->latency_in_seconds)
    return "Latency (s)";
  if (IsStream(scenario)) return "Latency (ms)";
  return scenario == Scenario::kOffline ? "Samples/s" : "Queries/s";
}

// The official checker also takes a number in quotes here.
std::optional<double> RequireFloat(LogInspector& log, std::string_view key) {
  if (const std::optional<double> number = ToFloat(log.log()[key])) return number;
  return log.RequireNumber(key);
}

void FailForZero(LogInspector& log, std::string_view key) {
  log.Fail(
      RuleId::kNoFigure, key,
      {.message = fmt::format("{} is 0, so the result has no figure", key),
       .help = key.starts_with("early_stopping") ? "run enough queries for LoadGen to estimate the percentile"
               : Contains(key, "tokens")         ? kCountTokens
                                                 : "give the log of a run that has completed its queries"});
}

std::optional<double> RequireNonZero(LogInspector& log, std::string_view key) {
  const std::optional<double> number = log.RequireNumber(key);
  if (number != 0) return number;
  FailForZero(log, key);
  return std::nullopt;
}

std::optional<double> Derive(LogInspector& log, const RunContext& context, Scenario ran) {
  if (context.scenario == Scenario::kMultiStream) {
    const auto latency = RequireNonZero(log, tag::kEarlyStoppingLatencyMs.name);
    return latency ? std::optional(*latency * kMultiStreamSamples / kNanosecondsPerMillisecond)
                   : std::nullopt;
  }
  // A compliance test's figure is not used, so it may be 0.
  const bool used = context.test.empty();
  if (constexpr std::string_view kKey = tag::kResultQpsWithoutLoadGenOverhead.name;
      ran == Scenario::kSingleStream)
    return used ? RequireNonZero(log, kKey) : log.Number(kKey).value_or(0);
  constexpr std::string_view kSamplesKey = tag::kEffectiveSamplesPerQuery.name;
  const auto samples = used ? RequireNonZero(log, kSamplesKey) : log.RequireNumber(kSamplesKey);
  const auto latency = RequireNonZero(log, tag::kResultMeanQueryLatencyNs.name);
  if (!samples || !latency) return std::nullopt;
  return *samples * 1000 / (*latency / kNanosecondsPerMillisecond);
}

}  // namespace

bool CanDerive(Scenario from, Scenario to) {
  return (IsStream(from) && to == Scenario::kOffline) ||
         (from == Scenario::kSingleStream && to == Scenario::kMultiStream);
}

std::string_view PlainFigureKey(Scenario ran) {
  if (ran == Scenario::kSingleStream) return tag::kEarlyStoppingLatencySs.name;
  if (ran == Scenario::kMultiStream) return tag::kEarlyStoppingLatencyMs.name;
  return ran == Scenario::kOffline ? tag::kResultSamplesPerSecond.name
                                   : tag::kResultCompletedSamplesPerSec.name;
}

std::optional<Figure> ComputeFigure(LogInspector& log, const RunContext& context, Scenario ran) {
  const Model* model = context.model;
  const Scenario scenario = context.scenario.value_or(ran);
  const bool derived = ran != scenario && !(ran == Scenario::kServer && scenario == Scenario::kInteractive);
  if (derived && !CanDerive(ran, scenario)) {
    log.Fail(RuleId::kWrongScenario, tag::kEffectiveScenario.name,
             {.message =
                  fmt::format("a run of {} gives no result of {}", ScenarioName(ran), ScenarioName(scenario)),
              .help = "put the run into the folder of its own scenario"});
    return std::nullopt;
  }
  // The official checker knows a model's own figure, and scales a latency, only if the scenario has LoadGen's
  // spelling.
  const bool endpoints = log.log().endpoints;
  const std::string_view logged = log.Text(tag::kEffectiveScenario.name);
  const bool recognised = logged == ScenarioName(ran) || EqualsIgnoringCase(logged, "online") ||
                          context.scenario == Scenario::kSingleStream;
  std::string_view key = endpoints && IsStream(ran) ? tag::kResultMeanLatencyNs.name : PlainFigureKey(ran);
  if (!RequireFloat(log, key)) return std::nullopt;
  const std::string_view tokens_key = ran == Scenario::kOffline ? tag::kResultTokensPerSecond.name
                                                                : tag::kResultCompletedTokensPerSecond.name;
  // The published tables count an endpoints result's tokens in every scenario.
  const bool tokens = (recognised && CountsTokens(model, ran)) ||
                      (endpoints && log.Number(tokens_key) && CountsTokens(model, LoadGenScenario(ran)));
  if (tokens) key = tokens_key;
  if (recognised && ran == Scenario::kSingleStream && model != nullptr && !model->single_stream_key.empty())
    key = model->single_stream_key;
  std::optional<double> value = RequireFloat(log, key);
  if (!value) return std::nullopt;
  if (recognised && IsStream(ran)) *value /= kNanosecondsPerMillisecond;
  if (recognised && IsStream(ran) && model != nullptr && model->latency_in_seconds) *value /= 1000;
  if (derived) value = Derive(log, context, ran);
  if (!value) return std::nullopt;
  if (*value == 0 && context.test.empty()) {
    FailForZero(log, key);
    return std::nullopt;
  }
  const std::string label = OfficialUnit(model, scenario);
  if (label == kTokensUnit && !tokens && context.test.empty()) {
    log.Advise(RuleId::kWrongUnit, derived ? tag::kEffectiveScenario.name : key,
               {.message = "the official table labels this figure Tokens/s, but it counts samples",
                .help = "do not compare it with figures in tokens; tell the review committee"});
  }
  return Figure{*value, tokens ? std::string(kTokensUnit) : label, label, derived};
}

}  // namespace mlcomply::compliance::inference
