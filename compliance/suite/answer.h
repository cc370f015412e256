#pragma once

#include <string>
#include <vector>

#include "base/json/value.h"
#include "compliance/findings/finding.h"
#include "compliance/suite/blocks.h"

namespace mlcomply::compliance {

// What a command says about one log, result or submission. Every format is rendered from it.
struct Answer {
  std::string path{};
  std::string usage{};    // As in "training".
  std::string round{};    // As in "5.1.0".
  std::string summary{};  // It follows the round in the verdict's line, as in "rgat, 120 records".
  bool passed = true;     // It sets the exit status,
  bool forced = false;    // unless the command has done its work in spite of the verdict.
  // Otherwise it is a description, such as a plan, which has only its headline, its blocks and its fields.
  bool is_verdict = true;
  std::string headline{};

  std::vector<Finding> findings{};  // One that names no file is on `path`.
  std::vector<Block> blocks{};      // They stand before the findings.
  std::vector<Block> closing{};     // They stand after the verdict.
  std::vector<Answer> details{};    // Only a page shows these, each with its verdict and its blocks.
  std::string root{};               // Markdown and pages show paths from this folder on.

  // JSON has these members besides a verdict's path, usage, ruleset, verdict, counts and findings.
  Value::Object fields{};
  // If there are any, JSON has these members, with the verdict as their "audit".
  Value::Object outer_fields{};

  std::vector<std::string> notices{};  // They are for standard error.
  // What the round was inferred from, as in "the date of run.log". It is empty if the round was given.
  std::string inferred_from{};
  // In a live check's answer, it says why the verdict is not the one that was asked for, as when no rule file
  // has applied.
  std::string unchecked{};
};

// Takes over the path, the round, the verdict and the findings.
Answer VerdictOf(Report report, std::string summary);

// The answer on one log, whose summary and fields count its records.
Answer AnswerOf(Report report);

}  // namespace mlcomply::compliance
