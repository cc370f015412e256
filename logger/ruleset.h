#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mlcomply {

enum class Usage : uint8_t { kTraining, kHpc, kDemo, kInference };

// Their lines begin with :::MLPv0.5.0, :::MLL and :::MLLOG.
enum class LineFormat : uint8_t { kV05, kV06, kMllog };

// An MLPerf round such as 5.1.0. The third number is always 0.
struct Round {
  int major = 0;
  int minor = 0;

  auto operator<=>(const Round&) const = default;
};

struct Ruleset {
  Usage usage = Usage::kTraining;
  Round round{};

  bool operator==(const Ruleset&) const = default;
};

// Ignores letter case. Throws an Error that lists the valid names. Inference is not among them: only LoadGen
// writes its logs, and they have a checker of their own.
Usage ParseUsage(std::string_view name);

// Reads "5.1.0", "5.1" and "v5.1".
std::optional<Round> ParseRound(std::string_view text);

// Throws an Error that lists the usage's rounds if `round` is none of them.
Ruleset ParseRuleset(Usage usage, std::string_view round);

// The oldest comes first.
std::span<const Round> RoundsOf(Usage usage);

bool Exists(Ruleset ruleset);
Ruleset LatestRuleset(Usage usage);
LineFormat FormatOf(Ruleset ruleset);

// Returns what every record of the format begins with.
std::string_view MarkerOf(LineFormat format);

std::string ToString(Usage usage);
std::string ToString(Round round);
std::string ToString(Ruleset ruleset);

}  // namespace mlcomply
