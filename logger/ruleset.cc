#include "logger/ruleset.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/status.h"
#include "base/text/strings.h"

namespace mlcomply {
namespace {

constexpr std::array kUsageNames = {"training", "hpc", "demo"};

}  // namespace

std::span<const Round> RoundsOf(Usage usage) {
  static constexpr auto kTraining = std::to_array<Round>({{0, 5},
                                                          {0, 6},
                                                          {0, 7},
                                                          {1, 0},
                                                          {1, 1},
                                                          {2, 0},
                                                          {2, 1},
                                                          {3, 0},
                                                          {3, 1},
                                                          {4, 0},
                                                          {4, 1},
                                                          {5, 0},
                                                          {5, 1},
                                                          {6, 0},
                                                          {6, 1}});
  static constexpr auto kHpc = std::to_array<Round>({{1, 0}, {2, 0}, {3, 0}});
  static constexpr auto kDemo = std::to_array<Round>({{1, 0}});
  static constexpr auto kInference = std::to_array<Round>({{5, 1}, {6, 0}, {6, 1}});
  if (usage == Usage::kInference) return kInference;
  if (usage == Usage::kTraining) return kTraining;
  if (usage == Usage::kHpc) return kHpc;
  return kDemo;
}

Usage ParseUsage(std::string_view name) {
  for (size_t i = 0; i < kUsageNames.size(); ++i) {
    if (EqualsIgnoringCase(name, kUsageNames[i])) return static_cast<Usage>(i);
  }
  throw Error(fmt::format("unknown usage '{}'; choose one of: {}", name, fmt::join(kUsageNames, ", ")));
}

std::optional<Round> ParseRound(std::string_view text) {
  if (text.starts_with('v') || text.starts_with('V')) text.remove_prefix(1);
  const char* end = text.data() + text.size();
  Round round;
  const auto major = std::from_chars(text.data(), end, round.major);
  if (major.ec != std::errc() || major.ptr == end || *major.ptr != '.') return std::nullopt;
  const auto minor = std::from_chars(major.ptr + 1, end, round.minor);
  const std::string_view rest(minor.ptr, end);
  if (minor.ec != std::errc() || !(rest.empty() || rest == ".0")) return std::nullopt;
  return round;
}

Ruleset ParseRuleset(Usage usage, std::string_view round) {
  if (const auto parsed = ParseRound(round); parsed && Exists({usage, *parsed})) return {usage, *parsed};
  std::vector<std::string> names;
  for (const Round known : RoundsOf(usage)) names.push_back(ToString(known));
  throw Error(fmt::format("{} has no ruleset '{}'; choose one of: {}", ToString(usage), round,
                          fmt::join(names, ", ")));
}

bool Exists(Ruleset ruleset) { return std::ranges::count(RoundsOf(ruleset.usage), ruleset.round) > 0; }

Ruleset LatestRuleset(Usage usage) { return {usage, RoundsOf(usage).back()}; }

LineFormat FormatOf(Ruleset ruleset) {
  if (ruleset.usage != Usage::kTraining || ruleset.round > Round{0, 6}) return LineFormat::kMllog;
  return ruleset.round == Round{0, 6} ? LineFormat::kV06 : LineFormat::kV05;
}

std::string_view MarkerOf(LineFormat format) {
  static constexpr std::array<std::string_view, 3> kMarkers = {":::MLP", ":::MLL", ":::MLLOG "};
  return kMarkers[static_cast<size_t>(format)];
}

std::string ToString(Usage usage) {
  return usage == Usage::kInference ? "inference" : kUsageNames[static_cast<size_t>(usage)];
}

std::string ToString(Round round) { return fmt::format("{}.{}.0", round.major, round.minor); }
std::string ToString(Ruleset ruleset) { return ToString(ruleset.usage) + " " + ToString(ruleset.round); }

}  // namespace mlcomply
