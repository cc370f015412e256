#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

#include "runners/executor/backend.h"

namespace mlcomply::runners {

// Shows how training goes: a bar that is redrawn on a terminal, and a plain line now and then elsewhere.
class Progress {
 public:
  // Shows nothing if `out` is null.
  explicit Progress(std::FILE* out);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { EraseBar(); }

  void Begin(int64_t first_step, int64_t total_steps, int64_t batch_size);

  // Call before the epoch's first step, so that evaluation does not count against the speed.
  void BeginEpoch(int64_t epoch);

  // A device may have finished any number of steps since the last call.
  void Show(StepResult latest, bool epoch_ended);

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
  int64_t shown_steps_ = 0;
  int64_t seen_steps_ = 0;
  // These cover the results seen since the figures were last shown.
  int64_t samples_ = 0;
  double loss_sum_ = 0;
  double accuracy_sum_ = 0;
};

}  // namespace mlcomply::runners
