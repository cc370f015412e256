#include "compliance/training/log/log_finder.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include "base/files/file_error.h"
#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/parallel.h"
#include "compliance/reader/line_scanner.h"
#include "compliance/reader/record_parser.h"
#include "compliance/training/log/log_names.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSniffedBytes = size_t{1} << 20;

std::string FileName(const std::string& path) { return path.substr(path.rfind('/') + 1); }
LogName NameKind(const std::string& path) { return ClassifyLogName(FileName(path)); }

bool HoldsRecords(const std::string& path, bool named_as_log) {
  bool found = false;
  LineScanner scanner([&](const MarkedLine& line) {
    for (const LineFormat format : {LineFormat::kMllog, LineFormat::kV06, LineFormat::kV05}) {
      const std::string_view record = found ? "" : FindRecord(line.text, format);
      if (Event event; !record.empty()) found = named_as_log || !ParseRecord(record, format, event);
    }
  });
  size_t bytes = 0;
  ReadPieces(path, [&](std::string_view piece) {
    // The check says that such a log must be converted.
    if (bytes == 0 && named_as_log) found = LooksLikeUtf16(piece);
    scanner.Feed(piece);
    bytes += piece.size();
    return !found && scanner.oversized_line() == 0 && (named_as_log || bytes < kSniffedBytes);
  });
  scanner.Finish();
  return found || scanner.oversized_line() != 0;
}

// Empty for a log.
std::optional<SkippedPath> WhyNoLog(const std::string& path, bool only_results) {
  const auto skip = [&](SkipReason reason, std::string cause) {
    return SkippedPath{path, reason, std::move(cause)};
  };
  const std::string name = FileName(path);
  const LogName kind = ClassifyLogName(name);
  if (kind == LogName::kSurely && WithoutPackingSuffix(name) == name) return std::nullopt;
  if (IsPowerLogPath(path)) return skip(SkipReason::kNotARun, "it is a power log");
  if (IsOfficialOutput(name)) return skip(SkipReason::kNotARun, "it is the output of an official checker");
  if (kind == LogName::kNo && (only_results || IsSourceName(name)))
    return skip(SkipReason::kOtherName, "it is not named as a log");
  try {
    if (!HoldsRecords(path, kind != LogName::kNo) && kind != LogName::kSurely)
      return skip(SkipReason::kNoRecords, kind == LogName::kNo
                                              ? "it is not named as a log, and its first MiB has no records"
                                              : "it has no records");
  } catch (const PackedFileError& error) {
    return skip(SkipReason::kPacked, error.cause());
  } catch (const FileError& error) {
    return skip(SkipReason::kUnreadable, error.cause());
  }
  if (!only_results || kind == LogName::kSurely) return std::nullopt;
  return skip(SkipReason::kOtherName, "it has records, but only result_*.txt counts where there is one");
}

bool MayHideLog(const SkippedPath& skipped, bool only_results) {
  const LogName kind = NameKind(skipped.path);
  const bool named = kind == LogName::kSurely || (kind == LogName::kPerhaps && !only_results);
  switch (skipped.reason) {
    case SkipReason::kUnreadable: {
      std::error_code ignored;
      return named || !fs::is_regular_file(skipped.path, ignored);
    }
    case SkipReason::kPacked: {
      const std::string plain = WithoutPackingSuffix(skipped.path);
      return named && (plain == skipped.path || !PathExists(plain));
    }
    default:
      return named &&
             (skipped.reason == SkipReason::kBrokenLink || skipped.reason == SkipReason::kSpecialFile);
  }
}

void SkipCopies(FoundLogs& found) {
  const std::set<std::string> all(found.logs.begin(), found.logs.end());
  std::error_code ignored;
  std::set<fs::path> taken;
  for (const std::string& log : found.logs) {
    if (!fs::is_symlink(log, ignored)) taken.insert(fs::canonical(log, ignored));
  }
  std::erase_if(found.logs, [&](const std::string& log) {
    const std::string plain = WithoutPackingSuffix(log);
    if (plain != log && all.contains(plain)) {
      found.skipped.push_back(
          {log, SkipReason::kDuplicate, "it is taken for a packed copy of " + FileName(plain)});
      return true;
    }
    // The official tools count each result_*.txt, wherever it leads.
    if (found.named_as_results || !fs::is_symlink(log, ignored) ||
        taken.insert(fs::canonical(log, ignored)).second)
      return false;
    found.skipped.push_back({log, SkipReason::kDuplicate, "it is a link to another of the logs"});
    return true;
  });
}

}  // namespace

FoundLogs FindLogs(const std::string& folder, const FindOptions& options) {
  FolderContents contents = WalkFolder(folder, {.depth = options.depth});
  const auto is_result = [](const std::string& path) { return NameKind(path) == LogName::kSurely; };
  FoundLogs found{.named_as_results =
                      options.prefer_results && std::ranges::any_of(contents.files, is_result)};
  std::vector<std::optional<SkippedPath>> reasons(contents.files.size());
  ForEachInParallel(reasons.size(), options.jobs,
                    [&](size_t i) { reasons[i] = WhyNoLog(contents.files[i], found.named_as_results); });
  for (size_t i = 0; i < reasons.size(); ++i) {
    if (reasons[i]) {
      contents.skipped.push_back(std::move(*reasons[i]));
    } else {
      found.logs.push_back(std::move(contents.files[i]));
    }
  }
  for (SkippedPath& each : contents.skipped)
    (MayHideLog(each, found.named_as_results) ? found.unreadable : found.skipped).push_back(std::move(each));
  if (options.skip_copies) SkipCopies(found);
  for (auto* list : {&found.skipped, &found.unreadable})
    std::ranges::sort(*list, ComesBefore, &SkippedPath::path);
  return found;
}

}  // namespace mlcomply::compliance
