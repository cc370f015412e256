#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "base/text/figures.h"
#include "compliance/inference/audit/across_results.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/submission/accelerator.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance::inference {
namespace {

struct Entry {
  bool is_outlier() const { return std::abs(deviation) > kOutlierShare; }

  const Result* result;
  double deviation;
};
using Entries = std::vector<Entry>;

std::string Percent(std::optional<double> share) {
  return share ? fmt::format("{:+.1f}%", 100 * *share) : "";
}

std::string HardwareOf(const System& system) {
  if (system.accelerators() <= 0) return std::string(system.Text("host_processor_model_name").substr(0, 40));
  return fmt::format("{} x {}", system.accelerators(), system.Text("accelerator_model_name").substr(0, 40));
}

// The detailed table is of one organisation, whose name it leaves off the results'.
Table ResultTable(const Entries& entries, bool detailed) {
  Table table{{{"verdict"},
               {"result"},
               {"figure", true},
               {"unit"},
               {"power", true},
               {"power unit"},
               {"hardware"},
               {"accuracy margin", true},
               {"latency margin", true},
               {"note"}}};
  for (const Entry& entry : entries) {
    const Result& result = *entry.result;
    const auto margin = [&](Margin::Kind kind) {
      return detailed ? Percent(NarrowestShare(result.margins, kind)) : "";
    };
    table.rows.push_back({result.passed ? "PASS" : "FAIL",
                          detailed ? result.name.substr(result.name.find("/results/") + 9) : result.name,
                          result.figure ? ShowFigure(result.figure->value) : "",
                          result.figure ? result.figure->unit : "",
                          result.power ? ShowFigure(result.power->value) : "",
                          result.power ? result.power->unit : "", detailed ? HardwareOf(*result.system) : "",
                          margin(Margin::Kind::kAccuracy), margin(Margin::Kind::kLatency),
                          entry.is_outlier() ? Percent(entry.deviation) + " from its peers"
                          : result.figure && result.figure->derived ? "derived"
                                                                    : ""});
  }
  return std::move(table).WithoutEmptyColumns();
}

Plot PlotOf(const Entries& entries) {
  const Result& first = *entries.front().result;
  const bool is_latency = IsStream(ParseScenario(first.scenario).value_or(Scenario::kOffline));
  Plot plot{.x_title = first.figure->unit + (is_latency ? "" : " per accelerator"),
            .legend = {{"kept", "a result"}, {"failed", "over 20% from the median of its accelerator"}}};
  std::map<std::string, size_t> rows;
  for (const Entry& entry : entries) {
    const std::string_view accelerator = entry.result->system->Text("accelerator_model_name");
    const auto [row, fresh] = rows.try_emplace(AcceleratorKey(accelerator), rows.size());
    if (fresh) plot.rows.emplace_back(accelerator);
    const double figure = ComparableFigure(*entry.result);
    plot.Dot({figure, static_cast<double>(row->second)}, entry.is_outlier() ? "failed large" : "kept",
             entry.result->name + ": " + ShowFigure(figure));
  }
  return plot;
}

// Each organisation gets a section, and so does each model of the closed division.
void AddPage(const Entries& entries, Answer& answer) {
  std::map<std::string, Entries> organisations;
  std::map<std::string, std::map<std::string, Entries>> models;
  for (const Entry& entry : entries) {
    const Result& result = *entry.result;
    organisations[result.division + "/" + result.system->organisation.name].push_back(entry);
    if (result.division == "closed" && !PeerKey(result).empty() && ParseScenario(result.scenario))
      models[result.benchmark]
            [fmt::format("{}, in {}", ScenarioName(*ParseScenario(result.scenario)), result.figure->unit)]
                .push_back(entry);
  }
  Table index{{{"verdict"}, {"organisation"}, {"results", true}, {"failed", true}, {"outliers", true}}};
  const auto count = [](int64_t number) { return number == 0 ? "" : std::to_string(number); };
  for (const auto& [name, own] : organisations) {
    const auto failed = std::ranges::count_if(own, [](const Entry& entry) { return !entry.result->passed; });
    index.rows.push_back({failed == 0 ? "PASS" : "FAIL", name, count(std::ssize(own)), count(failed),
                          count(std::ranges::count_if(own, &Entry::is_outlier))});
    answer.details.push_back({.path = index.links.emplace_back(answer.path + "/" + name),
                              .usage = answer.usage,
                              .round = answer.round,
                              .summary = Counted(std::ssize(own), "result"),
                              .passed = failed == 0,
                              .headline = name,
                              .blocks = {{"", ResultTable(own, true)}}});
  }
  answer.blocks.push_back({"", std::move(index).WithoutEmptyColumns(), Block::Medium::kPageOnly});
  for (const auto& [model, scenarios] : models) {
    Answer& detail = answer.details.emplace_back(Answer{.path = answer.path + "/" + model,
                                                        .summary = "the closed results, by accelerator",
                                                        .is_verdict = false,
                                                        .headline = model});
    for (const auto& [title, own] : scenarios) detail.blocks.push_back({title, PlotOf(own)});
  }
}

}  // namespace

Answer AnswerOf(const Audit& audit, bool for_page) {
  const auto failed = std::ranges::count(audit.results, false, &Result::passed);
  Answer answer = VerdictOf(audit, Counted(std::ssize(audit.results), "result") +
                                       (failed > 0 ? fmt::format(", {} failed", failed) : ""));
  answer.root = audit.path;
  const std::vector<double> deviations = DeviationsFromPeers(audit.results);
  Entries entries;
  Value::Array results;
  for (const Result& result : audit.results) {
    entries.push_back({&result, deviations[entries.size()]});
    Value::Object fields = FieldsOf(result);
    fields.insert(fields.begin(), {{"path", result.name},
                                   {"usage", answer.usage},
                                   {"ruleset", answer.round},
                                   {"verdict", Verdict(result.passed)}});
    fields.emplace_back("outlier", entries.back().is_outlier());
    results.emplace_back(std::move(fields));
  }
  answer.blocks = {{"", ResultTable(entries, false), Block::Medium::kAllButPage}};
  if (for_page) AddPage(entries, answer);
  if (!audit.waivers.empty())
    answer.blocks.push_back({"", Facts{{"in force", fmt::to_string(fmt::join(audit.waivers, " "))}}});
  const auto waiver = [](const std::string& flag) {
    return Value::Object{{"flag", flag}, {"file", Value()}};
  };
  answer.fields.emplace_back("waivers", ToArray(audit.waivers, waiver));
  answer.fields.emplace_back("results", std::move(results));
  return answer;
}

}  // namespace mlcomply::compliance::inference
