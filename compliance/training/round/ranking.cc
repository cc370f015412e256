#include "compliance/training/round/ranking.h"

#include <fmt/format.h>

#include "base/files/folder.h"
#include "base/files/relative_path.h"
#include "base/status.h"
#include "compliance/submission/accelerator.h"
#include "compliance/training/profile/comparison.h"
#include "compliance/training/round/round.h"
#include "compliance/training/score/scorer.h"

namespace mlcomply::compliance {
namespace {

double AcceleratorsOf(const System& system) {
  return system.Count("number_of_nodes").value_or(0) * system.Count("accelerators_per_node").value_or(0);
}

}  // namespace

Ranking RankResult(const Checker& checker, const std::string& result, const std::string& round,
                   const ReadingOptions& options) {
  if (!IsFolder(result))
    throw Error(result + ": only a result can be ranked in a round; give the folder of its runs");
  const Result own = ScoreFolder(checker, result, {.reading = options});
  if (!own.minutes) throw Error(result + ": its runs give no score; `mlcomply score` says why");
  const System system{.description = DescriptionOfSystem(own.runs.front().report.path, own.ruleset)};
  const std::string accelerator = system.Text("accelerator_model_name");
  if (accelerator.empty() || AcceleratorsOf(system) <= 0)
    throw Error(
        result +
        ": nothing names its accelerators; assemble it into a submission with a system's description");
  Ranking ranking{fmt::format("{}, {}, {}, among the results in {}", own.benchmark.name, own.division,
                              accelerator, round),
                  "minutes", true};
  ranking.results.push_back({result, *own.score(), AcceleratorsOf(system), true});
  const RoundAudit published = AuditRound(Checker({}, checker.book()), {round}, {{.reading = options}});
  if (!published.unchecked.empty())
    throw Error(published.unchecked.front() + "; without it, the ranking would be incomplete");
  for (const Audit& audit : published.audits) {
    for (const Result& other : audit.results) {
      const System& theirs = audit.systems.at(other.system);
      if (other.benchmark.name == own.benchmark.name && other.division == own.division && other.minutes &&
          !other.weak_scaling && AcceleratorsOf(theirs) > 0 && !IsWithin(other.path, result) &&
          AcceleratorKey(theirs.Text("accelerator_model_name")) == AcceleratorKey(accelerator))
        ranking.results.push_back({PathFrom(round, other.path), *other.score(), AcceleratorsOf(theirs)});
    }
  }
  return ranking;
}

}  // namespace mlcomply::compliance
