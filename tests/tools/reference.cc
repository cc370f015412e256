// Calls each function of compliance/ that docs/api-cpp.md shows. It is linked, and never run.
#include "compliance/live/follow.h"
#include "compliance/live/live_check.h"
#include "compliance/render/render.h"
#include "compliance/render/training/summary.h"
#include "compliance/training/audit/audit.h"
#include "compliance/training/log/checker.h"
#include "compliance/training/score/scorer.h"
#include "logger/tags/registry.h"
#include "probes/diff/diff.h"

int main() {
  using namespace mlcomply;
  using namespace mlcomply::compliance;
  const Checker checker({}, RuleBook::Builtin());
  const Result result = ScoreFolder(checker, "result", {.rcp = {.custom = LoadReferenceRuns("points.json")}});
  const Audit audit = AuditSubmission(checker, "organisation");
  const DiffReport diff = Diff("a", "b");
  const auto in_each_format = [](const auto& judged) {
    return RenderText(judged, false) + RenderJson(judged) + RenderGithub(judged);
  };
  std::string text = in_each_format(checker.CheckFile("log")) + in_each_format(checker.CheckText("")) +
                     in_each_format(FollowLog(checker, "log")) + in_each_format(result) +
                     in_each_format(audit);
  text += RenderFinding(AllFindings(audit).at(0), "log", false) + RenderText(diff) + RenderJson(diff);
  text += RenderHtml(std::vector{result}) + RenderHtml(std::vector{audit}) + RenderCsv({audit}) +
          RenderDetailedCsv({audit});
  text += ToString(ParseRuleset(Usage::kTraining, "5.1.0")) + std::to_string(LoadGenTags().size());
  const bool scored = result.score() && result.rcp && result.rcp->passed() && result.runs.at(0).minutes() &&
                      result.runs.at(0).progress();
  return scored && diff.equal() && diff.differences.at(0).InputsAgree() && LiveCheck(ParseLiveMode(text)) ? 0
                                                                                                          : 1;
}
