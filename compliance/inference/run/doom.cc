#include <fmt/format.h>

#include "compliance/inference/run/early_stopping.h"
#include "compliance/inference/run/run_check.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {

void CheckForDoom(LogInspector& log, const RunContext& context, Scenario ran) {
  const auto number = [&](std::string_view key) { return log.Number(key).value_or(0); };
  const auto doom = [&](std::string_view key, const std::string& cause, std::string help) {
    log.Add(RuleId::kInvalidRun, context.SeverityOfBadSetting(), key,
            {.message = "the run must end INVALID: " + cause, .help = std::move(help)});
  };
  if (ran == Scenario::kOffline) return;
  const double least_ms = number(tag::kEffectiveMinDurationMs.name);
  if (const double most_ms = number(tag::kEffectiveMaxDurationMs.name); most_ms > 0 && most_ms < least_ms)
    return doom(tag::kEffectiveMaxDurationMs.name,
                fmt::format("it may last {} ms, and must last {}", most_ms, least_ms),
                "set max_duration to 0 in user.conf");
  const double percentile = number(tag::kEffectiveTargetLatencyPercentile.name);
  const double to_prove =
      percentile > 0 && percentile < 1 ? QueriesNeeded(IsStream(ran) ? 1 : 0, percentile) : 0;
  double needed = std::max(number(tag::kEffectiveMinQueryCount.name), to_prove);
  // Server's arrivals are random, so the margin is far beyond what chance gives.
  if (ran == Scenario::kServer)
    needed = std::max(needed, 0.8 * number(tag::kEffectiveTargetQps.name) * least_ms / 1000);
  if (const double most = number(tag::kEffectiveMaxQueryCount.name); most > 0 && most < needed)
    return doom(tag::kEffectiveMaxQueryCount.name,
                fmt::format("it may issue {} queries, and needs at least {:.0f}", most, needed),
                "set max_query_count to 0 in user.conf");
  // LoadGen issues no query beyond those that it has scheduled at the start.
  if (const double count = number(tag::kGeneratedQueryCount.name);
      number(tag::kGeneratedQueryDuration.name) > 0 && count < to_prove)
    doom(tag::kGeneratedQueryCount.name,
         fmt::format("it has {} queries, and its percentile takes {:.0f} to prove", count, to_prove),
         fmt::format("set min_query_count to {:.0f} or more in user.conf", to_prove));
}

void CheckIsRunOfTest(LogInspector& log, const RunContext& context) {
  const bool repeats = context.test == "TEST04";
  const std::string_view key =
      repeats ? tag::kEffectivePerformanceIssueSame.name : tag::kEffectiveAccuracyLogSamplingTarget.name;
  if (context.test.empty() || log.Number(key) != 0 ||
      (!repeats && log.Number(tag::kEffectiveAccuracyLogProbability.name) > 0))
    return;
  log.Add(
      RuleId::kRunMismatch, context.SeverityOfBadSetting(), key,
      {.message = fmt::format("{} is {}, so this is no run of {}", key, log.Shown(key), context.test),
       .help = fmt::format("put {}'s audit.config into the working folder; `mlcomply plan --out` writes it",
                           context.test)});
}

}  // namespace mlcomply::compliance::inference
