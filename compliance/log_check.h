#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/engine/engine.h"
#include "compliance/finding.h"
#include "compliance/reader/line_scanner.h"

namespace mlcomply::compliance {

// The check of one log whose bytes arrive in pieces, under each ruleset that it may belong to.
class LogCheck {
 public:
  // What the log has of one line format.
  struct FormatTally {
    int64_t lines = 0;
    int64_t parsed = 0;
    std::vector<Finding> faults;
  };

  // The candidates must outlive the check.
  explicit LogCheck(const std::vector<RoundRules>& candidates);

  void Feed(std::string_view bytes);

  // True once a record past a limit has ended the check.
  bool refused() const { return too_deep_ || scanner_.oversized_line() != 0; }

  // Call after the last piece, and before the functions below.
  void EndInput() { scanner_.Finish(); }

  // The format that most marked lines have; empty if there is none.
  std::optional<LineFormat> commonest_format() const;

  std::vector<Finding> AdviseOnOtherFormats(Ruleset ruleset) const;

  std::deque<Engine>& engines() { return engines_; }

  // The findings under one of engines(); no verdict yet.
  Report Conclude(Engine& engine);

 private:
  void Accept(const MarkedLine& line);
  void AcceptRecord(LineFormat format, const Place& place);
  Finding NoRecords(Ruleset ruleset) const;

  std::deque<Engine> engines_;
  LineScanner scanner_;
  std::array<FormatTally, 3> tallies_;
  std::string beginning_;
  std::optional<Finding> too_deep_;
  Event event_;
};

}  // namespace mlcomply::compliance
