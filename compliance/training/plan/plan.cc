#include "compliance/training/plan/plan.h"

#include <fmt/format.h>

#include <cmath>

#include "base/status.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/audit/submission_rules.h"
#include "compliance/training/jobs/experiments.h"
#include "compliance/training/log/ruleset_choice.h"
#include "compliance/training/plan/risk.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

constexpr int64_t kMaxBatch = 1'000'000'000;

std::optional<LeftOut> WhyNotOfPlan(const Run& run, const Plan& plan) {
  const auto differs = [&](LeftOut::Reason reason, std::string_view what, const Value& found) {
    return LeftOut{run.source(), reason, fmt::format("its {} is {}", what, Show(found))};
  };
  const Logged* batch = run.First(tag::kGlobalBatchSize.name);
  if (run.report.benchmark != plan.benchmark.name)
    return differs(LeftOut::Reason::kOtherBenchmark, "benchmark", run.report.benchmark);
  if (run.report.division == "open") return differs(LeftOut::Reason::kOtherSettings, "division", "open");
  if (batch != nullptr && batch->value != Value(*plan.batch))
    return differs(LeftOut::Reason::kOtherSettings, "batch size", batch->value);
  return std::nullopt;
}

void TakeFinishedRuns(const Checker& checker, const PlanOptions& options, Plan& plan) {
  JobOutputs outputs = ReadJobOutputs(checker, options.logs, options.reading);
  plan.left_out = std::move(outputs.left_out);
  for (Run& run : outputs.runs) {
    if (std::optional<LeftOut> reason = WhyNotOfPlan(run, plan)) {
      plan.left_out.push_back(std::move(*reason));
    } else {
      plan.finished.push_back(std::move(run));
    }
  }
  const Benchmark benchmark = DescribeBenchmark(checker.book(), outputs.ruleset, plan.benchmark.name);
  const Value::Object settings = CommonestSettings(plan.finished, benchmark);
  std::erase_if(plan.finished, [&](const Run& run) {
    const std::optional<std::string> conflict = DescribeConflict(SettingsOf(run, benchmark), settings);
    if (conflict) plan.left_out.push_back({run.source(), LeftOut::Reason::kOtherSettings, *conflict});
    return conflict.has_value();
  });
  if (!plan.finished.empty()) {
    plan.ruleset = outputs.ruleset;
    return;
  }
  throw Error(fmt::format("no log is a finished run of {} at batch size {}{}; give such logs, or none",
                          plan.benchmark.name, *plan.batch, QuoteLeftOut(plan.left_out)));
}

void LocateLimit(const EvaluationSchedule& schedule, double limit, Plan& plan) {
  constexpr double kMaxEvaluations = 1e12;
  auto number =
      static_cast<int64_t>(std::clamp((limit - schedule.first) / schedule.every, 1.0, kMaxEvaluations));
  for (int step = 0; step < 3 && schedule.At(number) < limit; ++step) ++number;
  plan.first_allowed = {number, schedule.At(number)};
  if (number > 1) plan.last_too_early = {number - 1, schedule.At(number - 1)};
}

void ConsultReference(const ReferencePoints& points, const RcpOptions& options, Plan& plan) {
  const RcpCurve& curve = plan.curve.emplace(points, plan.benchmark, options.prune, options.convex);
  for (const RcpPoint& point : curve.points())
    plan.points.push_back(
        {point, std::ranges::find(points.batches, point.batch, &ReferenceRuns::batch)->hyperparameters});
  if (!plan.batch) return;
  const auto batch = static_cast<double>(*plan.batch);
  plan.reference = curve.At(batch);
  plan.covered = plan.reference && batch >= curve.points().front().batch;
  for (const RcpPoint& point : curve.Around(batch)) plan.nearest.push_back(point.batch);
  if (plan.nearest.empty()) plan.nearest.push_back(curve.Kept().back().batch);
  if (plan.reference && plan.requirements.schedule)
    LocateLimit(*plan.requirements.schedule, plan.reference->limit, plan);
}

// The runs of the points that are used, scaled to the mean at this batch size.
std::vector<double> ReferenceRunsAt(const ReferencePoints& points, const Plan& plan) {
  std::vector<double> runs;
  if (!plan.reference) return runs;
  for (const RcpPoint& point : plan.curve->Around(static_cast<double>(*plan.batch))) {
    for (const double progress :
         std::ranges::find(points.batches, point.batch, &ReferenceRuns::batch)->progress)
      runs.push_back(progress * (plan.reference->mean / point.mean));
  }
  return runs;
}

double RiskOf(const ReferencePoints& points, const Plan& plan) {
  std::vector<FinishedRun> finished;
  finished.reserve(plan.finished.size());
  for (const Run& run : plan.finished) finished.push_back({run.convergence.progress, run.compliant()});
  return EstimateRisk(finished, ReferenceRunsAt(points, plan),
                      plan.reference ? std::optional(plan.reference->limit) : std::nullopt, plan.benchmark);
}

}  // namespace

Plan MakePlan(const Checker& checker, const std::string& benchmark, std::optional<int64_t> batch,
              const PlanOptions& options) {
  if (!batch && !options.logs.empty()) throw Error("give --batch, to say which of the logs' runs count");
  if (batch && (*batch < 1 || *batch > kMaxBatch))
    throw Error(
        fmt::format("the batch size is {}; give the global batch size, from 1 to {}", *batch, kMaxBatch));
  Plan plan{.ruleset = NewestRulesetWith(checker, benchmark), .benchmark = {benchmark}, .batch = batch};
  if (!options.logs.empty()) TakeFinishedRuns(checker, options, plan);
  const RuleBook& book = checker.book();
  if (book.FindBenchmark(plan.ruleset, benchmark) == nullptr)
    throw Error(fmt::format("the logs suggest {}, which has no {}; give --ruleset", ToString(plan.ruleset),
                            benchmark));
  plan.benchmark = DescribeBenchmark(book, plan.ruleset, benchmark);
  plan.requirements = RequirementsAt(book.Select(plan.ruleset, checker.options().level), benchmark, batch);
  const std::vector<std::string> seed = {std::string(tag::kSeed.name)};
  if (SubmissionRulesOf(plan.ruleset, book).checks_systems_and_seeds &&
      std::ranges::count(plan.requirements.keys, seed) == 0)
    plan.requirements.keys.push_back(seed);

  ReferencePoints points = BuiltinReferencePoints(plan.ruleset, benchmark);
  for (const ReferenceRuns& point : options.rcp.custom) {
    if (!point.benchmark.empty() && point.benchmark != benchmark &&
        book.FindBenchmark(plan.ruleset, point.benchmark) != nullptr)
      throw Error(
          fmt::format("the points of --custom_rcps are of {}; give those of {}", point.benchmark, benchmark));
  }
  if (!options.rcp.custom.empty()) points.batches = options.rcp.custom;
  if (!points.batches.empty()) ConsultReference(points, options.rcp, plan);
  plan.passed = plan.requirements.batch_condition.empty() && (!batch || !plan.curve || plan.reference);
  if (plan.finished.empty()) return plan;
  plan.finished = ChooseRuns(std::move(plan.finished), plan.benchmark, plan.left_out);
  plan.risk = plan.passed ? RiskOf(points, plan) : 1;
  plan.passed = *plan.risk < 1;
  return plan;
}

}  // namespace mlcomply::compliance
