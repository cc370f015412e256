#include "compliance/training/log/relaunch_detector.h"

#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

// The ranks of one launch begin within this time of each other.
constexpr double kLaunchMs = 60'000;
constexpr double kClockSkewMs = 2000;
// No round lets a run initialise for longer than this.
constexpr double kInitialisationMs = 4 * 3'600'000;

}  // namespace

RelaunchDetector::Verdict RelaunchDetector::Accept(const Event& event, LineFormat format) {
  if (event.key.empty()) return Pending();
  const auto is = [&](const auto&... tags) __attribute__((always_inline)) {
    return (tags.IsNamed(event.key, format) || ...);
  };
  if (first_key_.empty()) first_key_ = event.key.substr(0, 100);
  if (is(tag::kBlockStart, tag::kEpochStart, tag::kEvalStart, tag::kEvalAccuracy, tag::kEvalError)) {
    opening_.reset();
    trained_ = true;
  } else if (is(tag::kRunStart)) {
    return AcceptRunStart(event, format);
  } else if (is(tag::kRunStop) && !stop_ms_) {
    stop_ms_ = event.time_ms;
    opening_.reset();
  } else if (is(tag::kCacheClear, tag::kInitStart) || event.key.starts_with("submission_") ||
             event.key == first_key_) {
    return AcceptOpening(event, format);
  } else if (opening_ && !start_ms_ && !opening_->initialised && !opening_->late) {
    opening_.reset();
  }
  return Pending();
}

// Many logs say whose they are only at their end, and a separate step's cache_clear may be delivered last.
bool RelaunchDetector::BelongsToStoppedRun(const Event& event) const {
  if (!stop_ms_ || opening_ || opening_keys_.contains(event.key)) return false;
  if (event.key != tag::kCacheClear.name) return event.key != tag::kInitStart.name;
  return event.time_ms <= *stop_ms_ && event.time_ms > start_ms_.value_or(*stop_ms_) - kInitialisationMs;
}

RelaunchDetector::Verdict RelaunchDetector::AcceptOpening(const Event& event, LineFormat format) {
  constexpr size_t kMaxKeys = 32;
  if (BelongsToStoppedRun(event)) return Verdict::kSameRun;
  if (!stop_ms_ && !opening_ && opening_keys_.size() < kMaxKeys)
    opening_keys_.insert(event.key.substr(0, 100));
  const bool names_benchmark = event.key == tag::kSubmissionBenchmark.name;
  if (names_benchmark && opening_ && opening_->initialised) return Verdict::kNextRun;
  if (!start_ms_ && !named_ms_) {
    if (names_benchmark) named_ms_ = event.time_ms;
    return Verdict::kSameRun;
  }
  const double since_ms = event.time_ms - (start_ms_ ? *start_ms_ : *named_ms_);
  const bool late = since_ms > kLaunchMs || (stop_ms_ && start_ms_ && event.time_ms > *stop_ms_);
  if (!opening_) opening_ = {.late = late && event.key == first_key_};
  if (!tag::kInitStart.IsNamed(event.key, format)) return Verdict::kUndecided;
  opening_->after_start = start_ms_ && since_ms > kClockSkewMs;
  if (!late) return Verdict::kUndecided;
  opening_->initialised = true;
  return start_ms_ ? Verdict::kNextRun : Verdict::kUndecided;
}

RelaunchDetector::Verdict RelaunchDetector::AcceptRunStart(const Event& event, LineFormat format) {
  if (!start_ms_) {
    start_ms_ = event.time_ms;
    opening_.reset();
    return Verdict::kSameRun;
  }
  // Ranks repeat each other's records, but not after training has begun, or much later.
  const bool later = event.time_ms > *start_ms_ + kLaunchMs;
  if (opening_ && (later || opening_->after_start || (trained_ && format != LineFormat::kV05)))
    return Verdict::kNextRun;
  // Runs that were made side by side may be printed one after the other.
  const bool reopened = opening_ || event.key == first_key_;
  return stop_ms_ && (event.time_ms > *stop_ms_ || (reopened && event.time_ms != *start_ms_))
             ? Verdict::kNextRun
             : Pending();
}

}  // namespace mlcomply::compliance
