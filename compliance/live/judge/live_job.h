// The live check of one job, whatever has started it.
#pragma once

#include <functional>
#include <list>
#include <set>
#include <string>
#include <vector>

#include "compliance/live/judge/source.h"

namespace mlcomply::compliance {

struct StopRules {
  bool abort = false;
  std::vector<std::string> stop_on{};  // Findings with these ids stop the job too.
  std::string command{};               // A shell runs it in place of the launcher's own means.
};

struct LiveListener {
  // Each finding comes once for the job, with the name of its source.
  std::function<void(const Finding&, const std::string& source)> on_finding;
  std::function<void(const std::string&)> on_notice;
  std::function<void(const Answer&)> on_verdict;
};

// One run may land in several sources, as through `tee`. It gets one verdict all the same.
class LiveJob {
 public:
  struct Doom {
    Source* source;
    SeenRun* run;
    Finding finding;
  };

  struct Tally {
    int passed = 0;
    int failed = 0;
  };

  // With `one_rank`, other ranks may have logged what a run lacks. The checkers must outlive the job.
  LiveJob(const LiveCheckers& checkers, std::vector<std::string> stop_on, LiveListener listener,
          bool one_rank = false)
      : checkers_(checkers),
        stop_on_(std::move(stop_on)),
        listener_(std::move(listener)),
        one_rank_(one_rank) {}

  Source& Add(Source::Origin origin) { return sources_.emplace_back(checkers_, std::move(origin)); }
  // The source has no run.
  void Remove(const Source& source);
  std::list<Source>& sources() { return sources_; }

  // Reports what the lines so far have shown, and the verdict on each run that is over.
  void Poll();

  // The job is requeued or suspended. Its runs so far stop nothing, unless they go on.
  void Interrupt();
  void ClearDoom() { doom_.reset(); }

  // Gives the remaining verdicts, once the job has ended.
  void Finish();

  // It is the first finding for which the job should be stopped.
  const std::optional<Doom>& doom() const { return doom_; }
  // Whether a finding is held back, so that Poll should be called again soon.
  bool is_deciding() const { return !held_.empty(); }
  Tally tally() const { return tally_; }

  // It is the verdict on this copy alone, for now or for good.
  Answer Judge(Source& source, SeenRun& run, bool whole) const;

 private:
  struct Copy {
    Source* source;
    SeenRun* run;
  };
  struct Held {
    Copy copy;
    LiveFinding finding;
    double due_ms;
  };

  std::vector<Copy> CopiesOf(Copy copy);
  bool IsFragment(Copy copy);
  void TakeFindings(Copy copy, double now_ms);
  void Decide(const Held& held);
  void Conclude(Copy copy);
  void Tell(const Finding& finding, const Source& source);

  const LiveCheckers& checkers_;
  const std::vector<std::string> stop_on_;
  const LiveListener listener_;
  const bool one_rank_;
  std::list<Source> sources_;
  std::vector<Held> held_;
  std::set<std::string> told_;
  std::set<const SeenRun*> silent_;
  std::optional<Doom> doom_;
  Tally tally_;
};

// Returns the advice on a run that should have logged something by now.
std::optional<Finding> FindSilence(const SeenRun& run);

}  // namespace mlcomply::compliance
