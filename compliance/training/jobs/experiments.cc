#include "compliance/training/jobs/experiments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <span>

#include "base/json/writer.h"
#include "base/status.h"
#include "base/text/figures.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/log/placeholder.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

// In the published round 5.1, a result's runs from two places of the code differ by up to 1.6% in speed.
constexpr double kGapBetweenPlaces = 0.025;
constexpr double kSharpGap = 0.03;

struct Speed {
  double per_minute;
  std::string place;
  const Run* run;
};

std::string PlaceOfCode(const Run& run) {
  std::vector<std::string> places;
  for (const std::string_view key : {tag::kSubmissionBenchmark.name, tag::kGlobalBatchSize.name,
                                     tag::kRunStart.name, tag::kEvalAccuracy.name, tag::kRunStop.name}) {
    if (const Logged* logged = run.First(key))
      places.push_back(fmt::format("{}:{}", logged->source_file, logged->source_line));
  }
  return fmt::to_string(fmt::join(places, " "));
}

// Both groups are sorted by speed.
bool AreTwoMachines(std::span<const Speed> slow, std::span<const Speed> fast, size_t runs_of_a_result) {
  const auto middle = [](std::span<const Speed> group) { return group[group.size() / 2].per_minute; };
  const auto spread = [](std::span<const Speed> group) {
    return group.back().per_minute / group.front().per_minute - 1;
  };
  const bool places_differ = std::ranges::none_of(
      slow, [&](const Speed& each) { return std::ranges::count(fast, each.place, &Speed::place) > 0; });
  if (places_differ) return middle(fast) / middle(slow) - 1 > kGapBetweenPlaces;
  const double gap = fast.front().per_minute / slow.back().per_minute - 1;
  return slow.size() + fast.size() > runs_of_a_result && std::min(slow.size(), fast.size()) >= 3 &&
         gap > kSharpGap && gap > 2 * std::max(spread(slow), spread(fast));
}

std::string DescribeGroup(std::span<const Speed> group, const std::string& unit) {
  std::vector<std::string> names;
  for (const Speed& each : group) names.push_back(each.run->source());
  std::ranges::sort(names);
  return fmt::format("{} at {} to {} {} a minute, logged from {}: {}", Counted(std::ssize(group), "run"),
                     ShowFigure(group.front().per_minute), ShowFigure(group.back().per_minute), unit,
                     Show(group.front().run->First(tag::kRunStart.name)->source_file), fmt::join(names, " "));
}

}  // namespace

Value::Object SettingsOf(const Run& run, const Benchmark& benchmark) {
  Value::Object settings;
  for (const auto& [key, logged] : run.first_records) {
    // A joint submission's machine logs another organisation.
    const bool names_owner =
        key == tag::kSubmissionOrg.name && !IsPlaceholder(std::string(TextOf(&logged.value)));
    if (names_owner || key == tag::kSubmissionDivision.name || key == tag::kSubmissionPlatform.name ||
        benchmark.IsHyperparameter(key))
      settings.emplace_back(key, logged.value);
  }
  for (const char* field : {"number_of_nodes", "accelerators_per_node", "accelerator_model_name",
                            "accelerator_memory_capacity", "host_processor_model_name"}) {
    if (const Value* value = run.system.Find(field)) settings.emplace_back(field, *value);
  }
  return settings;
}

std::optional<std::string> DescribeConflict(const Value::Object& run, const Value::Object& result) {
  for (const auto& [key, value] : run) {
    const auto other = std::ranges::find(result, key, &Value::Object::value_type::first);
    if (other != result.end() && other->second != value)
      return fmt::format("its {} is {}, and that of the result is {}", key, Show(value), Show(other->second));
  }
  return std::nullopt;
}

Value::Object CommonestSettings(const std::vector<Run>& runs, const Benchmark& benchmark) {
  struct Group {
    Value::Object settings;
    int runs = 0;
    double latest_ms = -INFINITY;
  };
  std::map<std::string, Group> groups;
  for (const Run& run : runs) {
    const Value::Object settings = SettingsOf(run, benchmark);
    Group& group = groups[ToJson(settings)];
    group = {settings, group.runs + 1, std::max(group.latest_ms, run.start_ms.value_or(0))};
  }
  if (groups.empty()) return {};
  Value::Object chosen = std::ranges::max_element(groups, {}, [](const auto& entry) {
                           return std::pair(entry.second.runs, entry.second.latest_ms);
                         })->second.settings;
  // Runs that agree with these may have more keys, on which the rest must then agree with them.
  for (const auto& [text, group] : groups) {
    if (group.settings.size() > chosen.size() && !DescribeConflict(group.settings, chosen))
      chosen = group.settings;
  }
  return chosen;
}

void RefuseTwoMachines(const std::vector<Run>& runs, const Benchmark& benchmark) {
  std::vector<Speed> speeds;
  for (const Run& run : runs) {
    if (run.minutes() > 0 && run.progress() > 0 && run.First(tag::kRunStart.name) != nullptr)
      speeds.push_back({*run.progress() / *run.minutes(), PlaceOfCode(run), &run});
  }
  std::ranges::sort(speeds, {}, &Speed::per_minute);
  for (size_t split = 1; split < speeds.size(); ++split) {
    const auto slow = std::span(speeds).first(split);
    const auto fast = std::span(speeds).subspan(split);
    if (!AreTwoMachines(slow, fast, benchmark.runs)) continue;
    throw Error(fmt::format(
        "the runs of {} seem to be of two machines, and a result is of one. The slower are {}. The faster "
        "are {}. "
        "Assemble each group by itself, with its own --system; or give --one-system if they are of one",
        benchmark.name, DescribeGroup(slow, benchmark.progress), DescribeGroup(fast, benchmark.progress)));
  }
}

}  // namespace mlcomply::compliance
