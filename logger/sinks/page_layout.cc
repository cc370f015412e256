#include "logger/sinks/page_layout.h"

#include <algorithm>

namespace mlcomply::internal {
namespace {

size_t FirstLineLength(std::string_view lines) { return std::min(lines.find('\n'), lines.size() - 1) + 1; }

// Returns the length of the whole lines within the first `room` bytes.
size_t WholeLinesIn(std::string_view lines, size_t room) { return lines.substr(0, room).rfind('\n') + 1; }

size_t RoomInPage(uint64_t offset) { return (kPageBytes - offset % kPageBytes) % kPageBytes; }

}  // namespace

void PadToPages(std::string_view lines, uint64_t offset, std::string& padded) {
  padded.clear();
  while (!lines.empty()) {
    const size_t piece = FilePieceLength(lines, offset + padded.size());
    padded += lines.substr(0, piece);
    lines.remove_prefix(piece);
    const size_t room = RoomInPage(offset + padded.size());
    const size_t next = lines.empty() ? kReservedLineBytes : FirstLineLength(lines);
    if (room < next && next <= kPageBytes) padded.insert(padded.size() - 1, room, ' ');
  }
}

size_t FilePieceLength(std::string_view lines, uint64_t offset) {
  const size_t first = FirstLineLength(lines);
  return std::max(first, WholeLinesIn(lines, first + RoomInPage(offset + first)));
}

size_t PipePieceLength(std::string_view lines) {
  return std::max(FirstLineLength(lines), WholeLinesIn(lines, kPageBytes));
}

}  // namespace mlcomply::internal
