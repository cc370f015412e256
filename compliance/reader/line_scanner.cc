#include "compliance/reader/line_scanner.h"

#include <algorithm>
#include <utility>

#include "base/byte_block.h"
#include "base/json/value.h"

namespace mlcomply::compliance {
namespace {

constexpr std::string_view kStem = ":::ML";
constexpr size_t kLookAheadBytes = size_t{1} << 20;
constexpr size_t kNone = std::string_view::npos;

// The lanes at which a stem may begin. It reads 19 bytes.
ByteMask StemLanes(const char* at) { return (LoadBlock(at) == ':') & (LoadBlock(at + 3) == 'M'); }

// Where the next stem begins, or the part of one that the bytes end with, or else their end. Adds the
// line ends before it to `lines`.
size_t FindStem(std::string_view bytes, size_t at, char counted_end, int64_t& lines) {
  constexpr size_t kStride = 64;
  constexpr int kStridesPerCount = 31;  // A lane counts up to 127.
  while (at < bytes.size()) {
    if (bytes[at] == ':' && kStem.starts_with(bytes.substr(at, kStem.size()))) return at;
    if (bytes[at++] == counted_end) ++lines;
    if (at < bytes.size() && bytes[at] == ':') continue;
    ByteMask ends = {};
    for (int i = 0; i < kStridesPerCount && at + kStride + kStem.size() <= bytes.size(); ++i, at += kStride) {
      const char* from = bytes.data() + at;
      if (FirstLane(StemLanes(from) | StemLanes(from + 16) | StemLanes(from + 32) | StemLanes(from + 48)) <
          16)
        break;
      for (size_t offset = 0; offset < kStride; offset += 16)
        ends -= LoadBlock(from + offset) == static_cast<unsigned char>(counted_end);
    }
    for (int lane = 0; lane < 16; ++lane) lines += ends[lane];
    for (const size_t limit = std::min(bytes.size(), at + kStride); at < limit && bytes[at] != ':'; ++at)
      lines += bytes[at] == counted_end ? 1 : 0;
  }
  return bytes.size();
}

// Sets `may_have_second_marker` if a stem begins on the way.
size_t FindLineEnd(std::string_view bytes, size_t at, bool& may_have_second_marker) {
  for (; at < bytes.size(); ++at) {
    at = SkipBlocks(bytes.data() + at, bytes.data() + bytes.size(), 16 + kStem.size(),
                    [](const char* from) { return (LoadBlock(from) <= '\r') | StemLanes(from); }) -
         bytes.data();
    if (bytes[at] == '\n' || bytes[at] == '\r') return at;
    may_have_second_marker = may_have_second_marker || bytes.substr(at).starts_with(kStem);
  }
  return kNone;
}

}  // namespace

bool LooksLikeUtf16(std::string_view beginning) {
  beginning = beginning.substr(0, 64);
  const auto zeros = static_cast<size_t>(std::ranges::count(beginning, '\0'));
  return beginning.starts_with("\xFF\xFE") || beginning.starts_with("\xFE\xFF") ||
         (zeros > 1 && zeros == beginning.size() / 2);
}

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
  if (carried_.starts_with(kStem)) Emit(carried_, false, true, scanned_ - std::ssize(carried_));
  carried_.clear();
}

void LineScanner::Scan(std::string_view bytes) {
  if (oversized_line_ != 0) return;
  if (!carried_.empty()) {
    bool may_have_second_marker = false;
    const size_t end = FindLineEnd(bytes, 0, may_have_second_marker);
    const bool in_record = carried_.starts_with(kStem);
    const size_t taken = end == kNone ? bytes.size() : end + 1;
    carried_ += bytes.substr(0, taken);
    bytes.remove_prefix(taken);
    scanned_ += static_cast<int64_t>(taken);
    if (end != kNone || !in_record) carried_.erase(0, ScanWhole(carried_, scanned_ - std::ssize(carried_)));
  }
  carried_ += bytes.substr(ScanWhole(bytes, scanned_));
  scanned_ += std::ssize(bytes);
  if (carried_.size() > kMaxRecordBytes && oversized_line_ == 0) oversized_line_ = number_;
}

// Returns how many bytes it is done with.
size_t LineScanner::ScanWhole(std::string_view bytes, int64_t offset) {
  for (size_t done = 0; done < bytes.size();) {
    const size_t start = FindStem(bytes, done, counted_end_, number_);
    bool may_have_second_marker = false;
    const size_t end = FindLineEnd(bytes, start + 1, may_have_second_marker);
    if (end == kNone) return start;
    Emit(bytes.substr(start, end - start), true, may_have_second_marker,
         offset + static_cast<int64_t>(start));
    done = end;
  }
  return bytes.size();
}

void LineScanner::Emit(std::string_view text, bool terminated, bool may_have_second_marker, int64_t offset) {
  if (oversized_line_ == 0 && text.size() > kMaxRecordBytes) oversized_line_ = number_;
  if (oversized_line_ == 0) on_line_({text, number_, terminated, may_have_second_marker, offset});
}

}  // namespace mlcomply::compliance
