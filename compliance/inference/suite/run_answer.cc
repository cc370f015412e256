#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json/writer.h"
#include "base/text/figures.h"
#include "base/text/printable.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/submission/answers.h"
#include "compliance/suite/json_values.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

// The records whose keys begin with one of `prefixes`, in the log's order. The first prefix is left off their
// keys.
Value::Object Select(const DetailLog& log, std::initializer_list<std::string_view> prefixes) {
  std::vector<const Record*> records;
  for (const auto& [key, record] : log.first_records) {
    if (std::ranges::any_of(prefixes,
                            [&key = key](std::string_view prefix) { return key.starts_with(prefix); }))
      records.push_back(&record);
  }
  std::ranges::sort(records, {}, &Record::line);
  Value::Object members;
  for (const Record* record : records) {
    const std::string_view first = *prefixes.begin();
    const bool finite = std::isfinite(record->value.ToNumber().value_or(0));
    members.emplace_back(record->key.substr(record->key.starts_with(first) ? first.size() : 0),
                         finite ? record->value : Value());
  }
  return members;
}

Value::Object SettingsOf(const DetailLog& log) {
  return Select(log, {"effective_", tag::kLoadGenVersion.name, tag::kTestDatetime.name, tag::kSutName.name,
                      "qsl_reported_", tag::kRequestedUseTokenLatencies.name, "requested_server_ttft",
                      "requested_server_tpot"});
}

Value::Object OutcomeOf(const DetailLog& log) {
  return Select(log, {"result_", "early_stopping_", tag::kNumErrors.name});
}

Table TableOf(const char* title, const Value::Object& members) {
  Table table{{{title}, {"value"}}};
  for (const auto& [key, value] : members) {
    const bool latency = key.ends_with("_ns") || key.starts_with("early_stopping_latency");
    const std::string text =
        value.As<std::string>() != nullptr ? std::string(Strip(TextOf(&value))) : ToJson(value);
    table.rows.push_back(
        {key, text.substr(0, 100) +
                  (latency && value.ToNumber() ? " (" + ShowLatency(*value.ToNumber()) + ")" : "")});
  }
  return table;
}

Table MarginTable(const std::vector<Margin>& margins) {
  Table table{{{"limit on"}, {"value", true}, {"limit"}, {"margin", true}}};
  for (const Margin& each : margins) {
    const std::string unit = each.unit.empty() ? "" : " " + each.unit;
    table.rows.push_back({each.name, ShowFigure(each.value) + unit,
                          (each.at_most ? "at most " : "at least ") + ShowFigure(each.limit) + unit,
                          fmt::format("{:+.2f}%", 100 * each.share())});
  }
  return table;
}

std::string HeadlineOf(const ShownRun& run) {
  const std::optional<double> seconds = SecondsOf(run.log);
  return Printable(fmt::format("{}: {}, {}{}", run.log.path, ToString(run.result.ruleset),
                               AnswerOf(run.result).summary,
                               seconds ? ", " + ShowFigure(*seconds) + " s" : "")) +
         "\n";
}

}  // namespace

Answer AnswerOf(const ShownRun& run) {
  const auto& [log, result] = run;
  const bool has_figure = result.figure && std::isfinite(result.figure->value);
  return {
      .is_verdict = false,
      .headline = HeadlineOf(run),
      .blocks = {{"", TableOf("setting", SettingsOf(log))},
                 {"", TableOf("outcome", OutcomeOf(log))},
                 {"", MarginTable(result.margins)}},
      .fields = {{"path", log.path},
                 {"usage", ToString(result.ruleset.usage)},
                 {"ruleset", ToString(result.ruleset.round)},
                 {"benchmark", OrNull(result.benchmark)},
                 {"scenario", OrNull(result.scenario)},
                 {"value", has_figure ? Value(result.figure->value) : Value()},
                 {"unit", has_figure ? Value(result.figure->unit) : Value()},
                 {"settings", SettingsOf(log)},
                 {"seconds",
                  Value::Object{{"init", {}}, {"run", OrNull(SecondsOf(log))}, {"train", {}}, {"eval", {}}}},
                 {"throughput", {}},
                 {"evaluations", Value::Array()},
                 {"outcome", OutcomeOf(log)},
                 {"margins", *Value(FieldsOf(result)).Find("margins")}}};
}

Answer AnswerOfComparison(const ShownRun& a, const ShownRun& b) {
  const auto settings = [](const ShownRun& run) {
    Value::Object members = SettingsOf(run.log);
    for (auto& [key, value] : members) key.insert(0, run.log.Find(key) == nullptr ? "effective_" : "");
    std::erase_if(members, [](const auto& member) { return member.first == tag::kTestDatetime.name; });
    return Value(std::move(members));
  };
  const auto outcome = [](const ShownRun& run) {
    Value::Object members = OutcomeOf(run.log);
    for (const auto& [metric, text] : run.result.accuracy)
      members.emplace_back(metric.empty() ? "score" : metric, text);
    return Value(std::move(members));
  };
  const auto system = [](const ShownRun& run) {
    return run.result.system ? run.result.system->description : Value();
  };
  Answer answer = compliance::AnswerOfComparison(
      {HeadlineOf(a), AnswerOf(a).fields}, {HeadlineOf(b), AnswerOf(b).fields},
      Differences(settings(a), settings(b)), Differences(system(a), system(b)));
  const std::vector<SettingDifference> outcomes = Differences(outcome(a), outcome(b));
  answer.blocks.push_back(BlockOf(outcomes, "How the outcomes differ"));
  answer.fields.emplace_back("outcome_differences", ToValue(outcomes));
  if (const auto& first = a.result.figure, &second = b.result.figure;
      first && second && first->unit == second->unit)
    answer.closing = {{"", Paragraph{fmt::format("B's figure is {:+.2f}% from A's.",
                                                 100 * (second->value / first->value - 1))}}};
  return answer;
}

}  // namespace mlcomply::compliance::inference
