#include <fmt/format.h>

#include <cmath>

#include "compliance/inference/suite/answers.h"

namespace mlcomply::compliance::inference {
namespace {

using Cell = Worksheet::Cell;
using Columns = std::vector<std::pair<std::string, Cell>>;

Cell Real(double number) { return std::isfinite(number) ? Cell(number) : Cell(std::monostate()); }

// A row of the table, with each column's title. The official checker's spellings are kept, such as "True".
Columns Describe(const Result& result, double value, const std::string& unit) {
  const System& system = *result.system;
  const auto field = [&](std::string_view name) {
    const Value* found = system.description.Find(name);
    return found == nullptr ? Value() : *found;
  };
  const auto text = [&](std::string_view name) { return ToPythonText(field(name)); };
  const auto column = [&](const char* name) { return std::pair<std::string, Cell>(name, text(name)); };
  std::string accuracy;
  for (const auto& [metric, figure] : result.accuracy)
    accuracy +=
        fmt::format("{}{}{}{}", accuracy.empty() ? "" : "  ", metric, metric.empty() ? "" : ": ", figure);
  std::string notes = text("hw_notes");
  if (IsTruthy(field("sw_notes")))
    notes = (IsTruthy(field("hw_notes")) ? notes + ". " : "") + text("sw_notes");
  const bool has_nameplate_column = RulesOf(ToString(result.ruleset.round)).nameplate_power;
  return {{"Organization", system.organisation.name},
          {"Availability", text("status")},
          {"Division", result.division},
          {"SystemType", text("system_type")},
          {"SystemName", text("system_name")},
          {"Platform", system.name},
          {"Model", result.model_folder},
          {"MlperfModel", result.benchmark},
          {"Scenario", result.scenario},
          {"Result", Real(value)},
          {"Accuracy", accuracy},
          column("number_of_nodes"),
          column("host_processor_model_name"),
          column("host_processors_per_node"),
          column("host_processor_core_count"),
          column("accelerator_model_name"),
          column("accelerators_per_node"),
          {"total_accelerators", ToInteger(system.accelerators()).value_or(0)},
          {"Location", result.path + "/performance/run_1"},
          column("framework"),
          column("operating_system"),
          {"notes", notes},
          {"compliance", result.division},
          {"errors", int64_t{0}},
          {"version", fmt::format("v{}.{}", result.ruleset.round.major, result.ruleset.round.minor)},
          {"inferred", int64_t{result.scenario != result.logged_scenario ? 1 : 0}},
          {"has_power", ToPythonText(result.power.has_value())},
          {"Units", unit},
          {"weight_data_types", ToPythonText(result.weight_data_types)},
          {"design_power_watts", has_nameplate_column ? ToPythonText(result.design_power_watts) : ""},
          {"PrivateID", system.private_id}};
}

}  // namespace

Worksheet SummarySheet(const std::vector<Audit>& audits) {
  Worksheet sheet{"Results", {{}}};
  Result blank{{.ruleset = AllRounds().back().ruleset}};
  blank.system = std::make_shared<const System>();
  for (const auto& [title, cell] : Describe(blank, 0, "")) sheet.rows.front().emplace_back(title);
  const auto add = [&](const Columns& columns) {
    Worksheet::Row& row = sheet.rows.emplace_back();
    for (const auto& [title, cell] : columns) row.push_back(cell);
  };
  for (const Audit& audit : audits) {
    for (const Result& result : audit.results) {
      // --strict and --werror do not change the official table.
      if (!result.figure || !Passes(result.findings, {}) || !Passes(result.system->findings, {})) continue;
      add(Describe(result, result.figure->value, result.figure->official_unit));
      if (result.power) add(Describe(result, result.power->value, result.power->unit));
    }
  }
  return sheet;
}

}  // namespace mlcomply::compliance::inference
