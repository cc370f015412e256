#include "compliance/live/cluster/job_table.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "base/files/relative_path.h"
#include "base/text/figures.h"
#include "base/text/strings.h"
#include "compliance/render/formats.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance {
namespace {

Value::Object ToJsonObject(const JobRow& row) {
  const RunStatus& status = row.status;
  return {{"path", OrNull(row.path)},
          {"job", OrNull(row.job)},
          {"run", row.run == 0 ? Value() : Value(row.run)},
          {"state", row.state},
          {"verdict", row.verdict ? Verdict(row.verdict->passed) : Value()},
          {"partial", row.partial},
          {"progress", OrNull(status.progress)},
          {"expected_progress", OrNull(status.expected_progress)},
          {"unit", OrNull(status.unit)},
          {"quality", status.quality ? Value(*status.quality) : Value()},
          {"throughput", OrNull(status.throughput)},
          {"seconds_left", OrNull(status.seconds_left)},
          {"seconds_since_record", OrNull(row.silence_seconds)},
          {"earlier_runs", Value::Object{{"passed", row.earlier.passed}, {"failed", row.earlier.failed}}},
          {"findings", row.verdict ? FindingsToJson(row.verdict->findings, row.path) : Value::Array()}};
}

std::string VerdictCell(const JobRow& row) {
  if (!row.verdict) return "";
  std::string cell = !row.verdict->passed ? "FAIL" : row.partial ? "ok so far" : "PASS";
  if (!row.verdict->passed && row.state != "died")
    cell += " " + std::ranges::min(row.verdict->findings, {}, &Finding::severity).rule;
  for (const Finding& finding : row.verdict->findings) {
    const bool is_lost = finding.Is(RuleId::kDiverged) || finding.Is(RuleId::kUncoveredBatch) ||
                         finding.Is(RuleId::kMissingSeed) || finding.Is(RuleId::kSilentRun);
    if (row.verdict->passed && is_lost) cell += ", but " + finding.rule;
  }
  const auto [passed, failed] = row.earlier;
  return passed + failed == 0 ? cell
                              : fmt::format("{}; {} of {} before passed", cell, passed, passed + failed);
}

Table TableOf(const std::vector<JobRow>& rows) {
  Table table{{{"job"},
               {"log"},
               {"state"},
               {"run", true},
               {"quality", true},
               {"per second", true},
               {"progress", true},
               {"left", true},
               {"last record", true},
               {"verdict"}}};
  for (const JobRow& row : rows) {
    const RunStatus& status = row.status;
    const std::string progress =
        status.progress && status.expected_progress > 0
            ? fmt::format("{:.0f}%", 100 * *status.progress / *status.expected_progress)
            : FigureOrEmpty(status.progress);
    table.rows.push_back(
        {row.job, row.path.starts_with('/') && IsWithin(row.path, ".") ? PathFrom(".", row.path) : row.path,
         row.state, row.run == 0 ? "" : std::to_string(row.run),
         status.quality ? fmt::format("{:.4g}", *status.quality) : "",
         status.throughput ? ShowFigure(*status.throughput < 1000 ? std::round(*status.throughput * 100) / 100
                                                                  : std::round(*status.throughput))
                           : "",
         progress, status.seconds_left ? ShowDuration(*status.seconds_left) : "",
         row.silence_seconds ? ShowDuration(*row.silence_seconds) + " ago" : "", VerdictCell(row)});
  }
  if (std::ranges::all_of(rows, [](const JobRow& row) { return row.job.empty(); })) {
    table.columns.erase(table.columns.begin());
    for (auto& cells : table.rows) cells.erase(cells.begin());
  }
  return table;
}

}  // namespace

void JobTable::Erase() {
  if (drawn_lines_ > 0)
    std::cout << fmt::format("\033[{}F\033[J", std::exchange(drawn_lines_, 0)) << std::flush;
}

void JobTable::Say(const std::string& text) {
  Erase();
  std::cerr << text;
}

void JobTable::Show(const std::vector<JobRow>& rows, bool last) {
  std::vector<JobRow> changed;
  for (const JobRow& row : rows) {
    const std::string state =
        fmt::format("{} {} {} {} {}", row.state, row.run, row.status.progress.value_or(0),
                    row.status.quality.value_or(0), VerdictCell(row));
    if (std::exchange(printed_[row.job.empty() ? row.path : row.job], state) != state || redraws_)
      changed.push_back(row);
  }
  if (json_) {
    for (const JobRow& row : changed) std::cout << RenderJsonLine(ToJsonObject(row));
  } else if (!redraws_ || last) {
    Erase();
    if (!changed.empty()) std::cout << RenderText(TableOf(changed));
  } else {
    winsize size{24, 80, 0, 0};
    if (winsize real{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &real) == 0 && real.ws_row > 3) size = real;
    // A table that is taller than the terminal could not be erased, so the jobs that are over make room.
    std::stable_partition(changed.begin(), changed.end(),
                          [&](const JobRow& row) { return rows.size() + 3 <= size.ws_row || row.partial; });
    changed.resize(std::min<size_t>(changed.size(), size.ws_row - 3));
    const std::string text =
        RenderText(TableOf(changed)) +
        (changed.size() < rows.size() ? fmt::format("  and {} more\n", rows.size() - changed.size()) : "");
    // The terminal is told not to wrap lines, for the same reason.
    std::cout << (drawn_lines_ > 0 ? fmt::format("\033[{}F", drawn_lines_) : "") << "\033[?7l"
              << "\033[K" << ReplaceAll(text, "\n", "\n\033[K") << "\033[J\033[?7h";
    drawn_lines_ = std::ranges::count(text, '\n');
  }
  std::cout << std::flush;
}

}  // namespace mlcomply::compliance
