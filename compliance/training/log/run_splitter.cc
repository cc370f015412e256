#include "compliance/training/log/run_splitter.h"

#include <utility>

#include "compliance/reader/record_parser.h"

namespace mlcomply::compliance {

void RunSplitter::Accept(const MarkedLine& line) {
  for (const LineFormat format : {LineFormat::kMllog, LineFormat::kV06, LineFormat::kV05}) {
    const std::string_view record = FindRecord(line.text, format);
    if (record.empty()) continue;
    const bool readable =
        !ParseRecord(record, format, event_, [](std::string_view /*key*/) { return false; });
    // A job may print lines of an older format beside its records. They are no part of its runs' course.
    if (readable && (!format_ || format > *format_)) detector_ = {}, format_ = format;
    return Accept(line, readable && format == format_ ? &event_ : nullptr, format);
  }
  Accept(line, nullptr, LineFormat::kMllog);
}

void RunSplitter::Accept(const MarkedLine& line, const Event* event, LineFormat format) {
  constexpr size_t kMaxHeldBytes = size_t{4} << 20;
  using Verdict = RelaunchDetector::Verdict;
  Verdict verdict = held_.empty() ? Verdict::kSameRun : Verdict::kUndecided;
  if (event != nullptr) verdict = detector_.Accept(*event, format);
  if (verdict == Verdict::kSameRun || held_bytes_ > kMaxHeldBytes) Finish();
  if (verdict == Verdict::kSameRun) return on_line_(line);
  held_.push_back({std::string(line.text), line,
                   event != nullptr ? Event{.key = event->key, .time_ms = event->time_ms} : Event()});
  held_bytes_ += line.text.size() + sizeof(HeldLine);
  if (verdict == Verdict::kUndecided) return;
  held_.front().line.text = held_.front().text;
  on_new_run_(held_.front().line);
  detector_ = {};
  for (const HeldLine& held : held_) detector_.Accept(held.event, format);
  Finish();
}

void RunSplitter::Finish() {
  if (held_.empty()) return;
  held_bytes_ = 0;
  for (HeldLine& held : std::exchange(held_, {})) {
    held.line.text = held.text;
    on_line_(held.line);
  }
}

}  // namespace mlcomply::compliance
