#include "compliance/training/audit/source_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <map>
#include <set>
#include <span>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/files/folder_walk.h"
#include "base/status.h"
#include "base/text/figures.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/log/placeholder.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

std::string FileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }

bool IsInstalled(const std::string& path) {
  return path.find("site-packages/") != std::string::npos || path.find("dist-packages/") != std::string::npos;
}

// How many folders two paths of one file name share at their ends.
size_t SharedFolders(const fs::path& a, const fs::path& b) {
  const std::vector<fs::path> left(a.begin(), a.end());
  const std::vector<fs::path> right(b.begin(), b.end());
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin() - 1;
}

// The submitted code of one benchmark.
class SourceTree {
 public:
  struct File {
    std::string path;
    int64_t lines = -1;
  };

  explicit SourceTree(const std::string& folder) {
    try {
      for (std::string& path : WalkFolder(folder).files) {
        endings_.insert(fs::path(path).extension());
        by_name_[FileName(path)].push_back(std::move(path));
      }
    } catch (const Error&) {
      // Code is not required, and the check of the repository names a folder that cannot be read.
    }
  }

  bool Has(const std::string& logged) { return !by_name_[FileName(logged)].empty(); }
  bool empty() const { return endings_.empty(); }

  bool HasLanguageOf(const std::string& logged) const {
    return fs::path(logged).has_extension() && endings_.contains(fs::path(logged).extension());
  }

  // The longest of the files that fit the logged path best. Its path is empty if none does.
  const File& Find(const std::string& logged) {
    const auto [entry, fresh] = found_.try_emplace(logged);
    if (!fresh) return entry->second;
    const std::vector<std::string>& namesakes = by_name_[FileName(logged)];
    // A library's file is the submitted one only if their folders agree too.
    size_t best = IsInstalled(logged) ? 1 : 0;
    for (const std::string& path : namesakes) best = std::max(best, SharedFolders(path, logged));
    for (const std::string& path : namesakes) {
      const int64_t lines = SharedFolders(path, logged) == best ? CountLines(path) : -1;
      if (lines > entry->second.lines) entry->second = {path, lines};
    }
    return entry->second;
  }

 private:
  // A file that cannot be read may have any line.
  static int64_t CountLines(const std::string& path) {
    int64_t feeds = 0;
    int64_t returns = 0;
    char last = '\n';
    try {
      ReadPieces(path, [&](std::string_view piece) {
        feeds += std::ranges::count(piece, '\n');
        returns += feeds == 0 ? std::ranges::count(piece, '\r') : 0;
        last = piece.back();
        return true;
      });
    } catch (const Error&) {
      return std::numeric_limits<int64_t>::max();
    }
    return (feeds > 0 ? feeds : returns) + (last == '\n' || last == '\r' ? 0 : 1);
  }

  std::map<std::string, std::vector<std::string>> by_name_;
  std::set<std::string> endings_;
  std::map<std::string, File> found_;
};

std::vector<Finding> CheckRun(const Run& run, SourceTree& tree, const std::string& organisation) {
  constexpr const char* kCure = "submit the code that made the run; a reviewer reads it by these lines";
  std::map<std::string, Finding> by_file;
  const Logged* absent = nullptr;
  bool any_found = false;
  for (const auto& [key, logged] : run.first_records) {
    if (logged.source_file.empty()) continue;
    const SourceTree::File& file = tree.Find(logged.source_file);
    any_found = any_found || !file.path.empty();
    if (file.path.empty() && !IsInstalled(logged.source_file) && tree.HasLanguageOf(logged.source_file) &&
        (absent == nullptr || logged.place.line < absent->place.line))
      absent = &logged;
    if (file.path.empty() || logged.source_line <= file.lines) continue;
    Finding finding = logged.place.Locate(MakeFinding(
        RuleId::kSourceLine,
        {.message = fmt::format("{} names line {} of {}, which has {} in {}", key, logged.source_line,
                                FileName(file.path), Counted(file.lines, "line"),
                                fs::path(file.path).parent_path().lexically_proximate(organisation).string()),
         .help = kCure}));
    finding.key = key;
    const auto [entry, fresh] = by_file.try_emplace(file.path, finding);
    if (fresh) continue;
    finding.repeats = ++entry->second.repeats;
    if (finding.line < entry->second.line) entry->second = std::move(finding);
  }
  std::vector<Finding> findings;
  findings.reserve(by_file.size());
  for (auto& [path, finding] : by_file) findings.push_back(std::move(finding));
  if (!any_found && absent != nullptr)
    findings.push_back(absent->place.Locate(MakeFinding(
        RuleId::kSourceLine,
        {.message =
             fmt::format("the submitted code has none of the source files that the log names, such as {}",
                         Show(absent->source_file)),
         .help = kCure})));
  return findings;
}

}  // namespace

void AdviseOnCode(std::vector<Result>& results, const std::string& organisation,
                  const SubmissionRules& rules) {
  std::map<std::string, SourceTree> trees;
  const auto tree_of = [&](const std::string& folder) -> SourceTree& {
    return trees.try_emplace(folder, folder).first->second;
  };
  const std::string all_code = fs::path(organisation) / "benchmarks";
  for (Result& result : results) {
    SourceTree& tree = tree_of(fs::path(all_code) / result.benchmark.name);
    // Some submitters name the benchmark's folder otherwise.
    if (tree.empty() && tree_of(all_code).empty())
      result.findings.push_back(
          MakeFinding(RuleId::kMissingCode,
                      {.message = "the submission has no code in benchmarks/",
                       .help = "put each implementation in benchmarks/BENCHMARK/implementations/NAME",
                       .file = result.path}));
    for (const Run& run : rules.wants_whole_output ? std::span(result.runs) : std::span<ScoredRun>()) {
      const Logged* config = run.First("config_filename");
      const std::string name(config == nullptr ? "" : TextOf(&config->value));
      if (name.empty() || IsPlaceholder(name) || tree.Has(name) || tree_of(all_code).Has(name)) continue;
      result.findings.push_back(config->place.Locate(MakeFinding(
          RuleId::kMissingCode,
          {.key = "config_filename",
           .message = fmt::format("config_filename is {}, and benchmarks/ has no such file", Show(name)),
           .help = "submit the configuration that the run has used",
           .file = run.report.path})));
    }
    for (const Run& run : result.runs) {
      for (Finding& finding : CheckRun(run, tree, organisation))
        result.findings.emplace_back(std::move(finding)).file = run.report.path;
    }
  }
}

}  // namespace mlcomply::compliance
