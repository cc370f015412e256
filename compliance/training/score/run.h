#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "compliance/training/log/checker.h"
#include "compliance/training/log/each_run.h"
#include "compliance/training/score/convergence.h"
#include "compliance/training/score/curve.h"

namespace mlcomply::compliance {

struct Logged {
  Value value;  // Abridged if it is long.
  KeptPlace place;
  std::string source_file{};  // As the record names it.
  int64_t source_line = 0;
};

struct Seed {
  Logged logged;
  std::string source;  // The file and line that logged it; empty if the record does not say.
};

// One log: its verdict, and all else that a score, an audit or a plot needs of it.
struct Run {
  // Whether the score counts it, which no flag changes.
  bool compliant() const { return Passes(report.findings, {}); }
  std::optional<double> minutes() const;
  // At convergence or, where the convergence test does not say, at the last evaluation.
  std::optional<double> progress() const;
  std::string name() const;
  // It is the path, as in "slurm-7.out" or, for one of a file's several runs, "slurm-7.out#2".
  std::string source() const;
  // Without a record for longer than this, the run has probably died or hangs.
  double patience_seconds() const;
  bool HasFinding(RuleId rule) const;
  // Null if the key was not logged.
  const Logged* First(std::string_view key) const;

  Report report{};
  std::optional<double> start_ms{};
  std::optional<double> stop_ms{};
  std::map<std::string, Logged, std::less<>> first_records{};  // Of the first 500 keys.
  std::vector<Seed> seeds{};                                   // The first 100,000.
  Convergence convergence{};
  std::string unit{};                     // Of progress.
  std::map<std::string, Curve> curves{};  // By metric.
  Convergence official_convergence{};     // As the official test reads it; see KeyMatch.
  std::string label{};  // Takes the place of the file's name, where that does not tell runs apart.

  struct Evaluation {
    double progress;
    double quality;
    double time_ms;
  };
  std::optional<Evaluation> evaluation{};  // It is the latest.
  double latest_ms = 0;
  double longest_gap_ms = 0;  // It is measured between records, from run_start on.
  bool claims_success = false;

  // The rest is known only of a run in a job's output.
  int number = 0;  // It counts from 1, and is 0 if the file has no other run.
  ByteRange records{};
  bool followed = false;              // Its job has gone on to another run.
  std::vector<std::string> copies{};  // These files have the same run.
  Value system{};                     // It is the object of the file's :::SYSJSON line.
};

// A run's start, stop and evaluations. It stays the same when a log is renamed, trimmed to its records, or
// given another organisation's name.
using Fingerprint = std::tuple<uint64_t, uint64_t, uint64_t>;

// It is empty for a run without run_start or run_stop.
std::optional<Fingerprint> FingerprintOf(const Run& run);
uint64_t DigestOfCurves(const Run& run);

// Reads the log once. Throws an Error if it cannot be read.
Run ReadRun(const Checker& checker, const std::string& path, bool from_samples = false);

struct ReadingOptions {
  bool from_samples = false;  // See ConvergenceReader.
  int jobs = 1;
  std::function<void(size_t done, size_t all)> progress{};
  bool split = false;  // The files are jobs' outputs, and each of their runs is judged by itself.
};

struct RunSet {
  Ruleset ruleset;
  std::vector<Run> runs;
};

// Reads logs that belong to one round. If the checker leaves that open, it is the newest that most logs of
// one folder suggest, and logs of other dates are read again. A file that cannot be read is a run with that
// finding.
RunSet ReadRuns(const Checker& checker, const std::vector<std::string>& paths, const ReadingOptions& options);

}  // namespace mlcomply::compliance
