// Lays out a log's lines so that kill -9 cuts none.
//
// Linux copies a write into a file page by page, and looks for a fatal signal before each page. So a write
// can end early only at a page boundary, and only a line that crosses one can be cut.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace mlcomply::internal {

inline constexpr size_t kPageBytes = 4096;  // PIPE_BUF is the same.

// A log of up to this size has just the bytes of the official logger, at the price of 256 short moments of
// risk.
inline constexpr uint64_t kUnpaddedBytes = uint64_t{1} << 20;

// A page is left with room for a line of this length, or with none.
inline constexpr size_t kReservedLineBytes = 512;

// Replaces `padded` with `lines`, which will begin at `offset` in their file. The last line that fits a page
// gets spaces up to that page's end.
void PadToPages(std::string_view lines, uint64_t offset, std::string& padded);

// Returns how much of unpadded `lines` to write at once. The piece crosses a page boundary only in its first
// line, which leaves a kill the least time.
size_t FilePieceLength(std::string_view lines, uint64_t offset);

// Does the same for a pipe, which takes up to a page whole, and unmixed with other writers.
size_t PipePieceLength(std::string_view lines);

}  // namespace mlcomply::internal
