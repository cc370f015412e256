#include "compliance/training/score/run.h"

#include <bit>
#include <deque>
#include <filesystem>

#include "base/files/folder.h"
#include "base/parallel.h"
#include "base/status.h"
#include "compliance/training/log/common_round.h"
#include "compliance/training/log/ruleset_choice.h"
#include "compliance/training/score/run_reader.h"

namespace mlcomply::compliance {
namespace {

std::vector<Run> ReadEachRun(const Checker& checker, const std::string& path, bool from_samples) {
  std::deque<RunReader> readers;
  std::vector<RunInFile> found = CheckEachRun(
      checker, path, [&]() -> RecordObserver& { return readers.emplace_back(checker, from_samples); });
  std::vector<Run> runs;
  for (size_t i = 0; i < found.size(); ++i) {
    Run& run = runs.emplace_back(readers[i].Finish(std::move(found[i].report)));
    run.number = found.size() > 1 ? static_cast<int>(i) + 1 : 0;
    run.records = found[i].records;
    run.followed = i + 1 < found.size();
  }
  return runs;
}

std::vector<Run> ReadOrExplain(const Checker& checker, const std::string& path,
                               const ReadingOptions& options) {
  try {
    RequireRegularFile(path);
    if (options.split) return ReadEachRun(checker, path, options.from_samples);
    std::vector<Run> one;
    one.push_back(ReadRun(checker, path, options.from_samples));
    return one;
  } catch (const Error& error) {
    const Finding finding = MakeFinding(
        RuleId::kUnreadableFile,
        {.message = error.what(), .help = "put the run's log there, as a file that anyone may read"});
    return {Run{.report = {.path = path, .ruleset = checker.candidates().front(), .findings = {finding}}}};
  }
}

// The logs of one folder agree by their majority, and the newest folder decides. A log whose clock was never
// set, or whose benchmark is unknown, has a say only if all are so.
Ruleset SuggestedRound(const Checker& checker, const std::vector<std::vector<Run>>& files) {
  std::map<std::string, std::vector<Suggestion>> folders;
  for (const std::vector<Run>& runs : files) {
    for (const Run& run : runs) {
      const Report& report = run.report;
      const bool known = checker.book().FindBenchmark(report.ruleset, report.benchmark) != nullptr;
      folders[report.path.substr(0, report.path.rfind('/') + 1)].push_back(
          {report.ruleset, (report.records > 0 ? 4 : 0) + (known ? 2 : 0) + (report.dated ? 1 : 0)});
    }
  }
  std::vector<Suggestion> of_folders;
  of_folders.reserve(folders.size());
  for (const auto& [folder, logs] : folders) of_folders.push_back(*CommonRound(logs, logs.size()));
  return CommonRound(of_folders, 1).value_or(Suggestion{checker.candidates().front()}).ruleset;
}

}  // namespace

std::optional<double> Run::minutes() const {
  return start_ms && stop_ms ? std::optional((*stop_ms - *start_ms) / 60 / 1000) : std::nullopt;
}

std::optional<double> Run::progress() const {
  return convergence.progress || curves.empty() ? convergence.progress
                                                : curves.begin()->second.points().back().progress;
}

std::string Run::name() const {
  return (label.empty() ? std::filesystem::path(report.path).filename().string() : label) +
         source().substr(report.path.size());
}

std::string Run::source() const {
  return number == 0 ? report.path : report.path + "#" + std::to_string(number);
}

// Published runs take up to two hours to their first evaluation.
double Run::patience_seconds() const {
  constexpr double kBeforeEvaluating = 3 * 3600;
  constexpr double kLeast = 1800;
  return evaluation ? std::max(kLeast, 5 * longest_gap_ms / 1000)
                    : std::max(kBeforeEvaluating, 5 * longest_gap_ms / 1000);
}

bool Run::HasFinding(RuleId rule) const {
  return std::ranges::any_of(report.findings, [&](const Finding& each) { return each.Is(rule); });
}

uint64_t DigestOfCurves(const Run& run) {
  uint64_t digest = 0;
  for (const auto& [metric, curve] : run.curves) digest = std::rotl(digest, 17) ^ curve.digest();
  return digest;
}

std::optional<Fingerprint> FingerprintOf(const Run& run) {
  if (!run.start_ms || !run.stop_ms) return std::nullopt;
  return Fingerprint(std::bit_cast<uint64_t>(*run.start_ms), std::bit_cast<uint64_t>(*run.stop_ms),
                     DigestOfCurves(run));
}

const Logged* Run::First(std::string_view key) const {
  const auto found = first_records.find(key);
  return found == first_records.end() ? nullptr : &found->second;
}

Run ReadRun(const Checker& checker, const std::string& path, bool from_samples) {
  RunReader reader(checker, from_samples);
  return reader.Finish(checker.CheckFile(path, reader));
}

RunSet ReadRuns(const Checker& checker, const std::vector<std::string>& paths,
                const ReadingOptions& options) {
  std::vector<std::vector<Run>> files(paths.size());
  ForEachInParallel(
      files.size(), options.jobs, [&](size_t i) { files[i] = ReadOrExplain(checker, paths[i], options); },
      [&](size_t i) {
        if (options.progress) options.progress(i + 1, files.size());
      });
  RunSet set{SuggestedRound(checker, files), {}};
  const auto fits = [&](const Run& run) {
    return run.report.ruleset == set.ruleset &&
           run.unit == DescribeBenchmark(checker.book(), set.ruleset, run.report.benchmark).progress;
  };
  if (checker.candidates().size() > 1) {
    const Checker again = CheckerFor(checker, set.ruleset);
    ForEachInParallel(files.size(), options.jobs, [&](size_t i) {
      if (!std::ranges::all_of(files[i], fits)) files[i] = ReadOrExplain(again, paths[i], options);
    });
  }
  set.runs.reserve(files.size());
  for (std::vector<Run>& runs : files) std::ranges::move(runs, std::back_inserter(set.runs));
  return set;
}

}  // namespace mlcomply::compliance
