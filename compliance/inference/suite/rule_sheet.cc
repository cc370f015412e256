#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text/figures.h"
#include "compliance/inference/suite/answers.h"

namespace mlcomply::compliance::inference {
namespace {

std::string Joined(const Names& names) { return fmt::format("{}", fmt::join(names, ", ")); }
std::string ShowCount(int64_t count) { return ShowFigure(static_cast<double>(count)); }

std::string ShowScenarios(const Model& model, std::string_view system_type) {
  const auto set = model.scenarios.find(system_type);
  if (set == model.scenarios.end()) return "";
  Names names;
  for (const Scenario scenario : set->second.required) names.emplace_back(ScenarioName(scenario));
  if (set->second.server_or_interactive) names.emplace_back("Server or Interactive");
  return Joined(names);
}

std::string ShowLimits(const LimitsByScenario& limits) {
  Names parts;
  for (const auto& [scenario, limit] : limits)
    parts.push_back(fmt::format("{} in {}", ShowLatency(limit), ScenarioName(scenario)));
  return Joined(parts);
}

void AddMetrics(const std::vector<Metric>& metrics, const char* heading, Facts& facts) {
  for (const Metric& metric : metrics) {
    Names bounds;
    if (metric.min) bounds.push_back(fmt::format("at least {:.10g}", *metric.min));
    if (metric.max) bounds.push_back(fmt::format("at most {:.10g}", *metric.max));
    facts.emplace_back(std::exchange(heading, ""), metric.name + ": " + Joined(bounds));
  }
}

void AddModel(const Model& model, Facts& facts) {
  const auto add = [&](std::string heading, std::string text) {
    if (!text.empty()) facts.emplace_back(std::move(heading), std::move(text));
  };
  for (const auto& [type, set] : model.scenarios) add(type, ShowScenarios(model, type));
  if (model.scenarios.empty()) add("scenarios", "only in the open division");
  add("performance samples", "at least " + ShowCount(model.performance_samples));
  if (model.offline_samples)
    add("Offline query", "at least " + ShowCount(*model.offline_samples) + " samples in closed");
  add("latency", ShowLimits(model.latency));
  if (model.written_latency) add("", ShowLatency(*model.written_latency) + " in the written rules");
  add("first token", ShowLimits(model.first_token));
  add("output token", ShowLimits(model.output_token));
  if (model.token_latencies) add("use_token_latencies", "1");
  if (model.equal_issue) add("equal issue", "sample_concatenate_permutation = 1");
  add("accuracy samples", ShowCount(model.accuracy_samples));
  if (model.interactive_accuracy_samples)
    add("", ShowCount(*model.interactive_accuracy_samples) + " in Interactive");
  AddMetrics(model.accuracy, "accuracy", facts);
  AddMetrics(model.interactive_accuracy, "in Interactive", facts);
  for (const auto& [folder, stems] : model.samples_shown) add("accuracy/" + folder, Joined(stems));
  add("compliance tests", Joined(model.tests));
  if (model.endpoints) add("endpoints results", "accepted");
}

}  // namespace

Answer AnswerOfRules(const RoundRules& rules, const Model* model) {
  Facts facts;
  for (const auto& [setting, seed] : rules.seeds) facts.emplace_back(setting, std::to_string(seed));
  if (const int64_t duration = model != nullptr ? model->min_duration_ms : rules.min_duration_ms;
      duration > 0)
    facts.emplace_back("min_duration", "at least " + ShowCount(duration) + " ms");
  if (model != nullptr) {
    AddModel(*model, facts);
    return {.is_verdict = false,
            .headline = ToString(rules.ruleset) + ", " + model->name,
            .blocks = {{"", facts}}};
  }
  Table table{{{"model"}, {"datacenter"}, {"edge"}, {"compliance tests"}}};
  for (const Model& each : rules.models)
    table.rows.push_back(
        {each.name, ShowScenarios(each, "datacenter"), ShowScenarios(each, "edge"), Joined(each.tests)});
  return {.is_verdict = false, .headline = ToString(rules.ruleset), .blocks = {{"", facts}, {"", table}}};
}

}  // namespace mlcomply::compliance::inference
