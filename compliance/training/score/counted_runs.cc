#include "compliance/training/score/counted_runs.h"

#include <cmath>
#include <filesystem>
#include <map>

#include "base/files/file_times.h"

namespace mlcomply::compliance {
namespace {

using Reason = LeftOut::Reason;

// A run without run_stop has died if another follows it, if it has diverged, or if its file has long been
// silent. Copying renews a file's time, so a minute is long enough where the records are over a month old.
bool MayStillRun(const Run& run) {
  constexpr double kMonthMs = 30 * 86400e3;
  const bool is_old = IsPlausibleDate(run.latest_ms) && NowMs() - run.latest_ms > kMonthMs;
  return !run.stop_ms && !run.followed && !run.HasFinding(RuleId::kDiverged) &&
         SecondsSinceChange(run.report.path) < (is_old ? 60 : run.patience_seconds());
}

std::optional<LeftOut> WhyNoRun(const Run& run) {
  for (const Finding& finding : run.report.findings) {
    if (finding.Is(RuleId::kUnreadableFile))
      return LeftOut{run.source(), Reason::kUnreadable, finding.message};
  }
  if (run.report.records == 0)
    return LeftOut{run.source(), Reason::kNoLog, "it has no records of this round"};
  if (!run.start_ms || !std::isfinite(*run.start_ms))
    return LeftOut{run.source(), Reason::kUnfinished,
                   "it has no run_start, so the job crashed early or is still starting"};
  return std::nullopt;
}

// Of equal copies, the one with more of the framework's output is better.
auto Wholeness(const Run& run) {
  std::error_code ignored;
  const auto bytes = run.number == 0
                         ? static_cast<int64_t>(std::filesystem::file_size(run.report.path, ignored))
                         : run.records.end - run.records.begin;
  return std::tuple(run.compliant(), run.stop_ms.has_value(), run.report.records, bytes);
}

}  // namespace

bool IsSameRun(const Run& a, const Run& b) {
  const bool seeds_differ =
      !a.seeds.empty() && !b.seeds.empty() && a.seeds[0].logged.value != b.seeds[0].logged.value;
  const bool ends_differ = a.stop_ms && b.stop_ms && FingerprintOf(a) != FingerprintOf(b);
  return a.start_ms && a.start_ms == b.start_ms && !seeds_differ && !ends_differ;
}

void KeepCountedRuns(std::vector<Run>& runs, std::vector<LeftOut>& left_out) {
  std::vector<Run> kept;
  std::multimap<double, size_t> by_start;
  for (Run& run : runs) {
    if (std::optional<LeftOut> reason = WhyNoRun(run)) {
      left_out.push_back(std::move(*reason));
      continue;
    }
    const auto [first, last] = by_start.equal_range(*run.start_ms);
    const auto copy =
        std::find_if(first, last, [&](const auto& entry) { return IsSameRun(kept[entry.second], run); });
    if (copy == last) {
      by_start.emplace(*run.start_ms, kept.size());
      kept.push_back(std::move(run));
      continue;
    }
    Run& best = kept[copy->second];
    if (Wholeness(run) > Wholeness(best)) std::swap(run, best);
    best.followed = best.followed || run.followed;
    best.copies.push_back(run.report.path);
    best.copies.insert(best.copies.end(), run.copies.begin(), run.copies.end());
    left_out.push_back({run.source(), Reason::kDuplicate, "it is the same run as " + best.source()});
  }
  std::erase_if(kept, [&](const Run& run) {
    if (!MayStillRun(run)) return false;
    left_out.push_back({run.source(), Reason::kUnfinished,
                        "it has no run_stop, and may still be running; once its file has long been silent, "
                        "it counts as a failed run"});
    return true;
  });
  runs = std::move(kept);
}

}  // namespace mlcomply::compliance
