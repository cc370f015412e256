#include "compliance/training/audit/layout.h"

#include <filesystem>

#include "base/files/folder.h"
#include "base/status.h"
#include "compliance/submission/stray_results.h"
#include "compliance/training/log/log_names.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> NamesIn(const fs::path& folder, std::vector<Finding>& findings) {
  try {
    return ListFolder(folder);
  } catch (const Error& error) {
    findings.push_back(MakeFinding(RuleId::kUnreadableFile,
                                   {.message = error.what(), .help = "let anyone read it", .file = folder}));
    return {};
  }
}

std::vector<std::string> FoldersIn(const fs::path& folder, std::vector<Finding>& findings) {
  std::vector<std::string> names = NamesIn(folder, findings);
  if (std::ranges::any_of(names, IsResultName)) {
    findings.push_back(MakeFinding(RuleId::kNotChecked,
                                   {.message = "the official tools do not see the logs in this folder",
                                    .help = "move them down into a folder that has the benchmark's name",
                                    .file = folder}));
  }
  std::erase_if(names, [&](const std::string& name) { return !IsFolder(folder / name); });
  return names;
}

void ListFiles(ResultFolder& result, std::vector<Finding>& findings) {
  for (const std::string& name : NamesIn(result.path, findings)) {
    if (IsResultName(name)) {
      result.logs.push_back(fs::path(result.path) / name);
    } else if (name != "power" && name != "scaling.json" && name != "package_checker_params" &&
               name != "pruned_results") {
      result.others.push_back(name);
    }
  }
}

}  // namespace

bool LooksLikeHpc(const std::string& organisation) {
  const fs::path results = fs::path(organisation) / "results";
  std::vector<Finding> ignored;
  return std::ranges::any_of(NamesIn(results, ignored), [&](const std::string& system) {
    return IsFolder(results / system / "strong") || IsFolder(results / system / "weak");
  });
}

std::vector<ResultFolder> ListResults(const std::string& organisation, bool hpc,
                                      std::vector<Finding>& findings) {
  const fs::path results = fs::path(organisation) / "results";
  if (ListFolder(organisation); !IsFolder(results))
    throw Error(
        organisation +
        R"(: it has no folder "results"; give an organisation's folder, the one that holds "results" and "systems")");
  AdviseOnOtherResults(organisation, ListFolder(organisation), findings);
  std::vector<ResultFolder> folders;
  for (const std::string& system : FoldersIn(results, findings)) {
    for (const std::string& scaling :
         hpc ? FoldersIn(results / system, findings) : std::vector<std::string>{""}) {
      const fs::path parent = hpc ? results / system / scaling : results / system;
      for (const std::string& benchmark : FoldersIn(parent, findings))
        ListFiles(folders.emplace_back(ResultFolder{parent / benchmark, system, scaling, benchmark}),
                  findings);
    }
  }
  return folders;
}

std::vector<std::string> ListSystems(const std::string& organisation, std::vector<Finding>& findings) {
  const fs::path folder = fs::path(organisation) / "systems";
  std::vector<std::string> systems;
  for (const std::string& name : IsFolder(folder) ? NamesIn(folder, findings) : std::vector<std::string>()) {
    if (name.ends_with(".json") && !name.starts_with('.')) systems.push_back(fs::path(name).stem());
  }
  return systems;
}

}  // namespace mlcomply::compliance
