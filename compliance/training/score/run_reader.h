#pragma once

#include <optional>

#include "compliance/reader/record_observer.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// Gathers a Run from the records that a check reads.
class RunReader : public RecordObserver {
 public:
  // The checker must outlive the reader.
  RunReader(const Checker& checker, bool from_samples)
      : checker_(checker),
        convergence_(from_samples),
        official_convergence_(from_samples, KeyMatch::kAnywhere) {}

  bool Wants(std::string_view key, std::string_view record) override;
  void Accept(const Event* event, const Place& place, LineFormat format) override;

  // It has no report and no convergence yet.
  const Run& so_far() const { return run_; }
  const Benchmark& benchmark() const { return benchmark_; }

  Run Finish(Report report);

 private:
  bool IsNew(std::string_view key) const;
  bool IsTested(std::string_view record);
  void Note(const Event& event, const Place& place, LineFormat format);
  void NoteTime(double time_ms);
  void NoteBenchmark(const Event& event, LineFormat format);
  void NoteEvaluation(const Event& event);
  void AddPoint(const std::string& metric, const Value& progress, const Value& quality);

  const Checker& checker_;
  Benchmark benchmark_;
  ConvergenceReader convergence_;
  ConvergenceReader official_convergence_;
  std::optional<bool> tested_;  // Whether the convergence test reads the record at hand.
  Run run_;
};

}  // namespace mlcomply::compliance
