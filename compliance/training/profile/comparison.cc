#include "compliance/training/profile/comparison.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/files/folder.h"
#include "base/files/relative_path.h"
#include "base/json/json_file.h"
#include "base/status.h"
#include "base/text/figures.h"
#include "base/text/strings.h"
#include "compliance/training/jobs/system_line.h"
#include "compliance/training/log/ruleset_choice.h"
#include "compliance/training/score/scorer.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

// Empty unless every run has the figure.
template <class Figure>
std::optional<double> MeanOf(const std::vector<Profile>& runs, const Figure& figure) {
  double sum = 0;
  for (const Profile& run : runs) {
    const std::optional<double> each = std::invoke(figure, run);
    if (!each) return std::nullopt;
    sum += *each;
  }
  return sum / static_cast<double>(runs.size());
}

// The evaluations are those of the run with the median time. Settings in which the runs differ are left out.
Profile MeanProfile(std::vector<Profile> runs) {
  std::vector<std::string> paths;
  paths.reserve(runs.size());
  for (const Profile& run : runs) paths.push_back(run.path);
  std::ranges::stable_sort(runs, {}, [](const Profile& run) { return run.seconds.run; });
  Profile mean = runs[runs.size() / 2];
  mean.runs = std::move(paths);
  mean.number = 0;
  for (const auto part : {&Durations::init, &Durations::run, &Durations::eval, &Durations::overlapped_eval})
    mean.seconds.*part = MeanOf(runs, [&](const Profile& run) { return run.seconds.*part; });
  if (mean.seconds.run) mean.seconds.train = *mean.seconds.run - mean.seconds.eval.value_or(0);
  mean.progress = MeanOf(runs, &Profile::progress);
  mean.samples = MeanOf(runs, &Profile::samples);
  std::erase_if(mean.settings, [&](const auto& setting) {
    const bool varies = std::ranges::any_of(
        runs, [&](const Profile& run) { return std::ranges::count(run.settings, setting) == 0; });
    if (varies) mean.varying_settings.push_back(setting.first);
    return varies;
  });
  return mean;
}

Profile ProfileOfResult(const Checker& checker, const std::string& folder, const ReadingOptions& options) {
  const Result result = ScoreFolder(checker, folder, {.reading = options});
  if (!result.minutes)
    throw Error(folder +
                ": its runs give no score; `mlcomply score` says why, and single logs can be compared");
  const Checker fixed = CheckerFor(checker, result.ruleset);
  std::vector<Profile> kept;
  for (const ScoredRun& run : result.runs) {
    if (run.fate != Fate::kKept) continue;
    std::vector<Profile> profiles = ReadProfiles(fixed, run.report.path);
    kept.push_back(std::move(run.number > 0 ? profiles.at(run.number - 1) : profiles.back()));
  }
  Profile mean = MeanProfile(std::move(kept));
  mean.path = folder;
  mean.passed = result.passed;
  mean.scaling = result.scaling;
  return mean;
}

Profile ProfileOfLog(const Checker& checker, const std::string& path) {
  std::vector<Profile> runs = ReadProfiles(checker, path);
  if (runs.size() > 1)
    throw Error(
        fmt::format("{0}: it holds {1}; name one, as in {0}#1", path, Counted(std::ssize(runs), "run")));
  return std::move(runs[0]);
}

Value SystemOf(const Profile& profile) {
  return DescriptionOfSystem(profile.runs.empty() ? profile.path : profile.runs.front(), profile.ruleset);
}

std::string WhyNoGap(const Profile& a, const Profile& b) {
  if (a.benchmark.name != b.benchmark.name) return "the benchmarks differ";
  if (a.benchmark.progress != b.benchmark.progress) return "the two rounds count progress in different units";
  for (const Profile* side : {&a, &b}) {
    if (!side->seconds.run) return side->path + " has no run_start and run_stop";
    if (!side->throughput()) return side->path + " does not say how far it trained";
  }
  return "";
}

TimeGap GapBetween(const Profile& a, const Profile& b) {
  // Where only one side times its evaluations, they count as training on both.
  const bool evaluations_timed = a.seconds.eval && b.seconds.eval;
  const auto eval = [&](const Profile& side) { return evaluations_timed ? *side.seconds.eval : 0; };
  const auto pace = [&](const Profile& side) { return (*side.seconds.run - eval(side)) / *side.progress; };
  const auto added = [](const Profile& side) { return *side.seconds.run * (side.scaling - 1); };
  return {.total = *b.seconds.run * b.scaling - *a.seconds.run * a.scaling,
          .convergence = (*b.progress - *a.progress) * (pace(a) + pace(b)) / 2,
          .throughput = (pace(b) - pace(a)) * (*a.progress + *b.progress) / 2,
          .evaluation = eval(b) - eval(a),
          .scaling = added(b) - added(a)};
}

}  // namespace

Value DescriptionOfSystem(const std::string& log, Ruleset ruleset) {
  if (std::error_code ignored; !fs::is_regular_file(log, ignored)) return {};
  fs::path system = FolderAbove(FolderAbove(log));
  if (ruleset.usage == Usage::kHpc) system = system.parent_path();
  const fs::path file =
      system.parent_path().parent_path() / "systems" / (system.filename().string() + ".json");
  Value description;
  const bool described = system.parent_path().filename() == "results" && PathExists(file) &&
                         !ParseJsonObject(ReadRawBeginning(file, kMaxJsonFileBytes + 1), description);
  return described ? description : ReadSystemLine(log);
}

Comparison Compare(const Checker& checker, const std::string& a, const std::string& b,
                   const ReadingOptions& options) {
  const auto read = [&](const std::string& path) {
    return IsFolder(path) ? ProfileOfResult(checker, path, options) : ProfileOfLog(checker, path);
  };
  if (a == "-" && b == "-") throw Error("-: standard input can be read only once");
  Comparison comparison{read(a), read(b)};
  comparison.differences = Differences(comparison.a.settings, comparison.b.settings);
  for (const Profile* side : {&comparison.a, &comparison.b}) {
    std::erase_if(comparison.differences, [&](const SettingDifference& each) {
      return std::ranges::count(side->varying_settings, each.key) > 0;
    });
  }
  comparison.system_differences = Differences(SystemOf(comparison.a), SystemOf(comparison.b));
  comparison.why_no_gap = WhyNoGap(comparison.a, comparison.b);
  if (comparison.why_no_gap.empty()) comparison.gap = GapBetween(comparison.a, comparison.b);
  return comparison;
}

}  // namespace mlcomply::compliance
