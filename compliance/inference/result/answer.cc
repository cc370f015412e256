#include "compliance/inference/result/answer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/text/figures.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance::inference {

Value::Object FieldsOf(const Result& result) {
  Value::Object accuracy;
  for (const auto& [metric, text] : result.accuracy) {
    const std::optional<double> number = ParseNumber<double>(text);
    accuracy.emplace_back(metric.empty() ? "score" : metric, number ? OrNull(number) : Value(text));
  }
  std::set<std::string> broken;
  for (const Findings* findings :
       {&result.findings, result.system ? &result.system->findings : &result.findings}) {
    for (const Finding& finding : *findings) {
      if (finding.severity == Severity::kError) broken.insert(finding.rule);
    }
  }
  const auto margin = [](const Margin& each) {
    return Value::Object{{"name", each.name},
                         {"value", OrNull(each.value)},
                         {each.at_most ? "at_most" : "at_least", each.limit},
                         {"unit", OrNull(each.unit)},
                         {"margin", OrNull(each.share())}};
  };
  const std::optional<Scenario> scenario = ParseScenario(result.scenario);
  return {{"division", OrNull(result.division)},
          {"system", result.system ? Value(result.system->name) : Value()},
          {"benchmark", OrNull(result.benchmark)},
          {"scenario", scenario ? Value(ScenarioName(*scenario)) : OrNull(result.scenario)},
          {"value", result.figure ? OrNull(result.figure->value) : Value()},
          {"unit", result.figure ? Value(result.figure->unit) : Value()},
          {"derived", result.figure && result.figure->derived},
          {"power", result.power ? OrNull(result.power->value) : Value()},
          {"power_unit", result.power ? Value(result.power->unit) : Value()},
          {"accuracy", std::move(accuracy)},
          {"margins", ToArray(result.margins, margin)},
          {"errors", ToArray(broken)}};
}

Answer AnswerOf(const Result& result) {
  Names parts = {result.benchmark, result.scenario, result.partial ? "its settings" : ""};
  if (result.figure) parts.push_back(ShowFigure(result.figure->value) + " " + result.figure->unit);
  if (result.power) parts.push_back(ShowFigure(result.power->value) + " " + result.power->unit);
  std::erase(parts, "");
  Answer answer = VerdictOf(result, fmt::to_string(fmt::join(parts, ", ")));
  answer.fields = FieldsOf(result);
  answer.fields.insert(answer.fields.end(), {{"records", result.records}, {"partial", result.partial}});
  return answer;
}

}  // namespace mlcomply::compliance::inference
