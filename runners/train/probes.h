#pragma once

#include <chrono>

#include "probes/summary/summary_writer.h"
#include "runners/executor/backend.h"
#include "runners/train/train_options.h"

namespace mlcomply::runners {

// Only rank 0 writes, but the others must know in which steps it dumps.
ProbeOptions ProbesOfOtherRanks(const ProbeOptions& options);

// A run's summaries and its dump. Everything throws an Error on failure.
class Probes {
 public:
  // Creates the files. `step` is the number of the step under way, and is the first one now.
  Probes(const ProbeOptions& options, Backend& backend, const models::Graph& graph, bool on_gpu,
         const int64_t& step);
  Probes(const Probes&) = delete;
  Probes& operator=(const Probes&) = delete;
  ~Probes() = default;

  // Returns the observer for StepSettings, or null without a dump.
  const TensorObserver* observer() const { return options_.dump_dir.empty() ? nullptr : &observer_; }

  bool has_empty_dump() const { return observer() != nullptr && !dumped_; }

  // A GPU captures one graph for each set of conditions, and NCCL needs all ranks to capture and launch their
  // graphs in the same steps. So every rank gets a node that is due in the dumped steps, and does nothing.
  void MarkDumpedSteps(Plan& plan) const;

  // Adds what is asked for to the back end's plan.
  void Join(Plan& plan, int64_t global_batch_size, const std::string& description);

  // The time that it took does not count against the throughput.
  void NoteEvaluation(double quality, std::chrono::steady_clock::duration taken);

  // Writes the summaries of the last step, unless they were due anyway.
  void Close(const Plan& plan);

 private:
  std::string DumpedSteps() const;
  bool summarizes() const { return !options_.summary_dir.empty() && options_.summary_verbosity > 0; }
  void AddSummaries(Plan& plan, int64_t global_batch_size);
  void AddHistograms(Plan& plan);
  void AddSummary(Plan& plan, const std::string& tag, std::function<Status()> write,
                  std::vector<std::string> reads = {});
  bool SummariesAreDue() const { return step_ == first_step_ || step_ % options_.save_summaries_steps == 0; }

  const ProbeOptions options_;
  Backend& backend_;
  const models::Graph& graph_;
  const bool on_gpu_;
  const int64_t& step_;
  const int64_t first_step_;
  OperatorDump dump_;
  TensorObserver observer_;
  bool dumped_ = false;
  SummaryWriter writer_;
  bool closing_ = false;
  int64_t summarized_step_ = -1;
  std::chrono::steady_clock::time_point timed_at_;
  int64_t timed_steps_;
  double throughput_ = 0;
};

}  // namespace mlcomply::runners
