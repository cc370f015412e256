#include <fmt/format.h>

#include <cmath>

#include "base/text/pattern.h"
#include "compliance/inference/run/run_check.h"
#include "compliance/inference/verify/conclusion.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

std::string WhyIncomparable(const std::string& test, const DetailLog& reference, const DetailLog& tested) {
  const auto differ = [&](std::string_view key) { return reference[key] != tested[key]; };
  if (differ(tag::kEffectiveScenario.name)) return "its scenario is not that of the result's run";
  for (const DetailLog* log : {&tested, &reference}) {
    const char* whose = log == &tested ? "its run" : "the result's run";
    if ((*log)[tag::kResultValidity.name] != Value("VALID")) return fmt::format("{} is not VALID", whose);
    if (ScoreOf(test, *log) <= 0) return fmt::format("{} has no figure", whose);
  }
  if (test == "TEST01" && ScenarioOf(reference) == Scenario::kServer &&
      differ(tag::kEffectiveTargetLatencyNs.name))
    return "its target latency is not that of the result's run";
  return "";
}

}  // namespace

double ScoreOf(const std::string& test, const DetailLog& log) {
  const std::optional<Scenario> ran = ScenarioOf(log);
  const double figure = ran ? log[PlainFigureKey(*ran)].ToNumber().value_or(0) : 0;
  if (test == "TEST01" || !(figure > 0)) return figure;
  // TEST04's script reads the summary, which gives Server's rate to two places.
  return IsStream(*ran) ? 1e9 / figure : ran == Scenario::kServer ? std::round(figure * 100) / 100 : figure;
}

Verification VerifySpeed(const std::string& test, const DetailLog& reference, const DetailLog& tested) {
  if (std::string failure = WhyIncomparable(test, reference, tested); !failure.empty())
    return Conclude("", std::move(failure));
  const Scenario ran = *ScenarioOf(reference);
  const double expected = ScoreOf(test, reference);
  const double found = ScoreOf(test, tested);
  // Very short latencies are noisier. TEST04's script makes this comparison with a rate, so it nearly always
  // holds.
  const auto allowed = [&](double score) {
    return IsStream(ran) && score <= (ran == Scenario::kSingleStream ? 200'000 : 1'600'000) ? 0.2 : 0.1;
  };
  const auto describe = [&](double band) {
    return fmt::format("its {} is {:.1f}% {} the result's, and the test allows {:.0f}%",
                       test == "TEST01" && IsStream(ran) ? "latency" : "speed",
                       std::abs(found / expected - 1) * 100, found > expected ? "above" : "below",
                       band * 100);
  };
  const double band = allowed(expected);
  const bool passes = test == "TEST01" ? expected * (1 - band) <= found && found <= expected * (1 + band)
                                       : found < expected * (1 + band);
  Verification verification = Conclude(
      fmt::format("reference score = {}\ntest score = {}\n", expected, found), passes ? "" : describe(band));
  if (const double meant = allowed(ScoreOf("TEST01", reference));
      passes && test == "TEST04" && found >= expected * (1 + meant))
    verification.advice = describe(meant);
  return verification;
}

std::optional<double> OtherReference(const std::string& test, const std::string& text,
                                     const DetailLog& reference) {
  static const Pattern kReference(R"((?is).*?reference score = ([\d.e+-]+))");
  const std::optional<double> written = ParseNumber<double>(kReference.Capture(text).value_or(""));
  const double own = ScoreOf(test, reference);
  // Older scripts took the figure from the summary, which has fewer digits.
  return written && own > 0 && std::abs(*written - own) > 0.005 + 1e-4 * own ? written : std::nullopt;
}

}  // namespace mlcomply::compliance::inference
