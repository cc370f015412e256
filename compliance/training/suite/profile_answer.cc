#include <fmt/format.h>

#include <cmath>
#include <map>

#include "base/text/figures.h"
#include "base/text/printable.h"
#include "compliance/reader/kept_value.h"
#include "compliance/submission/answers.h"
#include "compliance/suite/json_values.h"
#include "compliance/training/suite/answers.h"

namespace mlcomply::compliance {
namespace {

std::string InMinutes(std::optional<double> seconds) {
  return seconds ? fmt::format("{:.3f}", *seconds / 60) : "";
}

std::string Headline(const Profile& profile) {
  std::string text = profile.path + (profile.number > 0 ? fmt::format("#{}", profile.number) : "") + ": " +
                     ToString(profile.ruleset);
  for (const std::string& part : {profile.benchmark.name, profile.division}) {
    if (!part.empty()) text += ", " + part.substr(0, 60);
  }
  if (!profile.runs.empty())
    text += ", the mean of the " + Counted(std::ssize(profile.runs), "run") + " in its score";
  return Printable(text) + (profile.passed ? "\n" : "; it does not pass\n");
}

void DescribeTime(const Profile& profile, std::vector<Block>& blocks) {
  const Durations& seconds = profile.seconds;
  Table table{{{"phase"}, {"minutes", true}, {"share", true}, {"note"}}};
  const auto add = [&](const std::string& phase, std::optional<double> taken, bool timed,
                       const std::string& note) {
    if (!taken) return;
    const bool has_share = timed && seconds.run > 0;
    table.rows.push_back({phase, InMinutes(taken),
                          has_share ? fmt::format("{:.1f}%", 100 * *taken / *seconds.run) : "", note});
  };
  add("initialisation", seconds.init, false, "not in the score");
  add("training", seconds.train, true,
      seconds.eval ? "" : "with the evaluations, which the log does not time");
  add("evaluation", seconds.eval, true,
      seconds.overlapped_eval > 0 ? InMinutes(seconds.overlapped_eval) + " min more while training went on"
                                  : "");
  add("run", seconds.run, true, "status " + Show(profile.status));
  blocks.push_back({"Time", std::move(table).WithoutEmptyColumns()});
  if (!seconds.run)
    blocks.push_back(
        {"", Paragraph{"The run has not both started and stopped; times are up to its last evaluation."}});
}

Block DescribeThroughput(const Profile& profile) {
  Facts facts;
  const std::string& unit = profile.benchmark.progress;
  if (profile.progress) facts.emplace_back("trained to", unit + " " + ShowFigure(*profile.progress));
  if (profile.samples > 0 && profile.seconds.train > 0) {
    facts.emplace_back("throughput", ShowFigure(*profile.samples / *profile.seconds.train) +
                                         " samples per second of training");
  } else if (const auto throughput = profile.throughput()) {
    facts.emplace_back("throughput",
                       fmt::format("{} {} per minute of training", ShowFigure(60 * *throughput), unit));
  }
  return {"Progress", std::move(facts)};
}

void PlotQuality(const Profile& profile, std::vector<Block>& blocks) {
  constexpr size_t kMaxPlots = 4;
  const bool by_progress = std::ranges::all_of(
      profile.evaluations, [](const Evaluation& each) { return each.progress.has_value(); });
  std::map<std::string, Plot> plots;
  for (const Evaluation& each : profile.evaluations) {
    if (plots.size() == kMaxPlots && !plots.contains(each.metric)) continue;
    plots[each.metric].Dot({(by_progress ? each.progress : each.seconds).value_or(NAN), each.quality}, "kept",
                           "");
  }
  std::string title = "Quality";
  for (auto& [metric, plot] : plots) {
    plot.x_title = by_progress ? profile.benchmark.progress : "seconds";
    plot.y_title =
        fmt::format("{}: {} after {}", metric.empty() ? profile.benchmark.quality_key : metric,
                    ShowFigure(plot.marks.back().points[0].y), Counted(std::ssize(plot.marks), "evaluation"));
    for (const QualityTarget& target : profile.benchmark.targets) {
      if (target.metric == metric) plot.Level(target.bound, "limit", "target");
    }
    blocks.push_back({std::exchange(title, ""), std::move(plot)});
  }
}

Block DescribeGap(const Comparison& comparison) {
  const Profile& a = comparison.a;
  const Profile& b = comparison.b;
  const std::optional<TimeGap>& gap = comparison.gap;
  Table table{{{"figure"}, {"A", true}, {"B", true}, {"B - A, min", true}, {"of the gap", true}}};
  const auto add = [&](const std::string& name, const auto& figure, double TimeGap::*part) {
    const bool has_share = gap && gap->total != 0;
    table.rows.push_back(
        {name, figure(a), figure(b), gap ? fmt::format("{:+.3f}", *gap.*part / 60) : "",
         has_share ? fmt::format("{}%", std::round(100 * *gap.*part / gap->total) + 0.0) : ""});
  };
  const std::string unit = a.benchmark.progress == b.benchmark.progress ? a.benchmark.progress : "progress";
  const bool in_samples = unit == "samples_count";
  add((in_samples ? "samples" : unit) + " to converge",
      [](const Profile& side) { return FigureOrEmpty(side.progress); }, &TimeGap::convergence);
  add(
      in_samples ? "throughput, samples/s" : "throughput, " + unit + "/s",
      [](const Profile& side) { return FigureOrEmpty(side.throughput()); }, &TimeGap::throughput);
  add(
      "evaluation, min", [](const Profile& side) { return InMinutes(side.seconds.eval); },
      &TimeGap::evaluation);
  if (a.scaling != 1 || b.scaling != 1)
    add(
        "scaling", [](const Profile& side) { return fmt::format("{:.4f}", side.scaling); },
        &TimeGap::scaling);
  add(
      "time to train, min",
      [](const Profile& side) { return side.seconds.run ? InMinutes(*side.seconds.run * side.scaling) : ""; },
      &TimeGap::total);
  return {"Time", std::move(table).WithoutEmptyColumns()};
}

Value::Object FieldsOf(const Profile& profile) {
  const Durations& seconds = profile.seconds;
  const auto evaluation = [](const Evaluation& each) {
    return Value::Object{{"progress", OrNull(each.progress)},
                         {"quality", OrNull(each.quality)},
                         {"metric", OrNull(each.metric)},
                         {"seconds", OrNull(each.seconds)}};
  };
  return {{"path", profile.path},
          {"run", std::max(profile.number, 1)},
          {"usage", ToString(profile.ruleset.usage)},
          {"ruleset", ToString(profile.ruleset.round)},
          {"benchmark", OrNull(profile.benchmark.name)},
          {"division", OrNull(profile.division)},
          {"verdict", Verdict(profile.passed)},
          {"status", profile.status},
          {"settings", profile.settings},
          {"seconds", Value::Object{{"init", OrNull(seconds.init)},
                                    {"run", OrNull(seconds.run)},
                                    {"train", OrNull(seconds.train)},
                                    {"eval", OrNull(seconds.eval)},
                                    {"overlapped_eval", OrNull(seconds.overlapped_eval)}}},
          {"unit", profile.benchmark.progress},
          {"progress", OrNull(profile.progress)},
          {"throughput", OrNull(profile.throughput())},
          {"evaluations", ToArray(profile.evaluations, evaluation)},
          {"runs", profile.runs.empty() ? Value::Array{profile.path} : ToArray(profile.runs)},
          {"scaling", profile.scaling}};
}

}  // namespace

Answer AnswerOf(const Profile& profile) {
  Facts settings;
  for (const auto& [key, value] : profile.settings) settings.emplace_back(key, Show(value));
  std::vector<Block> blocks = {{"Settings", std::move(settings)}};
  DescribeTime(profile, blocks);
  blocks.push_back(DescribeThroughput(profile));
  PlotQuality(profile, blocks);
  return {.is_verdict = false,
          .headline = Headline(profile),
          .blocks = std::move(blocks),
          .fields = FieldsOf(profile)};
}

Answer AnswerOf(const Comparison& comparison) {
  Value gap;
  if (const auto& parts = comparison.gap) {
    gap = Value::Object{{"total", OrNull(parts->total)},
                        {"convergence", OrNull(parts->convergence)},
                        {"throughput", OrNull(parts->throughput)},
                        {"evaluation", OrNull(parts->evaluation)},
                        {"scaling", OrNull(parts->scaling)}};
  }
  Answer answer = AnswerOfComparison({Headline(comparison.a), FieldsOf(comparison.a)},
                                     {Headline(comparison.b), FieldsOf(comparison.b)}, comparison.differences,
                                     comparison.system_differences);
  answer.blocks.push_back(DescribeGap(comparison));
  if (!comparison.gap)
    answer.blocks.push_back({"", Paragraph{"The gap is not divided up: " + comparison.why_no_gap + "."}});
  answer.fields.emplace_back("gap", std::move(gap));
  return answer;
}

}  // namespace mlcomply::compliance
