// What a log says about its run, apart from whether it complies.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/training/log/checker.h"
#include "compliance/training/profile/timeline.h"
#include "compliance/training/score/benchmark.h"

namespace mlcomply::compliance {

struct Evaluation {
  std::optional<double> progress;
  double quality;
  std::string metric;             // Empty where the benchmark has only one.
  std::optional<double> seconds;  // Since run_start.
};

struct Profile {
  // Progress in a second of training, without the evaluations.
  std::optional<double> throughput() const;

  std::string path{};
  int number = 0;  // It counts the runs of the file from 1, and is 0 if there is no other.
  Ruleset ruleset{};
  Benchmark benchmark{};
  std::string division{};
  bool passed = false;
  Value status{};  // Of run_stop.

  // The keys that keep one value throughout, and the first value of those that the rules want once.
  Value::Object settings{};
  Durations seconds{};
  std::vector<Evaluation> evaluations{};  // The first 100,000.
  std::optional<double> progress{};       // At the last evaluation, in `benchmark.progress`.
  std::optional<double> samples{};        // The same in samples, if the log counts them.

  // For a result, whose figures are means: the logs behind them, and the score's factor.
  std::vector<std::string> runs{};
  std::vector<std::string> varying_settings{};  // They differ among the runs, and are not in `settings`.
  double scaling = 1;
};

// Gives one for each run. It reads the log once, and "-" is standard input. Throws an Error if it cannot be
// read or has no records. The path may end in #N, for one of the runs in a job's output.
std::vector<Profile> ReadProfiles(const Checker& checker, const std::string& path);

}  // namespace mlcomply::compliance
