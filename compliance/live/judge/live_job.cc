#include "compliance/live/judge/live_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files/file_times.h"
#include "base/text/figures.h"
#include "compliance/findings/causes.h"

namespace mlcomply::compliance {
namespace {

// The next lines may show that a finding comes from mixing two runs, or that another copy has what it misses.
constexpr double kHoldMs = 200;
// The other copies of a run have this long to catch up.
constexpr double kCatchUpMs = 1000;

bool IsDamage(const Finding& finding) {
  return finding.severity == Severity::kError &&
         (finding.Is(RuleId::kMalformedRecord) || finding.Is(RuleId::kUnreadableFile));
}

}  // namespace

std::optional<Finding> FindSilence(const SeenRun& run) {
  const double seconds = (NowMs() - run.last_record_ms) / 1000;
  if (run.superseded || run.interrupted || run.status().stopped || seconds <= run.status().patience_seconds)
    return std::nullopt;
  return MakeFinding(RuleId::kSilentRun,
                     {.message = fmt::format("the run has logged no record for over {}",
                                             ShowDuration(run.status().patience_seconds)),
                      .help = "see whether it hangs, as in a collective that waits for a dead rank"});
}

void LiveJob::Remove(const Source& source) {
  sources_.remove_if([&](const Source& each) { return &each == &source; });
}

// The fullest comes first, and of equals the one that was found first.
std::vector<LiveJob::Copy> LiveJob::CopiesOf(Copy copy) {
  const std::string identity = copy.run->status().identity;
  std::vector<Copy> copies;
  for (Source& source : sources_) {
    for (SeenRun& run : source.runs()) {
      if (&run == copy.run || (&source != copy.source && !run.reported && !identity.empty() &&
                               run.status().identity == identity && !source.IsEarlier(run)))
        copies.push_back({&source, &run});
    }
  }
  std::ranges::stable_sort(copies, std::greater(), [](Copy each) { return each.run->status().records; });
  return copies;
}

// A source in which no run starts, beside one in which some do, holds a helper's records or another rank's.
bool LiveJob::IsFragment(Copy copy) {
  const auto has_start = [](Source& source) {
    return std::ranges::any_of(source.runs(), [&](const SeenRun& run) {
      return !run.status().identity.empty() && !source.IsEarlier(run);
    });
  };
  return !has_start(*copy.source) && std::ranges::any_of(sources_, has_start);
}

void LiveJob::Tell(const Finding& finding, const Source& source) {
  if (told_
          .insert(fmt::format("{} {} {}", static_cast<int>(finding.severity), finding.rule,
                              HasOneCauseForAllKeys(finding) ? "" : finding.message))
          .second)
    listener_.on_finding(finding, source.origin().name);
}

void LiveJob::TakeFindings(Copy copy, double now_ms) {
  std::vector<LiveFinding> findings = copy.run->run->TakeFindings();
  if (copy.source->IsEarlier(*copy.run)) return;
  for (const std::string& notice : copy.run->run->TakeNotices()) {
    if (told_.insert(copy.run->status().identity + notice).second) listener_.on_notice(notice);
  }
  if (const std::optional<Finding> silence = FindSilence(*copy.run);
      silence && silent_.insert(copy.run).second)
    findings.push_back({*silence, false, true});
  for (LiveFinding& finding : findings) {
    if (!finding.needs_whole_log) Tell(finding.finding, *copy.source);
    held_.push_back({copy, std::move(finding), now_ms + kHoldMs});
  }
}

void LiveJob::Decide(const Held& held) {
  const auto& [source, run] = held.copy;
  const Finding& finding = held.finding.finding;
  if (held.finding.needs_whole_log) {
    // A run that has died may be followed by one that logs elsewhere.
    const auto is_busier = [&, silent = run](Source& other) {
      return !other.runs().empty() &&
             other.runs().back().last_record_ms > silent->last_record_ms + kCatchUpMs;
    };
    if (one_rank_ || IsFragment(held.copy) || CopiesOf(held.copy).front().run != run ||
        (finding.Is(RuleId::kSilentRun) && std::ranges::any_of(sources_, is_busier)))
      return;
    const auto is_it = [&](const Finding& each) {
      return each.rule == finding.rule && each.key == finding.key;
    };
    // What was missing may have come meanwhile.
    if (!finding.Is(RuleId::kSilentRun) &&
        std::ranges::none_of(run->run->Judge(LiveRun::Extent::kSoFar).findings, is_it))
      return;
    Tell(finding, *source);
  }
  const RunStatus& status = run->status();
  // A script may copy the log of an earlier job.
  const bool is_copy =
      source->is_file() && status.stopped && status.date_ms < source->origin().since_ms - 60'000;
  // If the fault is still there, the next run will show it.
  const bool is_past = run->superseded || run->interrupted || source->IsEarlier(finding.line);
  const bool is_lost = std::ranges::count(stop_on_, finding.rule) > 0;
  if (!doom_ && !status.mixed && !is_copy && !is_past && (held.finding.dooms_job || is_lost))
    doom_ = {source, run, finding};
}

void LiveJob::Poll() {
  const double now_ms = NowMs();
  for (Source& source : sources_) {
    for (SeenRun& run : source.runs()) {
      if (!run.reported) TakeFindings({&source, &run}, now_ms);
    }
  }
  std::erase_if(held_, [&](const Held& held) {
    return std::abs(held.due_ms - kHoldMs - now_ms) >= kHoldMs && (Decide(held), true);
  });
  for (Source& source : sources_) {
    for (SeenRun& run : source.runs()) {
      if (!run.reported && (run.superseded || run.status().ended) &&
          now_ms > run.last_record_ms + kCatchUpMs && held_.empty())
        Conclude({&source, &run});
    }
  }
}

void LiveJob::Interrupt() {
  ClearDoom();
  for (Source& source : sources_) {
    for (SeenRun& run : source.runs()) run.interrupted = true;
  }
}

void LiveJob::Finish() {
  for (Source& source : sources_) {
    source.Finish();
    for (SeenRun& run : source.runs()) {
      if (!run.reported) TakeFindings({&source, &run}, 0);
    }
  }
  held_.clear();
  for (Source& source : sources_) {
    for (SeenRun& run : source.runs()) {
      if (!run.reported) Conclude({&source, &run});
    }
  }
}

Answer LiveJob::Judge(Source& source, SeenRun& run, bool whole) const {
  Answer answer = run.run->Judge(!whole      ? LiveRun::Extent::kSoFar
                                 : one_rank_ ? LiveRun::Extent::kOneRank
                                             : LiveRun::Extent::kWhole);
  answer.path = source.NameOf(run);
  const auto fail = [&](RuleId rule, std::string message, const char* help) {
    answer.findings.push_back(
        MakeFinding(rule, Severity::kError, {.message = std::move(message), .help = help}));
    answer.passed = false;
  };
  if (!source.damage.empty() && !run.superseded)
    fail(RuleId::kUnreadableFile, "the log is not whole: " + source.damage,
         "remove the cause, and run again");
  const SeenRun& first = source.runs().front();
  if (&first != &run && !first.overwritten &&
      (source.origin().is_loggers_own || (source.origin().is_for_one_run && source.IsEarlier(first))))
    fail(RuleId::kSecondAttempt, source.origin().name + " also holds an earlier launch",
         "give each run a file of its own; `mlcomply assemble` takes this one apart");
  for (Finding& finding : answer.findings) finding.file = source.origin().name;
  return answer;
}

// The run passes if a copy does, since that one can be submitted, unless another copy is damaged.
void LiveJob::Conclude(Copy copy) {
  const std::vector<Copy> copies = CopiesOf(copy);
  for (const Copy each : copies) each.run->reported = true;
  const Copy fullest = copies.front();
  const RunStatus& status = fullest.run->status();
  if (copy.source->IsEarlier(*copy.run)) return;
  if (IsFragment(copy))
    return listener_.on_notice(fmt::format("{}: no run starts there, so its {} got no verdict",
                                           copy.source->origin().name, Counted(status.records, "record")));
  if (fullest.run->overwritten && !status.stopped)
    return listener_.on_notice(
        fullest.source->NameOf(*fullest.run) +
        ": the file was replaced before the run's end was read, so there is no verdict");
  const auto rank = [&](Copy each) {
    const bool damaged = std::ranges::any_of(each.run->verdict->findings, IsDamage) ||
                         (status.stopped && !each.run->status().stopped && !each.run->overwritten);
    return damaged ? 0 : each.run->verdict->passed ? 1 : 2;
  };
  for (const Copy each : copies) each.run->verdict = Judge(*each.source, *each.run, true);
  const Copy chosen = *std::ranges::min_element(copies, {}, rank);
  Answer& verdict = *chosen.run->verdict;
  // A list of all that an unfinished log lacks would bury the job's own error.
  const bool unfinished = !chosen.run->status().stopped && !verdict.passed;
  for (const Finding& finding :
       unfinished ? chosen.run->run->Judge(LiveRun::Extent::kSoFar).findings : verdict.findings) {
    if (!unfinished || finding.severity == Severity::kError) Tell(finding, *chosen.source);
  }
  if (unfinished) listener_.on_notice(verdict.path + ": the log ends before the run does");
  for (const Copy each : copies) {
    const Answer& other = *each.run->verdict;
    if (verdict.passed && !other.passed)
      listener_.on_notice(fmt::format("{} holds the same run, but would fail: {}", other.path,
                                      std::ranges::min(other.findings, {}, &Finding::severity).message));
    if (verdict.passed && other.passed && each.source->is_file() && each.run->number == 2 &&
        !each.source->runs().front().overwritten)
      listener_.on_notice(each.source->origin().name +
                          " holds several runs, so it fails as one log; `mlcomply assemble` takes it apart");
  }
  if (one_rank_ && verdict.passed && !chosen.run->run->Judge(LiveRun::Extent::kWhole).passed)
    return listener_.on_notice(
        fmt::format("INCOMPLETE {}: this rank's part has no error; run `mlcomply check` on the job's output",
                    verdict.path));
  ++(verdict.passed ? tally_.passed : tally_.failed);
  listener_.on_verdict(verdict);
}

}  // namespace mlcomply::compliance
