#include "compliance/training/round/round.h"

#include <filesystem>
#include <mutex>
#include <optional>

#include "base/files/folder.h"
#include "base/parallel.h"
#include "base/status.h"
#include "compliance/training/log/common_round.h"
#include "compliance/training/log/ruleset_choice.h"
#include "compliance/training/round/repeated_runs.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

// Each submission reads its logs on all threads. A few at once fill the gaps in which one lists folders.
constexpr int kSubmissionsAtOnce = 3;

struct Entry {
  std::string path;
  size_t argument;
  std::optional<Audit> audit{};
  std::string error{};
};

// With "systems" alone it is a submission whose results are missing, which must not be passed over.
bool IsSubmission(const fs::path& folder) {
  return IsFolder(folder / "results") || IsFolder(folder / "systems");
}

void ListRound(const std::string& folder, size_t argument, std::vector<Entry>& entries, RoundAudit& round) {
  const FolderContents contents = WalkFolder(folder, {.depth = 1});
  const auto is_on_top = [&](const fs::path& path) { return path == fs::path(folder) / path.filename(); };
  for (const SkippedPath& skipped : contents.skipped) {
    if (!is_on_top(skipped.path) || (skipped.reason == SkipReason::kHidden && !IsSubmission(skipped.path)))
      continue;
    // What cannot be entered may be a submission.
    if (skipped.reason == SkipReason::kUnreadable || skipped.reason == SkipReason::kBrokenLink) {
      entries.push_back(
          {.path = skipped.path, .argument = argument, .error = skipped.path + ": " + skipped.cause});
    } else {
      round.skipped.push_back(skipped);
    }
  }
  for (const std::string& path : contents.folders) {
    if (!is_on_top(path)) continue;
    if (IsSubmission(path)) {
      entries.push_back({path, argument});
    } else if (IsRoundFolder(path)) {
      entries.push_back({.path = path,
                         .argument = argument,
                         .error = path + ": it holds a submission one level too deep, which the official "
                                         "tools do not see; move that up"});
    } else {
      round.skipped.push_back({path, SkipReason::kNoRecords, R"(it has no folder "results" or "systems")"});
    }
  }
}

// One bar for all. It counts submissions, or the logs of a single one.
class JointProgress {
 public:
  JointProgress(const ReadingOptions& options, size_t submissions)
      : options_(options), finished_(submissions) {}

  void Advance(size_t submission, size_t done, size_t all) {
    if (!options_.progress) return;
    const std::lock_guard lock(mutex_);
    if (finished_.size() == 1) return options_.progress(done, all);
    finished_[submission] = done == all;
    options_.progress(std::ranges::count(finished_, true), finished_.size());
  }

 private:
  const ReadingOptions& options_;
  std::mutex mutex_;
  std::vector<bool> finished_;
};

void AuditEach(const Checker& checker, const std::vector<Entry*>& entries, const AuditOptions& options) {
  JointProgress progress(options.reading, entries.size());
  ForEachInParallel(entries.size(), std::min(options.reading.jobs, kSubmissionsAtOnce), [&](size_t i) {
    Entry& entry = *entries[i];
    AuditOptions own = options;
    own.reading.progress = [&](size_t done, size_t all) { progress.Advance(i, done, all); };
    try {
      entry.audit.reset();
      entry.audit = AuditSubmission(checker, entry.path, own);
      entry.error.clear();
    } catch (const Error& error) {
      entry.error = error.what();
    }
  });
}

bool IsDated(const Audit& audit) {
  return std::ranges::any_of(audit.results, [](const Result& result) {
    return std::ranges::any_of(result.runs, [](const Run& run) { return run.report.dated; });
  });
}

std::optional<Ruleset> InferRuleset(const std::vector<Entry*>& entries) {
  std::vector<Suggestion> suggestions;
  for (const Entry* entry : entries) {
    if (entry->audit) suggestions.push_back({entry->audit->ruleset, IsDated(*entry->audit) ? 1 : 0});
  }
  const std::optional<Suggestion> common = CommonRound(std::move(suggestions), 2);
  return common ? std::optional(common->ruleset) : std::nullopt;
}

// Audits again those that were taken for another round than the rest.
void HoldToOneRuleset(const Checker& checker, std::vector<Entry*> entries, const AuditOptions& options) {
  const std::optional<Ruleset> ruleset = InferRuleset(entries);
  if (!ruleset || checker.candidates().size() == 1) return;
  std::erase_if(entries,
                [&](const Entry* entry) { return entry->audit && entry->audit->ruleset == ruleset; });
  AuditEach(CheckerFor(checker, *ruleset), entries, options);
}

}  // namespace

bool IsRoundFolder(const std::string& folder) {
  if (!IsFolder(folder) || IsSubmission(folder)) return false;
  return std::ranges::any_of(ListFolder(folder), [&](const std::string& name) {
    return !name.starts_with('.') && IsSubmission(fs::path(folder) / name);
  });
}

RoundAudit AuditRound(const Checker& checker, const std::vector<std::string>& paths,
                      const RoundOptions& options) {
  const EarlierRuns earlier = ReadEarlierRuns(checker.book(), options.previous, paths, options.audit.reading);
  RoundAudit round;
  std::vector<Entry> entries;
  std::vector<size_t> rounds;
  for (size_t i = 0; i < paths.size(); ++i) {
    try {
      if (IsRoundFolder(paths[i])) {
        ListRound(paths[i], i, entries, round);
        rounds.push_back(i);
      } else {
        entries.push_back({paths[i], i});
      }
    } catch (const Error& error) {
      entries.push_back({.path = paths[i], .argument = i, .error = error.what()});
    }
  }
  std::vector<Entry*> listed;
  for (Entry& entry : entries) {
    if (entry.error.empty()) listed.push_back(&entry);
  }
  AuditEach(checker, listed, options.audit);
  for (const size_t argument : rounds) {
    std::vector<Entry*> own = listed;
    std::erase_if(own, [&](const Entry* entry) { return entry->argument != argument; });
    HoldToOneRuleset(checker, own, options.audit);
  }
  for (Entry& entry : entries) {
    if (entry.audit) round.audits.push_back(std::move(*entry.audit));
    if (!entry.error.empty()) round.unchecked.push_back(std::move(entry.error));
  }
  AdviseOnRepeatedRuns(round.audits, earlier, checker.options());
  return round;
}

}  // namespace mlcomply::compliance
