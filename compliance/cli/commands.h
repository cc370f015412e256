// The subcommands of mlcomply. Each returns the exit status, and may throw an Error.
#pragma once

#include <string>
#include <vector>

#include "compliance/audit/audit.h"
#include "compliance/checker.h"
#include "compliance/cli/console.h"
#include "compliance/live/follow.h"
#include "compliance/parallel.h"
#include "compliance/score/scorer.h"

namespace mlcomply::compliance {

inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNotChecked = 2;

struct CheckCommand {
  std::vector<std::string> paths;
  CheckOptions options;
  OutputOptions output;
  int jobs = DefaultJobs();
  std::string report;  // An HTML file to write.
};

struct ScoreFlags {
  ScoreOptions options;
  std::string custom_rcps;
  bool write_scaling = false;
};

struct AuditFlags {
  AuditOptions options;
  std::string csv;
};

int RunCheck(const CheckCommand& command);
int RunFollow(const CheckCommand& command, FollowOptions options);
int RunScore(const CheckCommand& command, ScoreFlags flags);
int RunAudit(const CheckCommand& command, AuditFlags flags);

// The common rules if `benchmark` is empty, and both divisions if `division` is.
int RunRules(const std::string& benchmark, const std::string& division, const CheckOptions& options);

// Every tag if `model` is empty.
int RunTags(const std::string& model, const std::string& usage, const std::string& round);

}  // namespace mlcomply::compliance
