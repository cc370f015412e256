#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "base/text/figures.h"
#include "compliance/training/suite/answers.h"

namespace mlcomply::compliance {
namespace {

using Point = Plot::Point;

std::string StyleOf(Fate fate) {
  if (fate == Fate::kNotCompliant) return "failed";
  return fate == Fate::kKept ? "kept" : "trimmed";
}

Facts LegendOfRuns(const Result& result) {
  Facts legend = {{"kept", result.minutes ? "kept" : "complies"},
                  {"trimmed", "fastest or slowest"},
                  {"failed", "does not comply"}};
  std::erase_if(legend, [&](const auto& entry) {
    return std::ranges::none_of(result.runs,
                                [&](const ScoredRun& run) { return StyleOf(run.fate) == entry.first; });
  });
  return legend;
}

Block PlotQuality(const Result& result, const std::string& metric) {
  Plot plot{.x_title = result.benchmark.progress,
            .y_title = metric.empty() ? result.benchmark.quality_key : metric.substr(0, 30),
            .legend = LegendOfRuns(result)};
  for (const QualityTarget& target : result.benchmark.targets) {
    if (target.metric != metric) continue;
    plot.legend.emplace_back("limit", fmt::format("{}target {}", result.division == "closed" ? "" : "closed ",
                                                  ShowFigure(target.bound)));
    plot.Level(target.bound, "limit", plot.legend.back().second);
  }
  for (const ScoredRun& run : result.runs) {
    const auto curve = run.curves.find(metric);
    if (curve == run.curves.end()) continue;
    std::vector<Point> points;
    for (const auto& [progress, quality] : curve->second.points()) points.push_back({progress, quality});
    std::ranges::stable_sort(points, {}, &Point::x);
    plot.Line(points, StyleOf(run.fate), run.name());
    plot.Dot(
        points.back(), StyleOf(run.fate),
        fmt::format("{}: {} at {}", run.name(), ShowFigure(points.back().y), ShowFigure(points.back().x)));
  }
  return {metric.empty() ? "Quality" : "Quality: " + metric, std::move(plot), Block::Medium::kPageOnly};
}

std::optional<Block> PlotTimeline(const Result& result) {
  std::vector<const ScoredRun*> timed;
  for (const ScoredRun& run : result.runs) {
    if (std::isfinite(run.minutes().value_or(NAN))) timed.push_back(&run);
  }
  if (timed.empty()) return std::nullopt;
  std::ranges::stable_sort(timed, {}, [](const Run* run) { return *run->start_ms; });
  const double first_ms = *timed.front()->start_ms;
  const double hours = (*timed.back()->stop_ms - first_ms) / 36e5;
  auto [unit_ms, unit] = hours < 3 ? std::pair(6e4, "minutes") : std::pair(36e5, "hours");
  if (hours > 96) std::tie(unit_ms, unit) = std::pair(864e5, "days");
  const std::string origin =
      IsPlausibleDate(first_ms)
          ? fmt::format("{:%F %R} UTC", fmt::gmtime(static_cast<std::time_t>(first_ms / 1000)))
          : "the first start";
  Plot plot{.x_title = fmt::format("{} after {}", unit, origin), .legend = LegendOfRuns(result)};
  for (const Run* run : timed)
    plot.rows.push_back(run->number > 0 ? run->name() : std::filesystem::path(run->name()).stem().string());
  double row = 0;
  for (const ScoredRun* run : timed) {
    plot.Line({{(*run->start_ms - first_ms) / unit_ms, row}, {(*run->stop_ms - first_ms) / unit_ms, row}},
              fmt::format("{} {}", StyleOf(run->fate), timed.size() > 16 ? "thin-bar" : "bar"),
              fmt::format("{}: {:.3f} min", run->name(), *run->minutes()));
    ++row;
  }
  return Block{"Timeline", std::move(plot), Block::Medium::kPageOnly};
}

Block PlotConvergence(const Result& result) {
  constexpr int kSteps = 8;  // A straight line between two points bends on a logarithmic axis.
  const RcpTest& test = *result.rcp;
  const std::vector<RcpPoint> kept = test.curve.Kept();
  std::vector<Point> means;
  std::vector<Point> limits;
  const auto trace = [&](double batch) {
    const RcpPoint point = test.curve.At(batch).value_or(kept.back());
    means.push_back({batch, point.mean});
    limits.push_back({batch, point.limit});
  };
  if (test.batch && *test.batch < kept.front().batch) trace(*test.batch);
  for (size_t i = 0; i < kept.size(); ++i) {
    trace(kept[i].batch);
    for (int step = 1; step < kSteps && i + 1 < kept.size(); ++step)
      trace(kept[i].batch * std::pow(kept[i + 1].batch / kept[i].batch, 1.0 * step / kSteps));
  }
  Plot plot{"batch size", result.benchmark.progress + " to converge", true};
  plot.legend = {{"reference", "reference"}, {"limit", "limit"}};
  plot.Line(means, "reference", "the reference's mean");
  limits.size() > 1 ? plot.Line(limits, "limit", "the limit") : plot.Level(limits[0].y, "limit", "the limit");
  for (const RcpPoint& point : test.curve.points()) {
    plot.Dot({point.batch, point.mean}, point.pruned ? "trimmed" : "reference",
             fmt::format("batch {}: mean {}, limit {}", ShowFigure(point.batch), ShowFigure(point.mean),
                         ShowFigure(point.limit)));
  }
  if (kept.size() < test.curve.points().size()) plot.legend.emplace_back("trimmed", "pruned");
  if (test.batch) {
    const std::string style = test.verdict == RcpTest::Verdict::kPassed ? "kept" : "failed";
    plot.Dot({*test.batch, *test.mean}, fmt::format("{} large", style),
             fmt::format("this result: {} at batch {}", ShowFigure(*test.mean), ShowFigure(*test.batch)));
    plot.legend.emplace_back(style, "this result");
  }
  return {"Convergence test", std::move(plot), Block::Medium::kPageOnly};
}

}  // namespace

std::vector<Block> PlotsOf(const Result& result) {
  constexpr size_t kMaxMetrics = 4;
  std::set<std::string> metrics;
  for (const Run& run : result.runs) {
    for (const auto& [metric, curve] : run.curves) {
      if (metrics.size() < kMaxMetrics) metrics.insert(metric);
    }
  }
  std::vector<Block> plots;
  plots.reserve(metrics.size());
  for (const std::string& metric : metrics) plots.push_back(PlotQuality(result, metric));
  if (std::optional<Block> timeline = PlotTimeline(result)) plots.push_back(std::move(*timeline));
  if (result.rcp) plots.push_back(PlotConvergence(result));
  return plots;
}

}  // namespace mlcomply::compliance
