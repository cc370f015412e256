#pragma once

#include <fmt/format.h>
#include <cstdint>

#include <cmath>
#include <optional>
#include <string>

namespace mlcomply {

// Six digits or the whole number, as in "0.912346" and "1,207,959,552".
inline std::string ShowFigure(double number) {
  const double size = std::abs(number);
  std::string text =
      size >= 1e5 && size < 1e18 ? fmt::format("{:.0f}", number) : fmt::format("{:.6g}", number);
  const size_t first = number < 0 ? 1 : 0;
  for (size_t end = std::min(text.find_first_of(".e"), text.size()); end > first + 3;)
    text.insert(end -= 3, ",");
  return text;
}

inline std::string FigureOrEmpty(std::optional<double> number) { return number ? ShowFigure(*number) : ""; }

// As in "45 s", "12.5 min", "3.7 h" and "4.2 days".
inline std::string ShowDuration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.1f} min", seconds / 60);
  return seconds < 360'000 ? fmt::format("{:.1f} h", seconds / 3600)
                           : fmt::format("{:.1f} days", seconds / 86'400);
}

inline std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace mlcomply
