#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

#include "runners/backend.h"

namespace mlcomply::runners {

// Shows how training goes: a bar that is redrawn on a terminal, and a plain line now and then elsewhere.
class Progress {
 public:
  // Shows nothing if `out` is null.
  explicit Progress(std::FILE* out);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { EraseBar(); }

  void Begin(int64_t total_steps, int64_t batch_size);

  // Call before the epoch's first step, so that evaluation does not count against the speed.
  void BeginEpoch(int64_t epoch);

  // `step` counts the steps done.
  void AfterStep(int64_t step, StepResult result, bool last_of_epoch);

  void Say(const std::string& line);

  // Call before anything else is written to the terminal.
  void EraseBar();

 private:
  using Clock = std::chrono::steady_clock;

  void Print(const std::string& text);

  std::FILE* const out_;
  const bool terminal_;
  int64_t total_steps_ = 1;
  int64_t batch_size_ = 1;
  int64_t epoch_ = 1;
  bool bar_shown_ = false;
  Clock::time_point shown_at_;
  // Since the figures were last shown.
  int64_t steps_ = 0;
  double loss_sum_ = 0;
  double accuracy_sum_ = 0;
};

}  // namespace mlcomply::runners
