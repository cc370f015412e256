#include "compliance/cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fmt/ranges.h>
#include <iostream>
#include <map>
#include <system_error>
#include <utility>

#include "base/status.h"
#include "base/text/figures.h"
#include "base/text/printable.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {
namespace {

using namespace std::chrono_literals;

bool IsTerminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Error Unwritable(const std::string& path) {
  return Error(path + ": cannot write it: " + std::generic_category().message(errno) +
               "; give --log_output another path");
}

std::string DescribeSkipped(const std::vector<SkippedPath>& skipped) {
  std::map<SkipReason, int> counts;
  for (const SkippedPath& each : skipped) ++counts[each.reason];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [reason, count] : counts)
    parts.push_back(fmt::format("{} {}", count, SkipReasonName(reason)));
  return skipped.empty()
             ? ""
             : fmt::format("; {} skipped: {}", Counted(std::ssize(skipped), "path"), fmt::join(parts, ", "));
}

}  // namespace

void PrintNotice(std::string_view message) {
  std::cerr << EscapeMarkers("mlcomply: " + Printable(message) + "\n");
}

Console::Console(const CommandInfo& command, ConsoleOptions options)
    : command_(command),
      options_(std::move(options)),
      colour_(IsTerminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr),
      bar_wanted_(IsTerminal(STDERR_FILENO) && !options_.quiet),
      next_bar_(std::chrono::steady_clock::now() + 100ms) {
  if (options_.log_output.empty()) return;
  RefuseToOverwriteLog(options_.log_output, "--log_output");
  // As with the official flag, the runs of a loop add up in one file.
  copy_.open(options_.log_output, std::ios::app);
  if (!copy_) throw Unwritable(options_.log_output);
}

void Console::Write(std::string_view text, std::string_view without_colour) {
  if (bar_shown_ && isatty(STDOUT_FILENO) != 0) HideProgress();
  std::cout << text;
  if (copy_.is_open()) copy_ << without_colour;
}

void Console::Write(const Answer& answer) {
  const std::string& format = options_.format;
  std::string text = format == "json"       ? RenderJson(answer)
                     : format == "markdown" ? RenderMarkdown(answer)
                     : format == "github"   ? RenderGithub(answer)
                                            : RenderText(answer, false);
  if (format == "text" && !answer.is_verdict && std::exchange(described_, true)) text.insert(0, "\n");
  Write(format == "text" && colour_ && answer.is_verdict ? RenderText(answer, true) : text, text);
}

// A round's submissions wait for the overview that comes before them.
void Console::Print(const Answer& answer) {
  for (size_t i = 0; i < answer.findings.size() && hint_.empty() && options_.format != "json"; ++i)
    hint_ = ExplainHint(answer.findings[i]);
  if (command_.name == "audit" && (options_.format == "text" || options_.format == "markdown"))
    return held_.push_back(answer);
  Write(answer);
}

void Console::Notify(const std::string& message) {
  if (options_.quiet) return;
  HideProgress();
  PrintNotice(message);
}

void Console::ReportError(const std::string& message) {
  HideProgress();
  PrintNotice("error: " + message);
  if (copy_.is_open() && options_.format == "text")
    copy_ << EscapeMarkers("mlcomply: error: " + Printable(message) + "\n");
}

// A source tree has thousands of files that nobody takes for logs.
void Console::NameSkipped(const std::vector<SkippedPath>& skipped) {
  constexpr int kNamedPerReason = 20;
  std::map<SkipReason, int> counts;
  for (const auto& [path, reason, cause] : skipped) {
    const bool may_be_log = reason != SkipReason::kNotARun &&
                            (path.ends_with(".log") || path.ends_with(".out") || path.ends_with(".txt"));
    if (++counts[reason] <= kNamedPerReason || may_be_log) Notify(fmt::format("skipped {}: {}", path, cause));
  }
}

void Console::ShowProgress(size_t done, size_t all) {
  constexpr size_t kWidth = 30;
  if (!bar_wanted_ || done == all) return HideProgress();
  if (!bar_shown_ && std::chrono::steady_clock::now() < next_bar_) return;
  const size_t filled = kWidth * done / all;
  std::cerr << fmt::format("\r[{}{}] {}/{}", std::string(filled, '#'), std::string(kWidth - filled, ' '),
                           done, all);
  bar_shown_ = true;
}

void Console::HideProgress() {
  if (std::exchange(bar_shown_, false)) std::cerr << "\r\033[K";
}

void Console::Close(const Outcome& outcome) {
  HideProgress();
  NameSkipped(outcome.skipped);
  if (held_.size() > 1) {
    const Table index = IndexOf(held_, std::string(command_.noun));
    const std::string text = options_.format == "text" ? RenderText(index) + "\n"
                                                       : "## All submissions\n\n" + RenderMarkdown(index);
    Write(text, text);
  }
  for (const Answer& answer : held_) Write(answer);
  const auto unchecked = std::ssize(outcome.errors);
  const auto all = outcome.passed + outcome.failed + unchecked;
  const std::string summary = fmt::format(
      "{}: {} passed, {} failed{}{}", Counted(all, command_.noun), outcome.passed, outcome.failed,
      unchecked > 0 ? fmt::format(", {} not checked", unchecked) : "", DescribeSkipped(outcome.skipped));
  if (command_.formats == kVerdictFormats && options_.format != "json") {
    if (all > 1 || !outcome.skipped.empty()) Write(summary + "\n", summary + "\n");
  } else if (command_.formats == kVerdictFormats && !outcome.skipped.empty()) {
    PrintNotice(summary);
  }
  std::cout.flush();
  if (!hint_.empty()) Notify(hint_);
  if (copy_.is_open() && !copy_.flush()) throw Unwritable(options_.log_output);
}

}  // namespace mlcomply::compliance
