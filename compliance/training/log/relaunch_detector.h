#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// Sees where the next run of a job begins. It reads only the keys and times of one run's records, in the
// order of the file. Every rank may log a run's opening records, and a launcher may deliver them late.
class RelaunchDetector {
 public:
  enum class Verdict : uint8_t {
    kSameRun,    // The record belongs to this run, and so do all that were undecided.
    kUndecided,  // It may open the next run, or follows one that may.
    kNextRun,    // The next run has begun, with the first of the undecided records or else with this one.
  };

  Verdict Accept(const Event& event, LineFormat format);

  // Whether the undecided records come so late that the next ones will probably confirm a relaunch.
  bool suspects() const { return opening_ && opening_->late; }

 private:
  struct Opening {
    bool late = false;
    bool initialised = false;  // An init_start has come that is too late for this run.
    // An init_start has come after run_start, which ranks that wait for each other do not log.
    bool after_start = false;
  };

  Verdict AcceptOpening(const Event& event, LineFormat format);
  Verdict AcceptRunStart(const Event& event, LineFormat format);
  bool BelongsToStoppedRun(const Event& event) const;
  Verdict Pending() const { return opening_ ? Verdict::kUndecided : Verdict::kSameRun; }

  std::string first_key_;
  std::set<std::string> opening_keys_;  // The run had logged these when it stopped.
  std::optional<double> named_ms_;      // At this time the log first named its benchmark.
  std::optional<double> start_ms_;
  std::optional<double> stop_ms_;
  bool trained_ = false;
  std::optional<Opening> opening_;
};

}  // namespace mlcomply::compliance
