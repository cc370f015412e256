#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "compliance/training/suite/answers.h"

namespace mlcomply::compliance {
namespace {

using Cell = Worksheet::Cell;
using Row = Worksheet::Row;

Cell Real(std::optional<double> number) {
  return number && std::isfinite(*number) ? Cell(*number) : Cell(std::monostate());
}

Cell Total(const System& system, std::string_view per_node) {
  const double total = system.Count(per_node).value_or(NAN) * system.Count("number_of_nodes").value_or(NAN);
  return std::abs(total) < 1e18 ? Cell(static_cast<int64_t>(total)) : Cell(std::monostate());
}

// The official tables give two systems of 2019, and TensorFlow, shorter names.
Row Specification(const System& system) {
  std::string name = system.Text("system_name");
  if (name == "tpu-v3") name = fmt::format("TPUv3.{}", 2 * system.Count("accelerators_per_node").value_or(0));
  const std::string accelerator = system.Text("accelerator_model_name");
  std::string framework = system.Text("framework");
  if (framework.find("TensorFlow") != std::string::npos)
    framework = framework.substr(0, framework.find(" commit hash = "));
  const std::string hardware = system.Text("hw_notes");
  const std::string software = system.Text("sw_notes");
  return {system.Text("division"),
          system.Text("status"),
          system.Text("submitter"),
          name,
          system.Text("number_of_nodes"),
          system.Text("host_processor_model_name"),
          Total(system, "host_processors_per_node"),
          accelerator == "tpu-v3" ? "TPUv3" : accelerator,
          Total(system, "accelerators_per_node"),
          framework,
          hardware + (hardware.empty() || software.empty() ? "" : ";") + software,
          system.private_id};
}

struct Metrics {
  bool weak_scaling;
  std::vector<std::string> suffixes;
  Row (*cells)(const Result&);
};

Row RowOf(const Audit& audit, const System& system, const Metrics& metrics) {
  Row row = Specification(system);
  bool any = false;
  for (const std::string& benchmark : audit.benchmarks) {
    const auto result = std::ranges::find_if(audit.results, [&](const Result& each) {
      return each.system == system.name && each.benchmark.name == benchmark &&
             each.weak_scaling == metrics.weak_scaling;
    });
    any = any || result != audit.results.end();
    const Row cells = result == audit.results.end() ? Row(metrics.suffixes.size(), std::monostate())
                                                    : metrics.cells(*result);
    row.insert(row.end(), cells.begin(), cells.end());
  }
  const auto [usage, round] = audit.ruleset;
  const std::string repository = fmt::format("https://github.com/mlcommons/{}_results_v{}.{}/blob",
                                             ToString(usage), round.major, round.minor);
  const bool published = usage != Usage::kDemo;
  row.emplace_back(
      published ? fmt::format("{}/main/{}/systems/{}.json", repository, system.Text("submitter"), system.name)
                : "");
  row.emplace_back(published ? fmt::format("{}/master/{}/benchmarks", repository, system.Text("submitter"))
                             : "");
  return any ? row : Row();
}

// It has no rows, not even titles, if the official summarizer leaves it out.
Worksheet TableOf(const std::vector<Audit>& audits, const std::string& title, const Metrics& metrics) {
  std::vector<Row> rows;
  for (const Audit& audit : audits) {
    if (audit.ruleset != audits.front().ruleset)
      throw Error("a table holds one round, and these submissions are of several; give --ruleset");
    for (const auto& [name, system] : audit.systems) {
      if (Row row = RowOf(audit, system, metrics); !row.empty()) rows.push_back(std::move(row));
    }
  }
  if (audits.empty() || (rows.empty() && metrics.weak_scaling)) return {title};
  std::sort(rows.begin(), rows.end());
  Row titles = {"division",
                "availability",
                "submitter",
                "system",
                "number_of_nodes",
                "host_processor_model_name",
                "host_processors_count",
                "accelerator_model_name",
                "accelerators_count",
                "framework",
                "notes",
                "private_id"};
  for (const std::string& benchmark : audits.front().benchmarks) {
    for (const std::string& suffix : metrics.suffixes) titles.emplace_back(benchmark + suffix);
  }
  titles.insert(titles.end(), {"details_url", "code_url"});
  rows.insert(rows.begin(), std::move(titles));
  return {title, std::move(rows)};
}

Row WeakCells(const Result& result) {
  if (result.provisional) return Row(3, std::monostate());
  return {Real(result.models), Real(result.instance_scale), Real(result.minutes)};
}

Row DetailedCells(const Result& result) {
  std::string outcome;
  if (result.rcp) {
    static constexpr std::array kOutcomes = {"Pass", "Fail", "Missing", "Unknown state"};
    const bool interpolated =
        result.rcp->verdict == RcpTest::Verdict::kTooFast && result.rcp->reference->runs == 0;
    outcome = interpolated ? "Interp. Fail" : kOutcomes[static_cast<size_t>(result.rcp->verdict)];
  }
  return {Real(result.score()),
          Real(result.joules.value_or(NAN) * result.scaling),
          Real(result.rcp ? result.rcp->batch : std::nullopt),
          Real(result.rcp ? result.rcp->mean : std::nullopt),
          outcome,
          Real(result.scaling)};
}

Worksheet ScoreTable(const std::vector<Audit>& audits) {
  return TableOf(audits, "summary",
                 {false, {""}, [](const Result& result) { return Row(1, Real(result.score())); }});
}

Worksheet WeakScalingTable(const std::vector<Audit>& audits) {
  return TableOf(audits, "weak scaling",
                 {true, {":number_of_models", ":instance_scale", ":time_to_train_all"}, WeakCells});
}

Worksheet DetailedTable(const std::vector<Audit>& audits) {
  return TableOf(
      audits, "detailed",
      {false,
       {":time_to_train", ":Energy", ":GBS", ":samples_to_converge", ":RCP", ":rcp_scaling_factor"},
       DetailedCells});
}

}  // namespace

Spreadsheets TablesOf(const std::vector<Audit>& audits) {
  const Worksheet scores = ScoreTable(audits);
  const Worksheet detailed = DetailedTable(audits);
  const Worksheet weak = WeakScalingTable(audits);
  Spreadsheets tables{{{"", {scores, weak}}, {"_detailed", {detailed}}}, {scores, detailed}};
  if (!weak.rows.empty()) tables.workbook.push_back(weak);
  return tables;
}

}  // namespace mlcomply::compliance
