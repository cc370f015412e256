#include "compliance/inference/log/log_context.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "compliance/inference/input/files.h"
#include "compliance/inference/run/round_choice.h"
#include "compliance/inference/run/run_check.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

namespace fs = std::filesystem;

const Names kTests = {"TEST01", "TEST04", "TEST06", "TEST07", "TEST08", "TEST09"};
const Names kDivisions = {"closed", "open", "network"};

// What the folders above a log say: [<division>/<Org>/results/<system>/]<model>/<scenario>/[TEST01/]...
struct PathHints {
  std::string model{};
  std::optional<Scenario> scenario{};
  std::string test{};
  std::string division{};
  fs::path organisation{};
};

PathHints ReadPath(const fs::path& log) {
  constexpr int kLevelsBelowScenario = 4;
  PathHints hints;
  fs::path folder = log.parent_path();
  for (int level = 0; level < kLevelsBelowScenario && !hints.scenario;
       ++level, folder = folder.parent_path()) {
    const std::string name = folder.filename();
    for (const std::string& test : kTests) {
      if (EqualsIgnoringCase(name, test)) hints.test = test;
    }
    hints.scenario = ParseScenario(name);
  }
  if (!hints.scenario) return hints;
  hints.model = folder.filename();
  const fs::path tree = folder.parent_path().parent_path();
  const std::string division = tree.parent_path().parent_path().filename();
  if ((tree.filename() == "results" || tree.filename() == "compliance") &&
      std::ranges::count(kDivisions, division) > 0) {
    hints.division = division;
    hints.organisation = tree.parent_path();
  }
  return hints;
}

void RequireOneOf(const std::string& given, std::string_view noun, const Names& names) {
  const auto same = [&](const std::string& name) { return EqualsIgnoringCase(name, given); };
  if (!given.empty() && std::ranges::none_of(names, same))
    throw Error(fmt::format("there is no {} '{}'; choose one of: {}", noun, given, fmt::join(names, ", ")));
}

}  // namespace

// Models that share a data set have the same rules for a run, except those that differ in measuring tokens.
const Model* GuessModel(const DetailLog& log, const RoundRules& rules) {
  const Value& samples = log[tag::kQslReportedTotalCount.name];
  const bool tokens = IsTruthy(log[tag::kRequestedUseTokenLatencies.name]);
  const Model* guess = nullptr;
  for (const Model& model : rules.models) {
    if (samples != Value(model.dataset) && samples != Value(model.accuracy_samples)) continue;
    if (guess == nullptr || (guess->token_latencies != tokens && model.token_latencies == tokens))
      guess = &model;
  }
  return guess;
}

bool FitsModel(const DetailLog& log, const Model& model, const RoundRules& rules) {
  const Model* guess = GuessModel(log, rules);
  return guess == nullptr || guess->dataset == model.dataset;
}

std::string TestOf(const DetailLog& log, const Model& model) {
  if (IsTruthy(log[tag::kEffectivePerformanceIssueSame.name])) return "TEST04";
  const double sampled = log[tag::kEffectiveAccuracyLogSamplingTarget.name].ToNumber().value_or(0);
  if (sampled == 0 && !IsTruthy(log[tag::kEffectiveAccuracyLogProbability.name])) return "";
  std::string test = "TEST01";
  for (const auto& [name, settings] : model.test_settings) {
    const double target = NumberOf(settings, "accuracy_log_sampling_target");
    if (target == sampled && target > 0) return name;
    if (target > 0) test = name;
  }
  return test;
}

const RoundRules& NewestRoundWith(const std::string& model, const std::string& round) {
  const RoundRules* newest = &RulesOf(round);
  for (const RoundRules& rules : AllRounds()) {
    if (round.empty() && rules.FindModel(model) != nullptr) newest = &rules;
  }
  return *newest;
}

const Model& RequireModel(const std::string& name, const RoundRules& rules) {
  if (const Model* model = rules.FindModel(name)) return *model;
  throw Error(fmt::format("{} has no model '{}'; choose one of: {}", ToString(rules.ruleset), name,
                          fmt::join(rules.ModelNames(), ", ")));
}

std::optional<Scenario> IntendedScenario(const DetailLog& log, const Model& model) {
  const LimitsByScenario& limits = model.token_latencies ? model.first_token : model.latency;
  const double target =
      log[model.token_latencies ? tag::kRequestedServerTtftLatency.name : tag::kEffectiveTargetLatencyNs.name]
          .ToNumber()
          .value_or(0);
  const bool tight =
      limits.contains(Scenario::kInteractive) && target > 0 && target <= limits.at(Scenario::kInteractive);
  const bool tight_tokens =
      !model.output_token.contains(Scenario::kInteractive) ||
      log[tag::kRequestedServerTpotLatency.name].ToNumber() <= model.output_token.at(Scenario::kInteractive);
  return ScenarioOf(log) == Scenario::kServer && tight && tight_tokens ? Scenario::kInteractive
                                                                       : ScenarioOf(log);
}

void Validate(const Options& options) {
  const RoundRules& given = RulesOf(options.ruleset);
  const auto has_model = [&](const RoundRules& rules) { return rules.FindModel(options.model) != nullptr; };
  if (!options.model.empty() && (!options.ruleset.empty() || std::ranges::none_of(AllRounds(), has_model)))
    RequireModel(options.model, given);
  RequireOneOf(options.scenario, "scenario", {kScenarioNames.begin(), kScenarioNames.end()});
  RequireOneOf(options.division, "division", kDivisions);
  RequireOneOf(options.compliance_test, "compliance test", kTests);
}

LogContext ContextOf(const DetailLog& log, const Options& options, bool live) {
  const RoundRules& rules = options.ruleset.empty() ? RoundOf(log) : RulesOf(options.ruleset);
  const fs::path path =
      log.path == "-" || log.path.empty() ? fs::path() : fs::absolute(log.path).lexically_normal();
  const PathHints hints = ReadPath(path);
  const bool in_submission = !hints.division.empty();
  LogContext context{{.rules = rules,
                      .test = hints.test,
                      .submission_exceptions = options.submission_exceptions,
                      .live = live}};
  RunContext& run = context.run;
  if (in_submission) run.division = hints.division;
  if (!options.division.empty()) run.division = LowerCase(options.division);
  for (const std::string& test : kTests) {
    if (EqualsIgnoringCase(test, options.compliance_test)) run.test = test;
  }
  // Elsewhere a folder's name may mean anything, so it only tells Interactive from Server.
  if (in_submission ||
      (hints.scenario == Scenario::kInteractive && log[tag::kEffectiveScenario.name] == Value("Server")))
    run.scenario = hints.scenario;
  if (!options.scenario.empty()) run.scenario = ParseScenario(options.scenario);

  Value mapping;
  if (Findings ignored; hints.division == "open")
    Attempt(ignored,
            [&] { mapping = ReadJsonObject(hints.organisation / "model_mapping.json").value_or(Value()); });
  run.model =
      options.model.empty() ? rules.FindModel(hints.model, mapping) : &RequireModel(options.model, rules);
  if (run.model == nullptr) {
    run.model = GuessModel(log, rules);
    context.model_guessed = run.model != nullptr;
  }
  context.accuracy = in_submission ? path.parent_path().filename() == "accuracy"
                                   : log[tag::kEffectiveTestMode.name] == Value("AccuracyOnly");
  return context;
}

}  // namespace mlcomply::compliance::inference
