// The audit of several submissions together, as a reviewer gets them.
#pragma once

#include <string>
#include <vector>

#include "base/files/folder_walk.h"
#include "compliance/training/audit/audit.h"

namespace mlcomply::compliance {

struct RoundOptions {
  AuditOptions audit{};
  std::vector<std::string> previous{};  // Earlier rounds or submissions.
};

struct RoundAudit {
  bool passed() const { return unchecked.empty() && std::ranges::all_of(audits, &Audit::passed); }

  std::vector<Audit> audits{};
  std::vector<std::string> unchecked{};  // The error of each submission that has no verdict.
  std::vector<SkippedPath> skipped{};    // The folders of a round that are no submission.
};

// Whether the folder is no submission itself, and has one directly inside.
bool IsRoundFolder(const std::string& folder);

// Audits each path, which is a submission or a round's folder. All submissions of a round's folder are held
// to one ruleset: the checker's, or else the newest that two of them suggest. Runs that stand in two
// submissions, or in a previous one, get advice. Throws an Error if a previous folder cannot be read.
RoundAudit AuditRound(const Checker& checker, const std::vector<std::string>& paths,
                      const RoundOptions& options = {});

}  // namespace mlcomply::compliance
