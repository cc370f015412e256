#include "compliance/cli/tally.h"
#include "logger/status.h"

namespace mlcomply::compliance {

int RunFollow(const CheckCommand& command, FollowOptions options) {
  if (command.paths.size() != 1) throw Error("--follow takes one log; start one for each");
  const std::string& path = command.paths.front();
  const Checker checker(command.options);
  Tally tally(command, "log");
  options.on_notice = [&](const std::string& message) { tally.console().Notice(message); };
  options.on_finding = [&](const Finding& finding) {
    tally.console().Notice(std::string(SeverityName(finding.severity)) + "[" + finding.rule +
                           "]: " + finding.message);
  };
  Report report = FollowLog(checker, path, options);
  if (report.records > 0) tally.Announce(report.ruleset, "the records of " + path);
  if (command.output.quiet) KeepFailing(report.findings, command.options);
  tally.Deliver(report);
  return tally.Close();
}

}  // namespace mlcomply::compliance
