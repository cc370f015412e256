// Where a run's time went.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mlcomply::compliance {

// In seconds; empty where the log does not say.
struct Durations {
  std::optional<double> init{};
  std::optional<double> run{};  // From run_start to run_stop.
  // These two add up to `run`. Without a run_stop, they add up to the time until the last evaluation.
  std::optional<double> train{};  // With the evaluations, if the log does not time them.
  std::optional<double> eval{};
  std::optional<double> overlapped_eval{};  // Evaluation while training went on, which `eval` leaves out.
};

class Timeline {
 public:
  // Returns whether the key marks the start or the end of a phase. Records may come in any order.
  bool Add(std::string_view key, double time_ms);

  std::optional<double> run_start_ms() const { return run_start_ms_; }

  // `last_evaluation_ms` ends a run that has no run_stop.
  Durations Measure(std::optional<double> last_evaluation_ms) const;

 private:
  enum class Mark : uint8_t { kTrainingStart, kEvalStart, kEvalStop };

  std::optional<double> init_start_ms_;
  std::optional<double> init_stop_ms_;
  std::optional<double> run_start_ms_;
  std::optional<double> run_stop_ms_;
  std::vector<std::pair<double, Mark>> marks_;  // The first million.
};

}  // namespace mlcomply::compliance
