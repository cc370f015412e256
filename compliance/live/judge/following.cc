#include "compliance/live/judge/following.h"

#include <chrono>
#include <cmath>
#include <thread>

#include "base/status.h"

namespace mlcomply::compliance {

bool Follow(LiveJob& job, Source& source, const Patience& patience,
            const std::function<void(const std::string&)>& on_notice) {
  using Clock = std::chrono::steady_clock;
  constexpr double kForNextTrial = 60;
  constexpr double kForEvaluation = 3600;
  const std::string& name = source.origin().name;
  std::set<std::string> said;
  const auto say = [&](const std::string& notice) {
    if (said.insert(notice).second) on_notice(name + ": " + notice);
  };
  const auto seconds_since = [](Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  };
  const auto needed_silence = [&]() -> double {
    if (source.runs().empty() || !source.runs().back().status().stopped) return INFINITY;
    SeenRun& last = source.runs().back();
    const auto passes = [&](SeenRun& run) {
      return run.overwritten || (run.verdict ? run.verdict->passed : job.Judge(source, run, true).passed);
    };
    if (last.status().ended) return 0;
    if (std::ranges::all_of(source.runs(), passes))
      return patience.idle_seconds.value_or(patience.settling_seconds);
    if (passes(last) || !last.run->AwaitsEvaluation()) return kForNextTrial;
    say("the run has stopped; waiting for its evaluation");
    return kForEvaluation;
  };
  double needed = INFINITY;
  auto grown_at = Clock::now();
  for (bool first = true;; first = false, std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    if (source.ReadOn() > 0) grown_at = Clock::now(), needed = needed_silence();
    if (!source.exists()) say("waiting for the file");
    if (std::ranges::any_of(source.runs(), &SeenRun::overwritten))
      say("the file was replaced or cut short; reading it anew");
    if (first && std::isfinite(needed) && needed != kForEvaluation) say("its run had already ended");
    job.Poll();
    if (job.doom()) return true;
    if (seconds_since(grown_at) >= std::min(needed, patience.idle_seconds.value_or(INFINITY)) ||
        !source.damage.empty())
      break;
  }
  source.Finish();
  if (source.runs().empty())
    throw Error(name + (source.exists() ? ": it has no MLPerf record; check the path, or wait longer"
                                        : ": there is no such file; check the path"));
  return false;
}

}  // namespace mlcomply::compliance
