#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "base/files/relative_path.h"
#include "base/text/figures.h"
#include "compliance/suite/json_values.h"
#include "compliance/training/suite/answers.h"
#include "compliance/training/suite/result_fields.h"

namespace mlcomply::compliance {
namespace {

std::string Minutes(std::optional<double> minutes) { return minutes ? fmt::format("{:.3f}", *minutes) : ""; }

std::string ConvergenceCell(const Result& result) {
  static constexpr std::array kWords = {"pass", "too fast", "not covered", "untestable"};
  if (!result.rcp) return result.division == "closed" ? "not tested: no reference points" : "not tested";
  return kWords[static_cast<size_t>(result.rcp->verdict)] + std::string(result.rcp->waived ? ", waived" : "");
}

std::string Describe(const RcpPoint& point) {
  return fmt::format("batch {}: mean {}, deviation {}, {}", ShowFigure(point.batch), ShowFigure(point.mean),
                     ShowFigure(point.deviation),
                     point.runs == 0 ? "interpolated" : fmt::format("{} runs", point.runs));
}

void ExplainConvergence(const Result& result, Facts& lines) {
  if (!result.rcp) {
    lines.emplace_back("convergence", result.division == "closed"
                                          ? "not tested: there are no reference points"
                                          : "not tested outside the closed division");
    return;
  }
  const RcpTest& test = *result.rcp;
  lines.emplace_back("convergence", ConvergenceCell(result));
  if (!test.batch) return;
  lines.emplace_back("this result", fmt::format("batch {}: mean {} {}", ShowFigure(*test.batch),
                                                result.benchmark.progress, ShowFigure(*test.mean)));
  const std::vector<RcpPoint> around = test.curve.Around(*test.batch);
  for (const RcpPoint& point : around) lines.emplace_back("reference", Describe(point));
  if (around.size() == 2) lines.emplace_back("reference", Describe(*test.reference));
  if (!around.empty())
    lines.emplace_back(
        "deviation",
        "of the reference's untrimmed runs; before July 2024 the official test took the trimmed ones");
  if (!test.reference || test.reference->batch != *test.batch) {
    const std::vector<RcpPoint> kept = test.curve.Kept();
    lines.emplace_back("covered", fmt::format("batch {} to {}", ShowFigure(kept.front().batch),
                                              ShowFigure(kept.back().batch)));
  }
  if (!test.reference) return;
  const double margin = *test.mean / test.reference->limit - 1;
  lines.emplace_back("limit", ShowFigure(test.reference->limit) +
                                  (std::abs(margin) < 100
                                       ? fmt::format("; the mean is {:.2f}% {} it", 100 * std::abs(margin),
                                                     margin < 0 ? "below" : "above")
                                       : ""));
}

std::string ScalingCell(const Result& result) {
  if (result.computed_scaling)
    return fmt::format("{:.4f} by the committee, {:.4f} computed", result.scaling, *result.computed_scaling);
  return result.scaling == 1 ? "" : fmt::format("{:.4f}", result.scaling);
}

std::string DescribeWindow(const Result& result) {
  std::vector<std::string> names;
  for (const size_t run : result.window->runs) names.push_back(result.runs[run].name());
  const Window& window = *result.window;
  const std::string score = window.minutes ? Minutes(*window.minutes * window.scaling) + " min" : "no score";
  return fmt::format("{} with {}; the median of {} sets of consecutive runs: {}",
                     window.passed ? "passes" : "fails", score, window.candidates, fmt::join(names, ", "));
}

Table RunTable(const Result& result) {
  static constexpr std::array kFates = {"kept", "dropped: fastest", "dropped: slowest",
                                        "dropped: does not comply"};
  Table table{
      {{"run"}, {"minutes", true}, {result.benchmark.progress, true}, {"joules", true}, {"in the score"}}};
  for (const ScoredRun& run : result.runs)
    table.rows.push_back({run.name(), Minutes(run.minutes()), FigureOrEmpty(run.progress()),
                          FigureOrEmpty(run.joules), kFates[static_cast<size_t>(run.fate)]});
  return std::move(table).WithoutEmptyColumns();
}

Table ResultTable(const std::vector<Result>& results) {
  Table table{{{"verdict"},
               {"result"},
               {"score, min", true},
               {"convergence"},
               {"scaling", true},
               {"joules", true},
               {"division"},
               {"runs", true}}};
  for (const Result& result : results) {
    table.links.push_back(result.path);
    table.rows.push_back(
        {result.passed ? "PASS" : "FAIL",
         result.system + (result.weak_scaling ? "/weak/" : "/") + result.benchmark.name,
         (result.provisional && result.minutes ? "provisional " : "") + Minutes(result.score()),
         ConvergenceCell(result), ScalingCell(result),
         FigureOrEmpty(result.joules ? std::optional(*result.joules * result.scaling) : std::nullopt),
         result.division.substr(0, 20), std::to_string(result.runs.size())});
  }
  return std::move(table).WithoutEmptyColumns();
}

Facts ExplainScore(const Result& result) {
  Facts lines;
  const auto kept = std::ranges::count(result.runs, Fate::kKept, &ScoredRun::fate);
  if (result.minutes && result.weak_scaling) {
    lines.emplace_back("time for all", fmt::format("{} min for {}", Minutes(result.minutes),
                                                   Counted(result.models, "model")));
    lines.emplace_back("instance scale", result.instance_scale ? ShowFigure(*result.instance_scale)
                                                               : "not the same, or not logged, in all runs");
  } else if (result.minutes) {
    lines.emplace_back(kept < std::ssize(result.runs) ? "olympic mean" : "mean",
                       fmt::format("{} min, of {}", Minutes(result.minutes), Counted(kept, "run")));
  }
  if (result.window) lines.emplace_back("window", DescribeWindow(result));
  ExplainConvergence(result, lines);
  if (result.computed_scaling)
    lines.emplace_back("scaling", ScalingCell(result));
  else if (result.rcp)
    lines.emplace_back("scaling",
                       fmt::format("{:.6g}{}", result.scaling,
                                   result.scaling == 1 ? "" : ", the reference's mean over this result's"));
  if (result.joules)
    lines.emplace_back(
        "energy", ShowFigure(*result.joules * result.scaling) + " J" +
                      (result.scaling == 1 ? "" : fmt::format(", from {} J", ShowFigure(*result.joules))));
  lines.emplace_back("score", !result.minutes ? "none"
                                              : Minutes(result.score()) +
                                                    (result.provisional ? " min, provisional" : " min"));
  return lines;
}

std::string Summarise(const Result& result) {
  std::string text;
  for (const std::string& part :
       {result.benchmark.name, result.division, std::string(result.weak_scaling ? "weak scaling" : "")}) {
    if (!part.empty()) text += part.substr(0, 60) + ", ";
  }
  return text + (result.minutes ? Minutes(result.score()) + " min" : "no score");
}

}  // namespace

Answer AnswerOf(const Result& result, bool for_page) {
  Answer answer = VerdictOf(
      {.path = result.path, .ruleset = result.ruleset, .passed = result.passed, .findings = result.findings},
      Summarise(result));
  if (for_page) answer.blocks = PlotsOf(result);
  answer.blocks.insert(answer.blocks.end(), {{"", RunTable(result)}, {"", ExplainScore(result)}});
  answer.fields = FieldsOf(result);
  return answer;
}

Answer AnswerOf(const Audit& audit, bool for_page) {
  Answer answer = VerdictOf(
      {.path = audit.path, .ruleset = audit.ruleset, .passed = audit.passed, .findings = AllFindings(audit)},
      Counted(std::ssize(audit.results), "result"));
  answer.root = FolderAbove(audit.path);
  Facts in_force;
  Value::Array waivers;
  for (const auto& [flag, file] : audit.waivers) {
    in_force.emplace_back(
        "in force", flag + ", from " + (file.empty() ? "the command line" : PathFrom(answer.root, file)));
    waivers.emplace_back(Value::Object{{"flag", flag}, {"file", OrNull(file)}});
  }
  answer.blocks = {{"", ResultTable(audit.results)}, {"", std::move(in_force)}};
  Value::Array results;
  for (const Result& result : audit.results) {
    Value::Object fields = FieldsOf(result);
    fields.insert(fields.begin(), {{"path", result.path},
                                   {"usage", answer.usage},
                                   {"ruleset", answer.round},
                                   {"verdict", Verdict(result.passed)}});
    results.emplace_back(std::move(fields));
    if (for_page) answer.details.emplace_back(AnswerOf(result, true)).root = answer.root;
  }
  answer.fields.emplace_back("waivers", std::move(waivers));
  answer.fields.emplace_back("results", std::move(results));
  return answer;
}

}  // namespace mlcomply::compliance
