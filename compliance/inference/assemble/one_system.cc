#include "compliance/inference/assemble/one_system.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "base/files/relative_path.h"
#include "base/json/writer.h"
#include "base/status.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

// Returns the folder and all those above it, the nearest first.
std::vector<std::string> FoldersAround(const RawRun& run) {
  std::vector<std::string> folders;
  for (std::filesystem::path at = std::filesystem::weakly_canonical(std::filesystem::absolute(run.folder));
       at.has_relative_path(); at = at.parent_path())
    folders.push_back(at);
  return folders;
}

// Returns a clause on the sign of a second system among one result's runs. It is empty if there is none.
std::string FindSecondSystem(const std::vector<const RawRun*>& runs) {
  const auto name_of = [](const RawRun* run) { return run->log[tag::kSutName.name]; };
  std::set<std::string> with_performance;
  for (const RawRun* run : runs) {
    if (name_of(run) != name_of(runs[0]))
      return fmt::format("{} calls its system {}, and {} calls it {}", runs[0]->log.path,
                         ToJson(name_of(runs[0])), run->log.path, ToJson(name_of(run)));
    if (run->kind != kPerformanceRun) continue;
    for (std::string& folder : FoldersAround(*run)) with_performance.insert(std::move(folder));
  }
  std::string innermost;
  for (const RawRun* run : runs) {
    if (run->kind != kAccuracyRun) continue;
    const std::vector<std::string> folders = FoldersAround(*run);
    const auto shared = std::ranges::find_if(
        folders, [&](const std::string& each) { return with_performance.contains(each); });
    if (shared == folders.end()) continue;
    if (innermost.empty() || IsWithin(*shared, innermost)) innermost = *shared;
    if (!IsWithin(innermost, *shared))
      return fmt::format("{} and {} each have a performance run and an accuracy run",
                         PathFrom(".", innermost), PathFrom(".", *shared));
  }
  return "";
}

}  // namespace

void RefuseTwoSystems(const std::vector<RawRun>& runs) {
  std::map<std::pair<const Model*, Scenario>, std::vector<const RawRun*>> results;
  for (const RawRun& run : runs) {
    if (run.kind == kPerformanceRun || run.kind == kAccuracyRun)
      results[{run.model, run.scenario}].push_back(&run);
  }
  for (const auto& [result, its_runs] : results) {
    if (const std::string sign = FindSecondSystem(its_runs); !sign.empty())
      throw Error(
          fmt::format("the runs of {}/{} seem to be of two systems: {}; assemble each system by itself, with "
                      "its own --system, or give --one-system if they are of one",
                      result.first->name, ScenarioName(result.second), sign));
  }
}

}  // namespace mlcomply::compliance::inference
