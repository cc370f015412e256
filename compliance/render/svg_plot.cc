#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compliance/render/formats.h"
#include "compliance/render/markup.h"

namespace mlcomply::compliance {
namespace {

constexpr double kWidth = 360;
constexpr double kHeight = 240;
constexpr double kLeft = 60;
constexpr double kRight = kWidth - 14;
constexpr double kTop = 8;
constexpr double kBottom = kHeight - 38;
constexpr size_t kMaxRowLabels = 14;
constexpr size_t kMaxLabelBytes = 24;
constexpr double kLetterWidth = 6.5;

struct Scale {
  void Include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  void Pad() {
    if (low > high) Include(0);
    const double margin =
        high - low > 1e-9 * std::abs(high) ? (high - low) * 0.05 : std::max(std::abs(high) * 0.1, 1e-3);
    low -= margin;
    high += margin;
  }

  double At(double value) const { return from + (value - low) / (high - low) * (to - from); }

  // Up to six, at multiples of 1, 2 or 5 times a power of ten.
  std::vector<double> Ticks(double least_step = 0) const {
    double step = std::pow(10, std::floor(std::log10((high - low) / 6)));
    for (const double factor : {2.0, 2.5, 2.0}) {
      if ((high - low) / step > 6) step *= factor;
    }
    step = std::max(step, least_step);
    std::vector<double> ticks;
    for (int i = 0; i < 8; ++i) {
      if (const double tick = (std::ceil(low / step) + i) * step; tick <= high) ticks.push_back(tick + 0.0);
    }
    return ticks;
  }

  double from;
  double to;
  double low = INFINITY;
  double high = -INFINITY;
};

std::string Label(double number) {
  for (const auto& [unit, letter] : {std::pair(1e9, 'G'), std::pair(1e6, 'M'), std::pair(1e3, 'k')}) {
    if (std::abs(number) >= unit * (letter == 'k' ? 10 : 1))
      return fmt::format("{:.4g}{}", number / unit, letter);
  }
  return fmt::format("{:.5g}", number);
}

std::string RenderAxes(const Plot& axes, const Scale& x, const Scale& y) {
  std::string grid;
  std::string labels;
  const auto label_y = [&](double at, const std::string& text) {
    labels += fmt::format(R"(<text class="y" x="{}" y="{:.0f}">{}</text>)", x.from - 5, y.At(at) + 3,
                          Escaped(text));
  };
  for (const double tick : x.Ticks(axes.log_x ? 1 : 0)) {
    grid += fmt::format("M{:.0f} {}V{}", x.At(tick), kTop, kBottom);
    labels += fmt::format(R"(<text x="{:.0f}" y="{}">{}</text>)", x.At(tick), kBottom + 14,
                          Label(axes.log_x ? std::exp2(tick) : tick));
  }
  for (const double tick : axes.rows.empty() ? y.Ticks() : std::vector<double>()) {
    grid += fmt::format("M{} {:.0f}H{}", x.from, y.At(tick), kRight);
    label_y(tick, Label(tick));
  }
  const size_t every = 1 + (std::max<size_t>(axes.rows.size(), 1) - 1) / kMaxRowLabels;
  for (size_t i = 0; i < axes.rows.size(); i += every) {
    const std::string& name = axes.rows[i];
    label_y(static_cast<double>(i),
            name.size() <= kMaxLabelBytes ? name : name.substr(0, kMaxLabelBytes - 1) + "…");
  }
  return fmt::format(
      R"svg(<path class="grid" d="{}"/><path class="axis" d="M{} {}V{}H{}"/>{}<text x="{}" y="{}">{}</text><text transform="translate(11 {})rotate(-90)">{}</text>)svg",
      grid, x.from, kTop, kBottom, kRight, labels, (x.from + kRight) / 2, kHeight - 6, Escaped(axes.x_title),
      (kTop + kBottom) / 2, Escaped(axes.y_title));
}

}  // namespace

std::string RenderSvg(const Plot& plot, std::string_view description) {
  using Point = Plot::Point;
  std::vector<Plot::Mark> marks = plot.marks;
  for (Plot::Mark& mark : marks) {
    for (Point& point : mark.points) point.x = plot.log_x ? std::log2(point.x) : point.x;
    std::erase_if(mark.points,
                  [](Point point) { return !(std::abs(point.x) < 1e30 && std::abs(point.y) < 1e30); });
  }
  std::erase_if(marks, [](const Plot::Mark& mark) { return mark.points.empty(); });
  double left = kLeft;
  for (const std::string& name : plot.rows)
    left = std::max(left, kLetterWidth * static_cast<double>(std::min(name.size(), kMaxLabelBytes) + 1));
  Scale x{left, kRight};
  Scale y = plot.rows.empty() ? Scale{kBottom, kTop}
                              : Scale{kTop, kBottom, -0.3, static_cast<double>(plot.rows.size()) - 0.7};
  for (const Plot::Mark& mark : marks) {
    for (const Point& point : mark.points) {
      if (mark.shape != Plot::Shape::kLevel) x.Include(point.x);
      y.Include(point.y);
    }
  }
  if (plot.log_x && x.low <= x.high) x = {left, kRight, std::floor(x.low), std::ceil(x.high)};
  x.Pad();
  y.Pad();
  std::string svg = fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">)", kWidth, kHeight,
                                Escaped(description)) +
                    RenderAxes(plot, x, y);
  for (const Plot::Mark& mark : marks) {
    std::string path;
    for (const Point& point : mark.points)
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : ' ', x.At(point.x), y.At(point.y));
    if (mark.shape == Plot::Shape::kLevel)
      path = fmt::format("M{} {:.1f}H{}", left, y.At(mark.points[0].y), kRight);
    const bool dot = mark.shape == Plot::Shape::kDot;
    svg += fmt::format(R"(<path class="{}{}" d="{}{}"><title>{}</title></path>)", mark.style,
                       dot ? " dot" : "", path, dot ? "h0" : "", Escaped(mark.tip));
  }
  return svg + "</svg>";
}

}  // namespace mlcomply::compliance
