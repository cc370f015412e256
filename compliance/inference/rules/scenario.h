#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "compliance/inference/input/python_values.h"

namespace mlcomply::compliance::inference {

// Interactive is Server with tighter limits. It is a folder's name; LoadGen itself logs Server.
enum class Scenario : uint8_t { kOffline, kServer, kInteractive, kSingleStream, kMultiStream };

inline constexpr std::array<std::string_view, 5> kScenarioNames = {"Offline", "Server", "Interactive",
                                                                   "SingleStream", "MultiStream"};

constexpr std::string_view ScenarioName(Scenario scenario) {
  return kScenarioNames[static_cast<size_t>(scenario)];
}

inline constexpr double kMultiStreamSamples = 8;

constexpr bool IsStream(Scenario scenario) {
  return scenario == Scenario::kSingleStream || scenario == Scenario::kMultiStream;
}

// It is the scenario that LoadGen knows.
constexpr Scenario LoadGenScenario(Scenario scenario) {
  return scenario == Scenario::kInteractive ? Scenario::kServer : scenario;
}

// Ignores letter case.
inline std::optional<Scenario> ParseScenario(std::string_view name) {
  for (size_t i = 0; i < kScenarioNames.size(); ++i) {
    if (EqualsIgnoringCase(name, kScenarioNames[i])) return static_cast<Scenario>(i);
  }
  return std::nullopt;
}

}  // namespace mlcomply::compliance::inference
