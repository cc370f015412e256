#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/reader/line_scanner.h"
#include "compliance/training/log/format_check.h"

namespace mlcomply::compliance {

// Is shown each marked line, so that the log need not be read again for another purpose.
using LineObserver = std::function<void(const MarkedLine&)>;

// The check of one log whose bytes arrive in pieces.
class LogCheck {
 public:
  // The book must outlive the check. The candidates are in its order, and not empty.
  LogCheck(const RuleBook& book, const std::vector<Ruleset>& candidates, int level,
           LineObserver observer = {}, RecordObserver* records = nullptr);

  void Feed(std::string_view bytes);

  // True once a record past a limit has ended the check.
  bool refused() const;

  // A whole line without its end, in place of Feed.
  void Accept(const MarkedLine& line);

  // The report on the whole lines so far, with what no later record can put right.
  Report Certain() const;

  // Those findings of Certain that it has not returned before. It is cheap while there are none.
  std::vector<Finding> TakeNewlyCertain();

  // Whether it has returned one like this.
  bool WasTaken(const Finding& finding) const;

  const Attempts& attempts() const { return checks_[static_cast<size_t>(ChooseFormat())]->attempts(); }

  // The line format of most marked lines, even if no candidate has it. Empty without any.
  std::optional<LineFormat> commonest_format() const;

  // Judges the log as if it ended here. The report has no path and no verdict yet. After it, more lines may
  // follow, but no more pieces.
  Report Finish();

 private:
  // Of those that a candidate has, the one that most lines have.
  LineFormat ChooseFormat() const;
  bool IsSureOf(LineFormat format) const;
  Finding OversizedRecord() const;
  Finding NoRecords(Ruleset ruleset) const;
  void AdviseOnOtherFormats(Report& report) const;
  static std::tuple<Severity, std::string, std::string, int64_t> IdentityOf(const Finding& finding);

  const LineObserver observer_;
  std::array<std::optional<FormatCheck>, 3> checks_;  // By LineFormat.
  std::array<int64_t, 3> lines_{};
  LineScanner scanner_;
  std::string beginning_;
  std::optional<KeptPlace> cut_marker_;  // A last line that ends before its marker does.
  int64_t revision_ = 0;
  std::set<std::tuple<Severity, std::string, std::string, int64_t>> taken_;
};

}  // namespace mlcomply::compliance
