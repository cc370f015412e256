#include "compliance/inference/power/readings.h"

#include <chrono>

#include "compliance/inference/input/files.h"
#include "compliance/inference/input/python_values.h"

namespace mlcomply::compliance::inference {

std::optional<Timestamp> ParseTimestamp(std::string_view text) {
  bool valid = true;
  size_t digits = 0;
  // Takes a number and the character after it.
  const auto take = [&](size_t least, size_t most, std::string_view separator) {
    int number = 0;
    for (digits = 0; digits < most && digits < text.size() && text[digits] >= '0' && text[digits] <= '9';
         ++digits)
      number = 10 * number + (text[digits] - '0');
    valid = valid && digits >= least && text.substr(digits).starts_with(separator);
    text.remove_prefix(std::min(text.size(), digits + separator.size()));
    return number;
  };
  const std::chrono::month month(take(1, 2, "-"));
  const std::chrono::day day(take(1, 2, "-"));
  const std::chrono::year_month_day date(std::chrono::year(take(4, 4, " ")), month, day);
  const int hour = take(1, 2, ":");
  const int minute = take(1, 2, ":");
  const int second = take(1, 2, ".");
  int64_t microseconds = take(1, 6, "");
  if (!valid || !text.empty() || !date.ok() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  for (; digits < 6; ++digits) microseconds *= 10;
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  return (((days * 24 + hour) * 60 + minute) * 60 + second) * 1'000'000 + microseconds;
}

std::optional<double> MeanWatts(const std::string& path, std::string_view text, Window window,
                                bool needs_power_factor) {
  double sum = 0;
  int64_t count = 0;
  int64_t number = 0;
  for (const std::string_view line : SplitLines(text)) {
    ++number;
    if (!line.starts_with("Time")) continue;
    const auto malformed = [&] {
      return InputError(
          RuleId::kPowerSession,
          {.line = number,
           .message = "the reading is not of the form Time,<time>,Watts,<w>,Volts,<v>,Amps,<a>,PF,<f>",
           .help = "give the file as the power tool wrote it",
           .excerpt = std::string(line.substr(0, 200)),
           .file = path});
    };
    std::vector<std::string_view> cells = Split(line, ',');
    cells.resize(10);
    const std::optional<Timestamp> time = ParseTimestamp(cells[1]);
    if (!time) throw malformed();
    if (*time <= window.begin || *time >= window.end) continue;
    const std::optional<double> watts = ParseNumber<double>(cells[3]);
    if (!watts || (needs_power_factor && !ParseNumber<double>(cells[9]))) throw malformed();
    if (*watts > 0) sum += *watts, ++count;
  }
  if (count == 0) return std::nullopt;
  return sum / static_cast<double>(count);
}

}  // namespace mlcomply::compliance::inference
