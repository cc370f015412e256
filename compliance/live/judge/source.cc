#include "compliance/live/judge/source.h"

#include <fmt/format.h>

#include "base/files/file_times.h"

namespace mlcomply::compliance {

Source::Source(const LiveCheckers& checkers, Origin origin)
    : checkers_(checkers), origin_(std::move(origin)), file_(origin_.read_from) {
  Restart();
}

void Source::Restart() {
  logs_ = std::vector<Log>(checkers_.size());
  scanner_.emplace([this](const MarkedLine& line) { Accept(line); });
}

void Source::Accept(const MarkedLine& line) {
  size_t suite = 0;
  while (suite + 1 < checkers_.size() && !checkers_[suite]->ClaimsLine(line.text)) ++suite;
  Log& log = logs_[suite];
  if (!log.log)
    log.log = checkers_[suite]->Open(
        {is_file() ? origin_.name : "", origin_.is_for_one_run ? 0 : origin_.since_ms});
  if (!is_file()) now_ms_ = NowMs();
  const size_t known_runs = log.known_runs;
  log.log->Accept(line);
  NoteRuns(log);
  if (log.last == nullptr) return;
  log.last->last_record_ms = now_ms_;
  log.last->interrupted = false;
  if (line.offset >= origin_.earlier_bytes) return;
  const RunStatus& status = log.last->status();
  if (!(status.date_ms >= origin_.since_ms)) earlier_lines_ = line.number;
  // The first lines of a later run were held back, and have passed for the earlier run's.
  if (status.date_ms >= origin_.since_ms && log.known_runs > known_runs)
    earlier_lines_ = std::min(earlier_lines_, status.first_line - 1);
}

void Source::NoteRuns(Log& log) {
  for (; log.known_runs < log.log->runs().size(); ++log.known_runs) {
    if (log.last != nullptr) log.last->superseded = true;
    log.last = &runs_.emplace_back(
        SeenRun{log.log->runs()[log.known_runs], static_cast<int>(runs_.size()) + 1, now_ms_});
  }
}

size_t Source::ReadOn(size_t most) {
  constexpr double kLongestJobMs = 30 * 86'400e3;
  const bool first = !exists_ && bytes_read() == 0;
  size_t count = 0;
  const auto restart = [this] {
    Finish();
    for (SeenRun& run : runs_) {
      run.overwritten = run.overwritten || !run.superseded;
      run.reported = run.reported || IsEarlier(run);
      run.superseded = true;
    }
    origin_.earlier_bytes = earlier_lines_ = 0;
    damage.clear();
    Restart();
  };
  exists_ = file_.ReadOn(restart, [&](std::string_view bytes) {
    if (count == 0)
      now_ms_ = NowMs() - (first ? 1000 * std::max(0.0, SecondsSinceChange(origin_.read_from)) : 0);
    scanner_->Feed(bytes);
    return (count += bytes.size()) < most;
  });
  if (scanner_->oversized_line() != 0)
    damage = fmt::format("line {} has a record of over 16 MiB", scanner_->oversized_line());
  // What was there already is as old as it says, unless its clock is far out.
  for (SeenRun& run : runs_) {
    if (const double date = first && count < most ? run.status().date_ms.value_or(0) : 0;
        date < now_ms_ && date > now_ms_ - kLongestJobMs)
      run.last_record_ms = date;
  }
  return count;
}

void Source::Finish() {
  scanner_->Finish();
  for (Log& log : logs_) {
    if (log.log) log.log->Finish(), NoteRuns(log);
  }
}

std::string Source::NameOf(const SeenRun& run) const {
  return run.number == 1 ? origin_.name : fmt::format("{}#{}", origin_.name, run.number);
}

}  // namespace mlcomply::compliance
