#include "compliance/inference/audit/across_results.h"

#include <fmt/format.h>

#include <map>

#include "base/files/folder.h"
#include "base/files/relative_path.h"
#include "base/parallel.h"
#include "compliance/inference/check.h"
#include "compliance/inference/log/log_check.h"
#include "compliance/submission/accelerator.h"

namespace mlcomply::compliance::inference {
namespace {

// Maps each run's fingerprint to its path.
std::map<std::string, std::string> ReadEarlierRuns(const std::vector<Result>& audited,
                                                   const Options& options) {
  std::map<std::string, std::string> earlier;
  for (const std::string& folder : options.previous) {
    if (!IsFolder(folder))
      throw Error(folder + ": it is no folder; give --previous an earlier round's or submission's folder");
    if (!audited.empty() && IsWithin(audited.front().path, folder))
      throw Error(folder + ": it holds results that are audited; give --previous an earlier round");
    const std::vector<std::string> paths = FindResultsAndLogs(folder).paths;
    std::vector<std::string> fingerprints(paths.size());
    ForEachInParallel(paths.size(), options.jobs, [&](size_t i) {
      // An earlier result whose log is broken has no run that could be repeated.
      Findings ignored;
      Attempt(ignored, [&] { fingerprints[i] = ReadRunLog(paths[i]).Fingerprint(); });
    });
    for (size_t i = 0; i < paths.size(); ++i)
      earlier.emplace(fingerprints[i], PathFrom(FolderAbove(folder), paths[i]));
  }
  earlier.erase("");
  return earlier;
}

}  // namespace

void AdviseAcrossResults(std::vector<Result>& results, const Options& options) {
  const std::map<std::string, std::string> earlier = ReadEarlierRuns(results, options);
  std::map<std::string, const Result*> by_run;
  std::map<std::string, const Result*> by_scenario;
  for (Result& result : results) {
    const auto advise = [&](RuleId rule, const std::string& message, const std::string& other,
                            const char* help) {
      result.findings.push_back(
          MakeFinding(rule, Severity::kAdvice,
                      {.message = message + other, .found = other, .help = help, .file = result.path}));
      if (options.strict) result.passed = false;
    };
    const std::string slot = result.name.substr(0, result.name.rfind('/') + 1) + LowerCase(result.scenario);
    if (const auto [other, fresh] = by_scenario.emplace(slot, &result); !fresh)
      advise(RuleId::kWrongScenario, "the scenario has a second folder, ", other->second->name,
             "remove one; the published table gives the mean of both");
    if (result.fingerprint.empty()) continue;
    const System& first = *by_run.emplace(result.fingerprint, &result).first->second->system;
    if (first.name != result.system->name || first.organisation.name != result.system->organisation.name)
      advise(RuleId::kDuplicateRun, "the performance run also stands under another system, in ",
             by_run.at(result.fingerprint)->name,
             "see that both names are for one machine, and that the run is meant to count twice");
    if (const auto before = earlier.find(result.fingerprint); before != earlier.end())
      advise(RuleId::kResubmittedRun, "the performance run is that of ", before->second,
             "see that the result is meant to be submitted again, and that its system and software are as "
             "they were");
  }
}

std::string PeerKey(const Result& result) {
  if (!result.figure || !result.system || result.system->accelerators() <= 0) return "";
  const std::string accelerator = AcceleratorKey(result.system->Text("accelerator_model_name"));
  return accelerator.empty() ? ""
                             : fmt::format("{}/{}/{}/{}/{}", result.division, result.benchmark,
                                           LowerCase(result.scenario), result.figure->unit, accelerator);
}

double ComparableFigure(const Result& result) {
  const bool is_latency = IsStream(ParseScenario(result.scenario).value_or(Scenario::kOffline));
  return result.figure->value / (is_latency ? 1 : result.system->accelerators());
}

std::vector<double> DeviationsFromPeers(const std::vector<Result>& results) {
  std::map<std::string, std::vector<size_t>> groups;
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].division == "closed") groups[PeerKey(results[i])].push_back(i);
  }
  groups.erase("");
  const auto figure = [&](size_t i) { return ComparableFigure(results[i]); };
  std::vector<double> deviations(results.size());
  for (auto& [key, peers] : groups) {
    if (peers.size() < 3) continue;
    std::ranges::sort(peers, {}, figure);
    const double median = (figure(peers[peers.size() / 2]) + figure(peers[(peers.size() - 1) / 2])) / 2;
    for (const size_t i : peers) deviations[i] = figure(i) / median - 1;
  }
  return deviations;
}

}  // namespace mlcomply::compliance::inference
