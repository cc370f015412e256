// The seam between the commands and a suite of MLPerf.
//
// A suite is a folder compliance/NAME whose target //compliance/NAME/suite defines
// `const Suite& mlcomply::compliance::NAME::TheSuite()`, and one line in compliance/commands/BUILD.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/folder_walk.h"
#include "base/status.h"
#include "compliance/suite/answer.h"
#include "compliance/suite/live_checker.h"
#include "compliance/suite/options.h"

namespace mlcomply::compliance {

// Takes what a suite has to say, from one thread at a time.
class Reply {
 public:
  virtual ~Reply() = default;

  virtual void Give(Answer answer) = 0;
  // This is for what could not be checked. The command goes on, and its exit status is 2.
  virtual void ReportError(const std::string& message) = 0;
  // This is for what is not meant to be checked. It is named and counted.
  virtual void Skip(const SkippedPath& skipped) = 0;
  virtual void Notify(const std::string& message) = 0;
  virtual void ShowProgress(size_t done, size_t all) = 0;

  // These serve --report, --csv and --xlsx. A detail belongs to several answers, as a plot of several logs
  // does.
  virtual void AddDetail(Answer detail) = 0;
  virtual void AddSpreadsheets(const Spreadsheets& spreadsheets) = 0;

  // Reports an Error of `work`, and goes on.
  void Try(const std::function<void()>& work);

  // Makes the answers on several threads, and gives them in their order. An Error spoils only its own item.
  void GiveEach(size_t count, int jobs, const std::function<std::vector<Answer>(size_t)>& answer);

  std::function<void(size_t, size_t)> progress() {
    return [this](size_t done, size_t all) { ShowProgress(done, all); };
  }
};

class Suite {
 public:
  using Command = void (*)(const Request&, Reply&);

  virtual ~Suite() = default;

  // The first is the suite's name. Each is a value of --usage.
  virtual std::vector<std::string_view> usages() const = 0;

  // Gives the function for "check", "audit" and so on, or null if the suite lacks that command. The request's
  // operands are all of this suite.
  virtual Command Find(std::string_view command) const = 0;

  // These choose the suite where --usage does not. The last suite of the table gets what no other claims.
  virtual bool ClaimsPath(const std::string& /*path*/) const { return false; }
  virtual bool HasBenchmark(const std::string& /*name*/, const Request& /*request*/) const { return false; }

  // These are the suite's own, besides those of options.h.
  virtual std::span<const Option> options() const { return {}; }

  // These ids may be given to --only and --ignore, besides those of findings/table.
  virtual std::vector<std::string> OwnFindingIds(const Request& /*request*/) const { return {}; }

  // It is null for a suite without a live check.
  virtual std::unique_ptr<LiveChecker> MakeLiveChecker(const Request& /*request*/) const { return nullptr; }
};

}  // namespace mlcomply::compliance
