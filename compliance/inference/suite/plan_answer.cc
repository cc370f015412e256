#include <fmt/format.h>

#include "base/text/figures.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance::inference {

Answer AnswerOf(const Plan& plan, const Names& written) {
  Table table{{{"run"}, {"samples", true}, {"duration", true}, {"needs"}}};
  Facts rates;
  std::vector<Block> files;
  Value::Array runs;
  Value::Array scenarios;
  double seconds = 0;
  for (const auto& [scenario, rate, grounds, planned] : plan.scenarios) {
    const auto [key, value] = SettingFor(scenario, rate);
    rates.emplace_back(
        ScenarioName(scenario),
        fmt::format("{} = {}, {}", key, value,
                    grounds.empty()
                        ? "which is only LoadGen's default; give --qps or a trial's log for true durations"
                        : grounds));
    scenarios.emplace_back(Value::Object{{"scenario", ScenarioName(scenario)},
                                         {"qps", rate},
                                         {key, *ParseNumber<double>(value)},
                                         {"assumed", grounds.empty()}});
    files.push_back(
        {fmt::format("user.conf of {}", ScenarioName(scenario)), Preformatted{planned.front().user_conf}});
    for (const PlannedRun& run : planned) {
      seconds += run.seconds;
      table.rows.push_back(
          {run.name, ShowFigure(run.samples), ShowDuration(run.seconds),
           run.audit_config.empty()
               ? run.name.ends_with("accuracy") ? "AccuracyOnly mode, and then accuracy.txt" : ""
               : "its audit.config in the working folder"});
      runs.emplace_back(Value::Object{{"name", run.name},
                                      {"samples", run.samples},
                                      {"seconds", run.seconds},
                                      {"user_conf", run.user_conf},
                                      {"audit_config", OrNull(run.audit_config)}});
    }
  }
  for (const PlannedRun& run : plan.scenarios.front().runs) {
    if (!run.audit_config.empty())
      files.push_back(
          {"audit.config of " + run.name.substr(run.name.find('/') + 1), Preformatted{run.audit_config}});
  }
  Answer answer{
      .is_verdict = false,
      .headline = fmt::format("{}, {}: {}, {} in all", ToString(plan.rules.ruleset), plan.model.name,
                              Counted(std::ssize(runs), "run"), ShowDuration(seconds)),
      .blocks = {{"", table}, {"Rates", rates}},
      .fields = {{"usage", ToString(plan.rules.ruleset.usage)},
                 {"ruleset", ToString(plan.rules.ruleset.round)},
                 {"benchmark", plan.model.name},
                 {"seconds", seconds},
                 {"scenarios", scenarios},
                 {"runs", runs},
                 {"written", ToArray(written)}}};
  Facts paths;
  for (const std::string& path : written) paths.emplace_back(path, "");
  answer.closing = written.empty() ? files : std::vector<Block>{{"Written", paths}};
  return answer;
}

}  // namespace mlcomply::compliance::inference
