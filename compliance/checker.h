#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compliance/finding.h"
#include "compliance/rules/rule_book.h"

namespace mlcomply::compliance {

class LogCheck;

struct CheckOptions {
  // Where left empty, they follow from each log's line format and benchmark.
  std::string usage{};
  std::string ruleset{};
  int level = 2;        // Of 0.5.0.
  bool werror = false;  // A warning fails the log.
  bool strict = false;  // A warning or advice fails the log.
};

// Checks logs. It writes nothing, and may be used from several threads at once.
class Checker {
 public:
  // Throws an Error if the book has no rules that fit the options.
  explicit Checker(CheckOptions options = {}, const RuleBook& book = RuleBook::Builtin());

  // "-" is standard input, and a gzip file is unpacked on the way. Throws an Error if the file
  // cannot be read, or belongs to a round that has no rules here.
  Report CheckFile(const std::string& path) const;

  Report CheckText(std::string_view log, const std::string& name = "log") const;

 private:
  Report Conclude(LogCheck& check, const std::string& path) const;
  [[noreturn]] void FailWithoutRules(const std::string& what) const;

  CheckOptions options_;
  std::vector<Ruleset> known_;
  std::vector<RoundRules> candidates_;
};

}  // namespace mlcomply::compliance
