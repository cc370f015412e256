#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/findings/finding.h"
#include "compliance/reader/line_scanner.h"
#include "compliance/rules/rule_book.h"

namespace mlcomply::compliance {

class ConfigChain;
class RecordObserver;
struct Attempts;

struct CheckOptions {
  // Where left empty, they follow from each log's line format, benchmark and date.
  std::string usage{};
  std::string ruleset{};
  int level = 2;                     // Of 0.5.0.
  bool werror = false;               // A warning fails the log.
  bool strict = false;               // A warning or advice fails the log.
  std::vector<std::string> rules{};  // Rule files that are added to the book.
  std::string config{};              // An official rule file, which gives the verdict in place of the book.
  bool partial = false;              // The logs are unfinished, and are judged by what is certain so far.
};

// Checks logs. It writes nothing, and may be used from several threads at once.
class Checker {
 public:
  // Is shown each marked line, so that the log need not be read again for another purpose.
  using Observer = std::function<void(const MarkedLine&)>;

  // Throws an Error if there are no rules that fit the options, or a rule file has a mistake.
  explicit Checker(CheckOptions options = {}, const RuleBook& book = RuleBook::Builtin());

  // "-" is standard input, and a gzip file is unpacked on the way. Throws an Error if the file cannot be
  // read.
  Report CheckFile(const std::string& path, const Observer& observer = {}) const;
  Report CheckFile(const std::string& path, RecordObserver& records) const;

  Report CheckText(std::string_view log, const std::string& name = "log") const;

  const CheckOptions& options() const { return options_; }
  const RuleBook& book() const { return book_; }

  // The rulesets that the options leave open, in the book's order.
  const std::vector<Ruleset>& candidates() const { return candidates_; }

 private:
  // Passes a log's bytes to its argument, until that returns false.
  using Source = std::function<void(const std::function<bool(std::string_view)>&)>;

  void ChooseForConfig();
  Report Check(const std::string& name, const Source& source, bool repeatable, const Observer& observer,
               RecordObserver* records = nullptr) const;
  Report CheckPath(const std::string& path, const Observer& observer, RecordObserver* records) const;
  void ApplyConfig(const std::function<void(const Observer&)>& replay, const Attempts& attempts,
                   Report& report) const;
  void AdviseOnRound(const Source& source, LineFormat format, Report& report) const;

  CheckOptions options_;
  RuleBook book_;
  std::vector<Ruleset> candidates_;
  std::shared_ptr<const ConfigChain> config_;
  std::optional<Ruleset> later_round_;  // That of the config, if the book lacks it.
};

}  // namespace mlcomply::compliance
