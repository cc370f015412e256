// Runs a command. The command line and the C interface both call this, and differ only in their Output.
#pragma once

#include <string>
#include <vector>

#include "compliance/suite/suite.h"

namespace mlcomply::compliance {

inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNotChecked = 2;

// It is called from one thread at a time.
class Output {
 public:
  virtual ~Output() = default;

  // The answer's findings are marked by --only and --ignore, and thinned by --quiet.
  virtual void Print(const Answer& answer) = 0;
  virtual void ReportError(const std::string& /*message*/) {}
  virtual void Notify(const std::string& /*message*/) {}
  virtual bool ShowsNotices() const { return false; }
  virtual void ShowProgress(size_t /*done*/, size_t /*all*/) {}
};

struct Outcome {
  int exit_status() const { return !errors.empty() ? kNotChecked : failed > forced ? kFailed : kPassed; }

  int passed = 0;
  int failed = 0;
  int forced = 0;  // So many of the failures do not count for the exit status.
  std::vector<std::string> errors{};
  std::vector<SkippedPath> skipped{};
};

// It also writes the files of --report, --csv and --xlsx. Throws an Error for a fault of the request as a
// whole.
Outcome Execute(const Request& request, Output& output);

// Throws an Error if `path` is a file with MLPerf records, such as the log itself after a forgotten argument.
void RefuseToOverwriteLog(const std::string& path, std::string_view flag);

}  // namespace mlcomply::compliance
