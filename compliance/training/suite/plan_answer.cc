#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "base/text/figures.h"
#include "base/text/printable.h"
#include "compliance/reader/kept_value.h"
#include "compliance/submission/answers.h"
#include "compliance/suite/json_values.h"
#include "compliance/training/plan/risk.h"
#include "compliance/training/suite/answers.h"

namespace mlcomply::compliance {
namespace {

// With its fraction, since a result can miss a limit by that.
std::string ShowLimit(double number) {
  const double hundredths = std::round(number * 100);
  const double fraction = std::fmod(hundredths, 100);
  if (number < 1e4 || fraction == 0) return ShowFigure(number);
  return fmt::format("{}.{:02.0f}", ShowFigure((hundredths - fraction) / 100), fraction);
}

std::vector<Block> DescribeSettings(const Requirements& requirements) {
  Facts fixed;
  Facts choices;
  for (const Setting& setting : requirements.settings) {
    const bool is_fixed = setting.condition.empty();
    (is_fixed ? fixed : choices)
        .emplace_back(setting.key, (is_fixed ? Show(setting.value) : setting.condition) +
                                       (setting.official ? "" : "  (by the written rules alone)"));
  }
  std::vector<std::string> keys;
  keys.reserve(requirements.keys.size());
  for (const auto& any : requirements.keys) keys.push_back(fmt::to_string(fmt::join(any, "|")));
  return {{"Fixed settings", fixed},
          {"Settings to choose", choices},
          {"Keys to log", Paragraph{fmt::to_string(fmt::join(keys, ", "))}}};
}

std::string DescribeCoverage(const Plan& plan) {
  std::vector<std::string> nearest;
  std::ranges::transform(plan.nearest, std::back_inserter(nearest), ShowFigure);
  if (!plan.reference) return "no; the largest batch size with reference points is " + nearest[0];
  if (!plan.covered) return "no; the runs are tested against the smallest batch size, " + nearest[0];
  if (nearest.size() == 2)
    return fmt::format("yes, by interpolation between batch sizes {}", fmt::join(nearest, " and "));
  return fmt::format("yes, by {} reference runs at batch size {}", plan.reference->runs, nearest[0]);
}

Block DescribeConvergence(const Plan& plan) {
  const std::string& unit = plan.benchmark.progress;
  Facts facts;
  facts.emplace_back("covered",
                     plan.curve ? DescribeCoverage(plan) : "there are no reference points, and so no test");
  if (plan.reference) {
    facts.emplace_back("reference mean",
                       fmt::format("{} {}, deviation {}", unit, ShowLimit(plan.reference->mean),
                                   ShowFigure(plan.reference->deviation)));
    facts.emplace_back(
        "limit", fmt::format("{} {}, the fastest mean that passes", unit, ShowLimit(plan.reference->limit)));
  }
  if (const auto& schedule = plan.requirements.schedule)
    facts.emplace_back("evaluations", fmt::format("every {}, from {} on", ShowFigure(schedule->every),
                                                  ShowFigure(schedule->first)));
  if (const auto& early = plan.last_too_early) {
    const double shortfall = plan.reference->limit - early->progress;
    facts.emplace_back(
        "too early",
        fmt::format(
            "runs that all stop at evaluation {} ({}) fail by {}", early->number, ShowFigure(early->progress),
            unit == "samples_count" ? ShowFigure(std::ceil(shortfall)) + " samples" : ShowFigure(shortfall)));
  }
  if (const auto& allowed = plan.first_allowed) {
    const double scaling = plan.reference->mean / allowed->progress;
    facts.emplace_back(
        "earliest pass",
        fmt::format("runs that all stop at evaluation {} ({}) pass{}", allowed->number,
                    ShowFigure(allowed->progress),
                    scaling > 1 ? fmt::format(", with their time scaled by {:.4f}", scaling) : ""));
  }
  return {"Convergence", std::move(facts)};
}

// While runs are missing, a simulation without a failure does not rule one out.
std::string ShowRisk(double risk) { return risk < 0.001 ? "below 0.1%" : fmt::format("{:.1f}%", 100 * risk); }

void DescribeRisk(const Plan& plan, std::vector<Block>& blocks) {
  Table table{{{"run"}, {plan.benchmark.progress, true}, {"log"}}};
  for (const Run& run : plan.finished)
    table.rows.push_back({run.source(),
                          run.convergence.progress ? ShowFigure(*run.convergence.progress) : "not converged",
                          run.compliant() ? "passes" : "fails"});
  const bool complete = std::ssize(plan.finished) >= plan.benchmark.runs;
  const std::string risk =
      complete ? fmt::format("The set is complete, and {}.",
                             *plan.risk == 0 ? "passes the convergence test" : "fails")
               : fmt::format("The risk that the whole set fails is {}.", ShowRisk(*plan.risk));
  blocks.push_back(
      {fmt::format("Finished: {} of {}", plan.finished.size(), Counted(plan.benchmark.runs, "run")), table});
  blocks.push_back({"", Paragraph{risk + (complete ? "" : fmt::format(" Method: {}.", kRiskMethod))}});
}

// Without a batch size it has every point, and otherwise those that the plan rests on.
void DescribeReference(const Plan& plan, std::vector<Block>& blocks) {
  Table points{{{"batch size", true},
                {"runs", true},
                {"mean " + plan.benchmark.progress, true},
                {"limit", true},
                {"note"}}};
  Table settings{{{"batch size"}}};
  std::map<std::string, std::vector<std::string>> values;
  for (const auto& [point, hyperparameters] : plan.points) {
    if (plan.batch && std::ranges::count(plan.nearest, point.batch) == 0) continue;
    points.rows.push_back({ShowFigure(point.batch), std::to_string(point.runs), ShowLimit(point.mean),
                           ShowLimit(point.limit), point.pruned ? "pruned: tested by its neighbours" : ""});
    if (hyperparameters.empty()) continue;
    settings.columns.push_back({ShowFigure(point.batch), true});
    for (const auto& [key, value] : hyperparameters) {
      values[key].resize(settings.columns.size() - 2);
      values[key].push_back(Show(value));
    }
  }
  for (auto& [key, row] : values) {
    row.insert(row.begin(), key);
    settings.rows.emplace_back(std::move(row)).resize(settings.columns.size());
  }
  if (!plan.batch) {
    blocks.push_back({"Batch sizes with reference points", std::move(points).WithoutEmptyColumns()});
    blocks.push_back(
        {"", Paragraph{plan.points.empty()
                           ? "There are no reference points, and so no convergence test."
                           : "Each batch size between two of these is covered too. Give one with --batch."}});
  }
  blocks.push_back({"Hyperparameters of the reference runs", std::move(settings)});
}

Value PointToValue(const PlannedPoint& each) {
  return Value::Object{{"batch", each.point.batch},   {"runs", each.point.runs},
                       {"mean", each.point.mean},     {"limit", OrNull(each.point.limit)},
                       {"pruned", each.point.pruned}, {"hyperparameters", each.hyperparameters}};
}

Value ToValue(const std::optional<PlannedEvaluation>& evaluation) {
  if (!evaluation) return {};
  return Value::Object{{"number", evaluation->number}, {"progress", evaluation->progress}};
}

Value::Object FieldsOf(const Plan& plan) {
  const Requirements& requirements = plan.requirements;
  Value::Object settings;
  Value::Array choices;
  for (const Setting& setting : requirements.settings) {
    if (setting.condition.empty()) {
      settings.emplace_back(setting.key, setting.value);
    } else {
      choices.emplace_back(Value::Object{{"key", setting.key}, {"condition", setting.condition}});
    }
  }
  const auto figure = [&](double RcpPoint::*member) {
    return plan.reference ? OrNull(*plan.reference.*member) : Value();
  };
  const auto& schedule = requirements.schedule;
  return {{"benchmark", plan.benchmark.name},
          {"usage", ToString(plan.ruleset.usage)},
          {"ruleset", ToString(plan.ruleset.round)},
          {"batch", plan.batch ? Value(*plan.batch) : Value()},
          {"verdict", Verdict(plan.passed)},
          {"runs", plan.benchmark.runs},
          {"covered", plan.covered},
          {"nearest", ToArray(plan.nearest)},
          {"unit", plan.benchmark.progress},
          {"mean", figure(&RcpPoint::mean)},
          {"deviation", figure(&RcpPoint::deviation)},
          {"limit", figure(&RcpPoint::limit)},
          {"schedule",
           schedule ? Value(Value::Object{{"first", schedule->first}, {"every", schedule->every}}) : Value()},
          {"last_too_early", ToValue(plan.last_too_early)},
          {"first_allowed", ToValue(plan.first_allowed)},
          {"batch_condition", OrNull(requirements.batch_condition)},
          {"settings", std::move(settings)},
          {"choices", std::move(choices)},
          {"keys", ToArray(requirements.keys, [](const auto& any) { return ToArray(any); })},
          {"reference_points", ToArray(plan.points, PointToValue)},
          {"finished", ToArray(plan.finished, [](const Run& run) { return run.source(); })},
          {"left_out", ToValue(plan.left_out)},
          {"risk", OrNull(plan.risk)},
          {"risk_method", plan.risk ? Value(kRiskMethod) : Value()}};
}

}  // namespace

Answer AnswerOf(const Plan& plan) {
  std::string headline =
      fmt::format("{}, {}, closed", ToString(plan.ruleset), Printable(plan.benchmark.name));
  if (plan.batch) headline += fmt::format(", batch size {}", *plan.batch);
  if (plan.benchmark.runs > 0) headline += ": a result is " + Counted(plan.benchmark.runs, "run");
  std::vector<Block> blocks = DescribeSettings(plan.requirements);
  if (plan.batch) blocks.push_back(DescribeConvergence(plan));
  DescribeReference(plan, blocks);
  blocks.push_back(BlockOf(plan.left_out));
  if (plan.risk) DescribeRisk(plan, blocks);
  if (!plan.requirements.batch_condition.empty())
    blocks.push_back({"", Paragraph{"The rules do not allow this batch size; it must be " +
                                    plan.requirements.batch_condition + "."}});
  if (plan.batch && plan.curve && !plan.reference)
    blocks.push_back({"", Paragraph{"A result at this batch size fails. Choose a covered one, or have "
                                    "reference points made for it."}});
  return {.passed = plan.passed,
          .is_verdict = false,
          .headline = headline + ".",
          .blocks = std::move(blocks),
          .fields = FieldsOf(plan)};
}

}  // namespace mlcomply::compliance
