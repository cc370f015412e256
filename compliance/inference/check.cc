#include "compliance/inference/check.h"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <set>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "compliance/inference/log/log_check.h"
#include "compliance/inference/log/log_context.h"

namespace mlcomply::compliance::inference {
namespace {

namespace fs = std::filesystem;

// False for what cannot be read, or only once.
bool BeginsLikeDetailLog(const std::string& path) {
  try {
    return path != "-" && FileSize(path) && LooksLikeDetailLog(ReadBeginning(path, 512));
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool HasOtherRecords(const std::string& path) {
  try {
    const std::string beginning = ReadBeginning(path, size_t{1} << 20);
    return Contains(beginning, ":::ML") && !LooksLikeDetailLog(beginning);
  } catch (const std::runtime_error&) {
    return false;
  }
}

// Also with the ending of a compression that is not read, so that this is said.
bool IsNamedAsDetailLog(const fs::path& path) {
  return IsDetailLogName(path.filename().string()) || IsDetailLogName(path.stem().string());
}

// Whether a folder has LoadGen's logs below it, and no result of Training.
bool HoldsOnlyLoadGenLogs(const std::string& folder) {
  bool found = false;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with("result_") && name.ends_with(".txt")) return false;
    found = found || name == "result_summary.json" || IsNamedAsDetailLog(entry->path()) ||
            BeginsLikeDetailLog(entry->path());
  }
  return found;
}

Result CheckResultFolder(const std::string& folder, const Options& options) {
  if (const std::optional<Scope> scope = Locate(folder); scope && scope->below.size() == 3) {
    Audit audit = AuditSubmission(folder, options);
    Result result = std::move(audit.results.front());
    result.findings = std::move(audit.findings);
    return result;
  }
  if (!IsResultFolder(folder))
    throw Error(folder + ": it is no result's folder; give one, or a log, or audit it");
  // Its faults are found again, and reported, with the result's others.
  DetailLog log{.path = folder + "/performance/run_1/mlperf_log_detail.txt"};
  Findings ignored;
  Attempt(ignored,
          [&] { log = PathExists(log.path) ? ReadDetailLog(log.path).value_or(log) : ReadRunLog(folder); });
  const LogContext context = ContextOf(log, options);
  Result result = CheckLoneResult(folder, context.run, options);
  result.model_guessed = context.model_guessed;
  return result;
}

}  // namespace

bool IsDetailLogName(std::string_view name) {
  return Contains(name, "mlperf_log_") && Contains(name, "detail") &&
         (name.ends_with(".txt") || name.ends_with(".txt.gz"));
}

bool IsInference(const std::string& path) {
  try {
    if (!IsFolder(path)) {
      return NameOf(path).starts_with("mlperf_log_") || IsDetailLogName(NameOf(path)) ||
             BeginsLikeDetailLog(path);
    }
    return IsResultFolder(path) || IsInferenceSubmission(path) || HoldsOnlyLoadGenLogs(path);
  } catch (const std::runtime_error&) {
    return false;  // Training's checker names the fault.
  }
}

Found FindResultsAndLogs(const std::string& path) {
  if (!IsFolder(path) || IsResultFolder(path)) return {.paths = {path}};
  const bool is_submission = IsInferenceSubmission(path);
  Found found;
  // Folders whose logs are judged as parts of a result.
  std::set<fs::path> covered;
  const auto is_covered = [&](const fs::path& entry) {
    fs::path above = (entry / "").lexically_normal().parent_path();
    while (above.has_relative_path() && !covered.contains(above)) above = above.parent_path();
    return covered.contains(above);
  };
  if (is_submission) {
    const Scope scope = *Locate(path);
    found.paths = SampleResults(scope, std::numeric_limits<int>::max());
    for (const std::string& result : found.paths) covered.insert(fs::path(result).lexically_normal());
    for (const Organisation& organisation : scope.organisations)
      covered.insert((fs::path(organisation.folder) / "compliance").lexically_normal());
  }
  FolderContents contents = WalkFolder(path);
  for (const std::string& folder : contents.folders) {
    if (!is_covered(folder) && IsResultFolder(folder))
      covered.insert(fs::path(found.paths.emplace_back(folder)).lexically_normal());
  }
  for (const std::string& file : contents.files) {
    if (is_covered(file)) continue;
    if (IsNamedAsDetailLog(file) || BeginsLikeDetailLog(file)) {
      found.paths.push_back(file);
    } else if (!is_submission && HasOtherRecords(file)) {
      found.foreign_logs.push_back(file);
    }
  }
  for (SkippedPath& skipped : contents.skipped) {
    if (is_covered(skipped.path)) continue;
    const bool cannot_be_read =
        skipped.reason == SkipReason::kBrokenLink || skipped.reason == SkipReason::kSpecialFile;
    if (cannot_be_read && IsNamedAsDetailLog(skipped.path)) skipped.reason = SkipReason::kUnreadable;
    found.skipped.push_back(std::move(skipped));
  }
  if (found.paths.empty())
    throw Error(path + ": the folder holds no mlperf_log_detail.txt; name the log itself");
  std::ranges::sort(found.paths);
  return found;
}

Result Check(const std::string& path, const Options& options) {
  Validate(options);
  if (!IsFolder(path)) return CheckLogFile(path, options);
  const std::string log = path + "/mlperf_log_detail.txt";
  return !IsResultFolder(path) && PathExists(log) ? CheckLogFile(log, options)
                                                  : CheckResultFolder(path, options);
}

}  // namespace mlcomply::compliance::inference
