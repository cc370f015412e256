#include "compliance/inference/audit/repository.h"

#include <filesystem>
#include <map>
#include <set>

#include "base/files/folder_walk.h"
#include "compliance/inference/audit/layout.h"

namespace mlcomply::compliance::inference {

void AdviseOnRoot(const std::string& root, Findings& findings) {
  Listing listing = List(root);
  for (const std::string& division : listing.folders) {
    if (!IsDivision(division)) continue;
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::path(root) / division;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
      if (!entry.is_symlink(ignored) || entry.exists(ignored)) continue;
      findings.push_back(
          MakeFinding(RuleId::kBrokenLink, Severity::kAdvice,
                      {.message = "the link leads nowhere, so an organisation may be left unchecked",
                       .help = "put the folder itself there, or remove the link",
                       .file = entry.path()}));
    }
  }
  std::vector<std::string>& names = listing.files;
  names.insert(names.end(), listing.folders.begin(), listing.folders.end());
  std::erase_if(names, [](const std::string& name) { return IsDivision(name) || name.starts_with('.'); });
  if (names.empty()) return;
  findings.push_back(
      MakeFinding(RuleId::kStrayFile, Severity::kAdvice,
                  {.message = names.front() + " stands beside the divisions, and is not checked",
                   .help = "keep only closed/, open/ and network/ in the root of a submission",
                   .repeats = std::ssize(names) - 1,
                   .file = root + "/" + names.front()}));
}

void AdviseOnTree(const std::string& folder, Findings& findings) {
  constexpr int64_t kMaxBytes = int64_t{50} << 20;
  std::map<RuleId, Finding> first;
  const auto note = [&](RuleId rule, const std::string& path, const char* message, const char* help) {
    const auto [entry, fresh] = first.try_emplace(
        rule, MakeFinding(rule, Severity::kAdvice, {.message = message, .help = help, .file = path}));
    if (!fresh) ++entry->second.repeats;
    entry->second.file = std::min(entry->second.file, path);
  };
  FolderContents contents;
  try {
    contents = WalkFolder(folder, {.follow_links = false});
  } catch (const Error&) {
    contents.skipped = {{folder, SkipReason::kUnreadable, ""}};
  }
  std::set<std::string_view> empty(contents.folders.begin(), contents.folders.end());
  const auto fill = [&](std::string_view path) { empty.erase(path.substr(0, path.rfind('/'))); };
  std::ranges::for_each(contents.folders, fill);
  for (const SkippedPath& skipped : contents.skipped) {
    fill(skipped.path);
    if (skipped.reason == SkipReason::kBrokenLink)
      note(RuleId::kBrokenLink, skipped.path, "the link leads nowhere",
           "put the file itself there, or remove the link");
    if (skipped.reason == SkipReason::kUnreadable)
      note(RuleId::kUnreadableFile, skipped.path, "the folder cannot be listed", "check its permissions");
  }
  for (const std::string& path : contents.files) {
    fill(path);
    if (std::error_code ignored; FileSize(path) > kMaxBytes && !std::filesystem::is_symlink(path, ignored))
      note(RuleId::kFileSize, path, "the file is larger than the 50 MiB that a repository takes",
           "remove or shorten it");
  }
  for (const std::string_view path : empty)
    note(RuleId::kStrayFile, std::string(path), "the folder is empty",
         "remove it; a repository cannot hold it");
  for (const auto& [rule, finding] : first) findings.push_back(finding);
}

}  // namespace mlcomply::compliance::inference
