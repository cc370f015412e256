// The sheets and headings are those of MLCommons' generate_final_report.py.
#include <fmt/format.h>

#include <map>
#include <set>

#include "compliance/inference/suite/answers.h"

namespace mlcomply::compliance::inference {
namespace {

class SummaryRow {
 public:
  SummaryRow(const Worksheet::Row& titles, const Worksheet::Row& cells) : titles_(&titles), cells_(&cells) {}

  const Worksheet::Cell& operator[](const std::string& title) const {
    return cells_->at(std::ranges::find(*titles_, Worksheet::Cell(title)) - titles_->begin());
  }
  const std::string& Text(const std::string& title) const { return std::get<std::string>((*this)[title]); }

  // Results with one key share a line, and an ID.
  std::string Key() const {
    return fmt::format("{}/{}/{}/{}{}", Text("SystemType"), Text("Division"), Text("Organization"),
                       Text("Platform"), Text("Division") == "open" ? "/" + Text("Model") : "");
  }

 private:
  const Worksheet::Row* titles_;
  const Worksheet::Row* cells_;
};

using Ids = std::map<std::string, std::string>;

std::vector<std::pair<std::string, Worksheet::Cell>> LabelsOf(const SummaryRow& row, const Ids& ids) {
  const auto count = [&](const char* title) {
    const int64_t number = ParseNumber<int64_t>(row.Text(title)).value_or(0);
    return number == 0 ? Worksheet::Cell("") : Worksheet::Cell(number);
  };
  std::vector<std::pair<std::string, Worksheet::Cell>> labels = {
      {"ID", ids.at(row.Key())},
      {"Unique ID (e.g. for Audit)", row.Key()},
      {"ColorKey", row.Text("Availability") + row.Text("Organization")},
      {"PrivateID", row["PrivateID"]},
      {"Submitter", row["Organization"]},
      {"Availability", row["Availability"]},
      {"System", row["SystemName"]},
      {"Nodes", count("number_of_nodes")},
      {"Processor", row["host_processor_model_name"]},
      {"p#", count("host_processors_per_node")},
      {"Accelerator", row["accelerator_model_name"]},
      {"a#", count("accelerators_per_node")},
      {"Total Accelerators", row["total_accelerators"]},
      {"Software", row["framework"]},
      {"Notes", row["notes"]}};
  if (row.Text("Division") == "open")
    labels.insert(labels.end(), {{"UsedModel", row["Model"]}, {"Accuracy", row["Accuracy"]}});
  const std::string& version = row.Text("version");
  const std::string url = fmt::format("https://github.com/mlcommons/inference_results_{}/tree/main/{}/{}/",
                                      version, row.Text("Division"), row.Text("Organization"));
  labels.insert(labels.end(), {{"Details", url + "results/" + row.Text("Platform")},
                               {"Code", url + RulesOf(version).source_folder}});
  return labels;
}

// A system that is of both types shows, in each suite, the scenarios which that suite has.
bool IsShown(const SummaryRow& row, const std::string& suite) {
  const std::optional<Scenario> scenario = ParseScenario(row.Text("Scenario"));
  const Model* model = RulesOf(row.Text("version")).FindModel(row.Text("MlperfModel"));
  if (!Contains(row.Text("SystemType"), suite) || !scenario || model == nullptr) return false;
  return row.Text("SystemType") == suite ||
         std::ranges::count(RequiredScenarios(*model, suite), LoadGenScenario(*scenario)) > 0;
}

// Two figures for one cell give their mean, as in the published table.
Worksheet Pivot(std::string name, const std::vector<SummaryRow>& rows, const Ids& ids) {
  using Heading = std::array<std::string, 3>;
  std::set<Heading> headings;
  std::map<Worksheet::Row, std::map<Heading, std::pair<double, int>>> lines;
  for (const SummaryRow& row : rows) {
    const auto* figure = std::get_if<double>(&row["Result"]);
    if (figure == nullptr) continue;
    const Heading heading = {row.Text("MlperfModel"),
                             std::string(ScenarioName(*ParseScenario(row.Text("Scenario")))),
                             row.Text("Units")};
    headings.insert(heading);
    Worksheet::Row labels;
    for (auto& [title, cell] : LabelsOf(row, ids)) labels.push_back(std::move(cell));
    auto& [sum, count] = lines[labels][heading];
    sum += *figure;
    ++count;
  }
  Worksheet sheet{std::move(name), {{}, {}, {}}, 3};
  for (const auto& [title, cell] : LabelsOf(rows.front(), ids)) {
    for (size_t i = 0; i < 3; ++i) sheet.rows[i].emplace_back(i == 2 ? title : "");
  }
  for (const Heading& heading : headings) {
    for (size_t i = 0; i < 3; ++i) sheet.rows[i].emplace_back(heading[i]);
  }
  for (const auto& [labels, figures] : lines) {
    Worksheet::Row& line = sheet.rows.emplace_back(labels);
    for (const Heading& heading : headings) {
      const auto found = figures.find(heading);
      line.push_back(found == figures.end() ? Worksheet::Cell("")
                                            : found->second.first / found->second.second);
    }
  }
  return sheet;
}

}  // namespace

std::vector<Worksheet> PublishedSheets(const Worksheet& summary) {
  std::vector<SummaryRow> rows;
  for (size_t i = 1; i < summary.rows.size(); ++i) rows.emplace_back(summary.rows[0], summary.rows[i]);
  std::ranges::stable_sort(rows, {}, [](const SummaryRow& row) {
    return std::array{row.Text("Division"), row.Text("Availability"), row.Text("Organization"), row.Key()};
  });
  Ids ids;
  for (const SummaryRow& row : rows)
    ids.try_emplace(row.Key(), fmt::format("{}-{:04}", row.Text("version").substr(1), ids.size() + 1));
  std::vector<Worksheet> sheets;
  for (const std::string division : {"closed", "open", "network"}) {
    for (const std::string suite : {"datacenter", "edge"}) {
      for (const bool with_power : {false, true}) {
        std::vector<SummaryRow> shown;
        std::ranges::copy_if(rows, std::back_inserter(shown), [&](const SummaryRow& row) {
          const bool is_power = row.Text("Units") == "Watts" || row.Text("Units").starts_with("millijoules");
          return row.Text("Division") == division && IsShown(row, suite) &&
                 (with_power ? row.Text("has_power") == "True" : !is_power);
        });
        if (!shown.empty())
          sheets.push_back(
              Pivot(fmt::format("{} - {}{}", suite, division, with_power ? " - power" : ""), shown, ids));
      }
    }
  }
  return sheets;
}

}  // namespace mlcomply::compliance::inference
