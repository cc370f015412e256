#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text/figures.h"
#include "base/text/printable.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kColumns = 56;
constexpr size_t kRows = 12;
constexpr size_t kLabelWidth = 10;

struct Axis {
  size_t Cell(double value) const {
    const double share = high > low ? (value - low) / (high - low) : 1;
    return static_cast<size_t>(std::lround(share * static_cast<double>(cells - 1)));
  }

  double low;
  double high;
  size_t cells;
};

}  // namespace

// It draws the points of all marks, and the last level as a target.
std::string RenderText(const Plot& plot) {
  // Beyond this, a difference could overflow.
  constexpr double kLargest = 1e300;
  using Point = Plot::Point;
  std::vector<Point> points;
  std::optional<double> level;
  for (const Plot::Mark& mark : plot.marks) {
    for (const Point point : mark.points) {
      if (mark.shape == Plot::Shape::kLevel) {
        level = point.y;
      } else if (std::abs(point.x) < kLargest && std::abs(point.y) < kLargest) {
        points.push_back(point);
      }
    }
  }
  if (points.empty()) return "";
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(points, {}, &Point::y);
  const Axis x{left.x, right.x, kColumns};
  const Axis y{std::min(bottom.y, level.value_or(bottom.y)), std::max(top.y, level.value_or(top.y)), kRows};

  std::vector<std::string> rows(kRows, std::string(kColumns, ' '));
  std::vector<std::string> labels(kRows);
  labels.front() = fmt::format("{:.4g}", y.low);
  labels.back() = fmt::format("{:.4g}", y.high);
  if (level) {
    rows[y.Cell(*level)] = std::string(kColumns, '-') + " target";
    labels[y.Cell(*level)] = fmt::format("{:.4g}", *level);
  }
  for (const Point point : points) rows[y.Cell(point.y)][x.Cell(point.x)] = '*';

  std::string text = "  " + Printable(plot.y_title) + "\n";
  for (size_t row = kRows; row-- > 0;) {
    text += fmt::format("{:>{}} |{}", labels[row], kLabelWidth, rows[row]);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  text += fmt::format("{:{}} +{}\n", "", kLabelWidth, std::string(kColumns, '-'));
  return text + fmt::format("{:{}}  {:<16}{:^24}{:>16}\n", "", kLabelWidth,
                            x.high > x.low ? ShowFigure(x.low) : "", Printable(plot.x_title),
                            ShowFigure(x.high));
}

}  // namespace mlcomply::compliance
