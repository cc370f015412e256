// How far a run is from its limits, and what to try next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/run/run_context.h"

namespace mlcomply::compliance::inference {

struct Margin {
  enum class Kind : uint8_t { kLatency, kAccuracy, kExtent };

  // It is a share of the limit, and is negative where the limit is broken.
  double share() const { return at_most ? 1 - value / limit : value / limit - 1; }

  Kind kind;
  std::string name;
  double value;
  double limit;
  bool at_most;
  std::string unit{};
};

std::vector<Margin> MarginsOf(const DetailLog& log, const RunContext& context);

// It is nothing if there is no margin of that kind.
std::optional<double> NarrowestShare(const std::vector<Margin>& margins, Margin::Kind kind);

// It is the time from the first query to the last response.
std::optional<double> SecondsOf(const DetailLog& log);

// An accuracy run must serve so many samples. Other runs have no such number.
std::optional<double> AccuracySamples(const DetailLog& log);

// LoadGen tells this before the first query, where its settings and its guess of the rate are right.
std::optional<double> ExpectedSeconds(const DetailLog& log);

// Returns the queries a second, or in Offline the samples, that the run after this finished one should
// assume.
std::optional<double> NextRate(const DetailLog& log, const RunContext& context);

// Gives the key and the value that set such a rate in user.conf.
std::pair<std::string, std::string> SettingFor(Scenario scenario, double rate);

// It is the help for a run that has missed a limit by its rate, as in "set Server.target_qps to 40 in
// user.conf".
std::string CureByRate(const DetailLog& log, const RunContext& context);

}  // namespace mlcomply::compliance::inference
