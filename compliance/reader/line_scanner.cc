#include "compliance/reader/line_scanner.h"

#include <cstring>
#include <utility>

#include "logger/json/value.h"

namespace mlcomply::compliance {
namespace {

constexpr std::string_view kStem = ":::ML";
constexpr size_t kLookAheadBytes = size_t{1} << 20;
constexpr size_t kNone = std::string_view::npos;

size_t FindStem(std::string_view bytes, size_t from) {
  const void* found = memmem(bytes.data() + from, bytes.size() - from, kStem.data(), kStem.size());
  return found == nullptr ? kNone : static_cast<const char*>(found) - bytes.data();
}

// In windows, so that a file of CRs alone is not searched to its end for each line.
size_t FindLineEnd(std::string_view bytes, size_t from) {
  constexpr size_t kWindow = 512;
  for (; from < bytes.size(); from += kWindow) {
    const std::string_view window = bytes.substr(from, kWindow);
    const size_t feed = window.find('\n');
    if (const size_t end = std::min(feed, window.substr(0, feed).find('\r')); end != kNone) return from + end;
  }
  return kNone;
}

int64_t Count(std::string_view bytes, char end) {
  int64_t count = 0;
  for (size_t at = bytes.find(end); at != kNone; at = bytes.find(end, at + 1)) ++count;
  return count;
}

}  // namespace

void LineScanner::Feed(std::string_view bytes) {
  if (counted_end_ == 0) {
    if (bytes.substr(0, kLookAheadBytes - carried_.size()).find('\n') != kNone) {
      counted_end_ = '\n';
    } else if (carried_.size() + bytes.size() < kLookAheadBytes) {
      carried_ += bytes;
      return;
    } else {
      counted_end_ = carried_.find('\r') != kNone ||
                             bytes.substr(0, kLookAheadBytes - carried_.size()).find('\r') != kNone
                         ? '\r'
                         : '\n';
    }
    Scan(std::exchange(carried_, {}));
  }
  Scan(bytes);
}

void LineScanner::Finish() {
  if (counted_end_ == 0) {
    counted_end_ = '\r';
    Scan(std::exchange(carried_, {}));
  }
  if (carried_.starts_with(kStem)) Emit(carried_, false);
  carried_.clear();
}

void LineScanner::Scan(std::string_view bytes) {
  if (oversized_line_ != 0) return;
  if (!carried_.empty()) {
    const size_t end = FindLineEnd(bytes, 0);
    const bool in_record = carried_.starts_with(kStem);
    const size_t taken = end == kNone ? bytes.size() : end + 1;
    carried_ += bytes.substr(0, taken);
    bytes.remove_prefix(taken);
    if (end != kNone || !in_record) carried_.erase(0, ScanWhole(carried_));
  }
  carried_ += bytes.substr(ScanWhole(bytes));
  if (carried_.size() > kMaxRecordBytes && oversized_line_ == 0) oversized_line_ = number_;
}

// Returns how many bytes it is done with.
size_t LineScanner::ScanWhole(std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    size_t start = FindStem(bytes, done);
    const size_t end = start == kNone ? kNone : FindLineEnd(bytes, start);
    if (start == kNone) {
      start = bytes.size() - std::min(bytes.size() - done, kStem.size() - 1);
      while (!kStem.starts_with(bytes.substr(start))) ++start;
    }
    number_ += Count(bytes.substr(done, start - done), counted_end_);
    if (end == kNone) return start;
    Emit(bytes.substr(start, end - start), true);
    done = end;
  }
  return bytes.size();
}

void LineScanner::Emit(std::string_view text, bool terminated) {
  if (oversized_line_ == 0 && text.size() > kMaxRecordBytes) oversized_line_ = number_;
  if (oversized_line_ == 0) on_line_({text, number_, terminated});
}

}  // namespace mlcomply::compliance
