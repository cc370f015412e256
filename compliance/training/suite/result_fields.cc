#include "compliance/training/suite/result_fields.h"

#include <array>

#include "compliance/suite/json_values.h"

namespace mlcomply::compliance {
namespace {

Value ToValue(const RcpTest& test) {
  static constexpr std::array kOutcomes = {"passed", "too-fast", "batch-not-covered", "untestable"};
  const auto to_value = [](const RcpPoint& point) {
    return Value::Object{{"batch", point.batch},         {"mean", point.mean}, {"deviation", point.deviation},
                         {"limit", OrNull(point.limit)}, {"runs", point.runs}, {"pruned", point.pruned}};
  };
  Value::Array points;
  for (const RcpPoint& point : test.curve.points()) points.emplace_back(to_value(point));
  return Value::Object{{"outcome", kOutcomes[static_cast<size_t>(test.verdict)]},
                       {"waived", test.waived},
                       {"batch", OrNull(test.batch)},
                       {"mean", OrNull(test.mean)},
                       {"reference", test.reference ? Value(to_value(*test.reference)) : Value()},
                       {"points", std::move(points)}};
}

Value WindowOf(const Result& result) {
  if (!result.window) return {};
  Value::Array paths;
  for (const size_t run : result.window->runs) paths.emplace_back(result.runs[run].report.path);
  return Value::Object{{"verdict", Verdict(result.window->passed)},
                       {"minutes", OrNull(result.window->minutes)},
                       {"scaling", result.window->scaling},
                       {"runs", std::move(paths)}};
}

}  // namespace

Value::Object FieldsOf(const Result& result) {
  static constexpr std::array kFates = {"kept", "fastest", "slowest", "not-compliant"};
  Value::Array runs;
  for (const ScoredRun& run : result.runs) {
    runs.emplace_back(Value::Object{{"path", run.report.path},
                                    {"run", std::max(run.number, 1)},
                                    {"minutes", OrNull(run.minutes())},
                                    {"progress", OrNull(run.progress())},
                                    {"joules", OrNull(run.joules)},
                                    {"fate", kFates[static_cast<size_t>(run.fate)]}});
  }
  Value::Array skipped;
  for (const SkippedPath& each : result.skipped)
    skipped.emplace_back(Value::Object{{"path", each.path}, {"cause", each.cause}});
  const Value::Object weak = {{"models", result.models}, {"instance_scale", OrNull(result.instance_scale)}};
  return {{"system", OrNull(result.system)},
          {"benchmark", OrNull(result.benchmark.name)},
          {"division", OrNull(result.division)},
          {"minutes", OrNull(result.minutes)},
          {"rcp", result.rcp ? Verdict(result.rcp->passed()) : Value()},
          {"scaling", OrNull(result.scaling)},
          {"computed_scaling", OrNull(result.computed_scaling.value_or(result.scaling))},
          {"joules", OrNull(result.joules)},
          {"score", OrNull(result.score())},
          {"provisional", result.provisional},
          {"convergence", result.rcp ? ToValue(*result.rcp) : Value()},
          {"window", WindowOf(result)},
          {"weak_scaling", result.weak_scaling ? Value(weak) : Value()},
          {"skipped", std::move(skipped)},
          {"runs", std::move(runs)}};
}

}  // namespace mlcomply::compliance
