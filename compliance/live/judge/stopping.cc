#include "compliance/live/judge/stopping.h"

#include <fmt/format.h>

#include "base/process/subprocess.h"
#include "base/text/printable.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {

std::string GroundsOf(const LiveJob::Doom& doom) {
  const Answer answer = doom.run->run->Judge(LiveRun::Extent::kSoFar);
  return doom.finding.severity == Severity::kError
             ? fmt::format("by the rules of {} {}: {}", answer.usage, answer.round, doom.finding.message)
             : fmt::format("for --stop-on {}: {}", doom.finding.rule, doom.finding.message);
}

void RunStopCommand(const std::string& command, const std::string& job_id, const LiveJob::Doom& doom) {
  OutputOf({{"sh", "-c", command},
            {"MLCOMPLY_JOB_ID=" + job_id, "MLCOMPLY_LOG=" + doom.source->origin().name,
             "MLCOMPLY_RULE=" + doom.finding.rule}});
}

LiveListener ListenerFor(const std::function<void(const std::string&)>& write) {
  return {[=](const Finding& finding, const std::string& source) {
            Finding placed = finding;
            placed.file = source;
            write(RenderText(FindingGroup{&placed}, source, false));
          },
          [=](const std::string& notice) { write(EscapeMarkers("mlcomply: " + Printable(notice) + "\n")); },
          [=](const Answer& verdict) { write("mlcomply: " + RenderVerdict(verdict, false)); }};
}

}  // namespace mlcomply::compliance
