#include "compliance/inference/run/margins.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compliance/inference/power/readings.h"
#include "compliance/inference/run/early_stopping.h"
#include "compliance/inference/run/run_check.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

double Number(const DetailLog& log, std::string_view key) { return log[key].ToNumber().value_or(0); }

std::optional<double> Positive(double number) {
  return number > 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

// Latency rises steeply near a system's capacity, so a step uses only a part of the margin.
std::optional<double> NextServerRate(const DetailLog& log, const RunContext& context) {
  const double target = Number(log, tag::kEffectiveTargetQps.name);
  const double completed = Number(log, tag::kResultCompletedSamplesPerSec.name);
  const double margin = NarrowestShare(MarginsOf(log, context), Margin::Kind::kLatency).value_or(0);
  if (margin < 0 || log[tag::kResultPerfConstraintsMet.name] == Value(false))
    return Positive(0.95 * (completed > 0 ? std::min(target, completed) : target));
  if (log[tag::kResultValidity.name] == Value("VALID")) return Positive(target * (1 + margin / 4));
  // A trial may only have been too short. Otherwise too many of its queries were late.
  const bool too_short = Number(log, tag::kResultQueryCount.name) < QueriesNeeded(0, 0.99) ||
                         log[tag::kResultMinDurationMet.name] == Value(false);
  return Positive(target * (too_short ? 1 + margin / 4 : 0.98));
}

}  // namespace

std::vector<Margin> MarginsOf(const DetailLog& log, const RunContext& context) {
  std::vector<Margin> margins;
  const std::optional<Scenario> ran = ScenarioOf(log);
  const Model* model = context.model;
  if (!ran || model == nullptr) return margins;
  const Scenario scenario =
      *ran == Scenario::kServer && context.scenario == Scenario::kInteractive ? Scenario::kInteractive : *ran;
  const auto latency = [&](const char* name, const LimitsByScenario& limits, std::string_view key) {
    if (const std::optional<double> value = log[key].ToNumber(); value && limits.contains(scenario))
      margins.push_back({Margin::Kind::kLatency, name, *value / kNanosecondsPerMillisecond,
                         limits.at(scenario) / kNanosecondsPerMillisecond, true, "ms"});
  };
  const auto extent = [&](const char* name, std::optional<double> value, double least, const char* unit) {
    if (value && least > 0) margins.push_back({Margin::Kind::kExtent, name, *value, least, false, unit});
  };
  latency("time to first token, p99", model->first_token, tag::kResultFirstTokenP99LatencyNs.name);
  latency("time per output token, p99", model->output_token, tag::kResultTimePerOutputTokenP99Ns.name);
  if (!model->token_latencies)
    latency("latency, p99",
            model->written_latency ? LimitsByScenario{{Scenario::kServer, *model->written_latency}}
                                   : model->latency,
            tag::kResultP99LatencyNs.name);
  extent("duration", SecondsOf(log), static_cast<double>(model->min_duration_ms) / 1000, "s");
  const double percentile = Number(log, tag::kEffectiveTargetLatencyPercentile.name);
  // LoadGen counts every query as late where only tokens have a limit.
  const double late = IsStream(*ran)           ? 1
                      : model->token_latencies ? 0
                                               : Number(log, tag::kResultOverlatencyQueryCount.name);
  if (*ran == Scenario::kOffline) {
    extent("samples", log[tag::kEffectiveSamplesPerQuery.name].ToNumber(),
           static_cast<double>(model->offline_samples.value_or(0)), "");
  } else if (const double queries = Number(log, tag::kResultQueryCount.name);
             ProvesPercentile(queries, late, percentile).has_value()) {
    extent("queries, for early stopping", queries, QueriesNeeded(late, percentile), "");
  }
  return margins;
}

std::optional<double> NarrowestShare(const std::vector<Margin>& margins, Margin::Kind kind) {
  std::optional<double> narrowest;
  for (const Margin& margin : margins) {
    if (margin.kind == kind) narrowest = std::min(margin.share(), narrowest.value_or(INFINITY));
  }
  return narrowest;
}

std::optional<double> SecondsOf(const DetailLog& log) {
  if (log.endpoints) return Positive(Number(log, tag::kGeneratedQueryDuration.name) / 1e9);
  const auto begin = ParseTimestamp(TextOf(&log[tag::kPowerBegin.name]));
  const auto end = ParseTimestamp(TextOf(&log[tag::kPowerEnd.name]));
  // An accuracy run logs these for each set of samples that it loads.
  if (!begin || !end || log.Find(tag::kResultValidity.name) == nullptr) return std::nullopt;
  return InSeconds(*end - *begin);
}

std::optional<double> AccuracySamples(const DetailLog& log) {
  if (log[tag::kEffectiveTestMode.name] != Value("AccuracyOnly")) return std::nullopt;
  const std::optional<double> chosen = log[tag::kEffectiveAccuracySampleCount.name].ToNumber();
  return chosen ? chosen : log[tag::kQslReportedTotalCount.name].ToNumber();
}

std::optional<double> ExpectedSeconds(const DetailLog& log) {
  const std::optional<Scenario> ran = ScenarioOf(log);
  const double rate = Number(log, tag::kEffectiveTargetQps.name);
  if (!ran || log.Find(tag::kGeneratedSamplesPerQuery.name) == nullptr) return std::nullopt;
  const double per_query = Number(log, tag::kGeneratedSamplesPerQuery.name);
  // LoadGen schedules an accuracy run set by set, so its first schedule is only a part.
  if (const std::optional<double> samples = AccuracySamples(log))
    return Positive(*samples / (ran == Scenario::kMultiStream ? per_query : 1) / rate);
  if (ran == Scenario::kServer) return Positive(Number(log, tag::kGeneratedQueryDuration.name) / 1e9);
  if (ran == Scenario::kOffline) return Positive(per_query / rate);
  return Positive(std::max(Number(log, tag::kEffectiveMinDurationMs.name) / 1000,
                           Number(log, tag::kEffectiveMinQueryCount.name) / rate));
}

std::optional<double> NextRate(const DetailLog& log, const RunContext& context) {
  const std::optional<Scenario> ran = ScenarioOf(log);
  if (!ran || log.Find(tag::kResultValidity.name) == nullptr) return std::nullopt;
  if (ran == Scenario::kOffline) return Positive(Number(log, tag::kResultSamplesPerSecond.name));
  if (ran == Scenario::kSingleStream) return Positive(1e9 / Number(log, tag::kResultMeanLatencyNs.name));
  if (ran == Scenario::kMultiStream) return Positive(1e9 / Number(log, tag::kResultMeanQueryLatencyNs.name));
  return NextServerRate(log, context);
}

std::pair<std::string, std::string> SettingFor(Scenario scenario, double rate) {
  const double value = IsStream(scenario) ? 1000 / rate : rate;
  return {IsStream(scenario) ? "target_latency" : "target_qps",
          value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value)};
}

std::string CureByRate(const DetailLog& log, const RunContext& context) {
  const std::optional<double> rate = NextRate(log, context);
  if (!rate)
    return log.endpoints ? "lower settings.load_pattern.target_qps in config.yaml, and run again"
                         : "lower Server.target_qps in user.conf, and run again";
  const auto [key, value] = SettingFor(*ScenarioOf(log), *rate);
  return fmt::format("set {}.{} to {} in user.conf, and run again", ScenarioName(*ScenarioOf(log)), key,
                     value);
}

}  // namespace mlcomply::compliance::inference
