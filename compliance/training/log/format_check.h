#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compliance/reader/record_observer.h"
#include "compliance/reader/record_parser.h"
#include "compliance/rules/rule_book.h"
#include "compliance/training/log/malformed_records.h"
#include "compliance/training/log/round_check.h"
#include "compliance/training/log/run_splitter.h"
#include "compliance/training/log/second_attempt.h"

namespace mlcomply::compliance {

// Checks those lines of a log that have one format. Among several rulesets it chooses by the log's
// benchmark and date, and holds the records until they are known. Past 4 MiB it stops holding, and judges
// under every ruleset until then.
class FormatCheck {
 public:
  // The book must outlive the check. There is at least one candidate.
  FormatCheck(const RuleBook& book, std::vector<Ruleset> candidates, int level,
              RecordObserver* observer = nullptr);
  FormatCheck(const FormatCheck&) = delete;
  FormatCheck& operator=(const FormatCheck&) = delete;

  // `line` has the format's marker, and `record` is what FindRecord gives for it.
  void Accept(const Place& record, std::string_view line);

  // A record past a limit; nothing after it is accepted.
  const std::optional<Finding>& refusal() const { return refusal_; }

  // The report so far, with the findings of RoundCheck::Certain.
  Report Certain() const;

  // Grows whenever Certain may have a new finding.
  int64_t revision() const;

  const Attempts& attempts() const { return attempts_; }

  // Whether the latest records look like a relaunch, which would then be the cause of their findings.
  bool suspects_relaunch() const { return splitter_ && splitter_->suspects_relaunch(); }

  // Judges the log as if it ended here. The report has no path and no verdict yet.
  Report Finish();

 private:
  // It waits for a check that does not exist yet.
  struct HeldRecord {
    std::string text;
    int64_t line;
    bool terminated;
  };

  void Start(const std::vector<Ruleset>& rulesets);
  void Choose();
  void Route(const Place& record);
  void BeginAttempt(const MarkedLine& first);
  Report Describe() const;

  const RuleBook& book_;
  const std::vector<Ruleset> candidates_;
  const int level_;
  const LineFormat format_;
  RecordObserver* const observer_;
  const KeyFilter wanted_;
  std::string_view record_;  // It is being read.

  bool chosen_ = false;
  std::list<RoundCheck> rounds_;
  std::vector<HeldRecord> held_;
  size_t held_bytes_ = 0;
  std::optional<std::string> benchmark_;
  std::optional<double> date_ms_;
  bool any_read_ = false;
  bool ended_ = false;

  Event event_;  // Its memory serves each record in turn.
  int64_t last_line_ = 0;
  MalformedRecords malformed_;
  std::optional<RunSplitter> splitter_;  // The check of a last attempt has none.
  Attempts attempts_;
  std::unique_ptr<FormatCheck> last_attempt_;
  std::optional<Finding> refusal_;
};

Finding RecordPastLimit(const std::string& cause);

}  // namespace mlcomply::compliance
