// What the live check needs of a suite. The rest, from the sources to the stopping of a job, is in live/.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/reader/line_scanner.h"
#include "compliance/suite/answer.h"

namespace mlcomply::compliance {

struct RunStatus {
  int64_t first_line = 0;
  int64_t last_line = 0;
  int64_t records = 0;
  // It is the same in each copy of a run, and empty until the run has started.
  std::string identity{};
  bool has_settings = false;        // The run is so far along that no more settings are to be expected.
  bool stopped = false;             // Its last lifecycle record has come.
  bool ended = false;               // No later line can belong to it.
  bool mixed = false;               // Its lines may be those of two runs.
  std::optional<double> date_ms{};  // This is the wall-clock time of its latest record.
  // Without a record for longer than this, the run counts as silent.
  double patience_seconds = 0;

  std::optional<double> quality{};
  std::string unit{};  // Progress is counted in it.
  std::optional<double> progress{};
  std::optional<double> expected_progress{};
  std::optional<double> throughput{};    // In units a second.
  std::optional<double> seconds_left{};  // As of the latest record.
};

struct LiveFinding {
  Finding finding;
  bool dooms_job = false;        // It is on a setting, with which every run of the job would fail.
  bool needs_whole_log = false;  // The records of another rank or file may put it right.
};

class LiveRun {
 public:
  enum class Extent : uint8_t {
    kSoFar,    // Only what no later record can put right counts.
    kOneRank,  // The log has ended, but other ranks may have logged what it lacks.
    kWhole,
  };

  virtual ~LiveRun() = default;

  virtual const RunStatus& Status() = 0;

  // Each finding comes once, as soon as it is certain, and each notice as soon as it is known.
  virtual std::vector<LiveFinding> TakeFindings() = 0;
  virtual std::vector<std::string> TakeNotices() { return {}; }

  // It may be called at any time, and again after more lines. The answer has no path.
  virtual Answer Judge(Extent extent) = 0;

  // Whether a stopped run that fails says that it has succeeded, so that its evaluation may still come.
  virtual bool AwaitsEvaluation() { return false; }
};

// Splits one stream or file into its runs, and judges each.
class LiveLog {
 public:
  virtual ~LiveLog() = default;

  virtual void Accept(const MarkedLine& line) = 0;

  // Gives the last run the lines that were held because they might have opened the next.
  virtual void Finish() {}

  // Only the last can still get lines.
  virtual const std::vector<std::shared_ptr<LiveRun>>& runs() const = 0;
};

struct LogOrigin {
  std::string path{};  // It is empty for a command's output.
  // A job's log that had ended before this wall-clock time is only quoted. It is 0 if that is not known.
  double since_ms = 0;
};

class LiveChecker {
 public:
  virtual ~LiveChecker() = default;

  // The last checker of a list gets the lines that no other claims.
  virtual bool ClaimsLine(std::string_view /*text*/) const { return false; }

  // A job may write these into its working folder, and be done with them before its open files are looked at.
  virtual std::vector<std::string> UsualFiles() const { return {}; }

  // Whether a file of this name may be a log, if it is open for writing or lies in a watched folder.
  virtual bool MayBeLog(const std::string& path) const = 0;

  // Takes over the round or the rule file that a guard of the job has named. Throws an Error for a mistake.
  virtual void Configure(const Value& /*guard_settings*/) {}

  // The checker must outlive the log.
  virtual std::unique_ptr<LiveLog> Open(const LogOrigin& origin) = 0;
};

}  // namespace mlcomply::compliance
