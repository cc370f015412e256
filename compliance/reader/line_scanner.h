#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace mlcomply::compliance {

// A line of a log that may hold a record.
struct MarkedLine {
  std::string_view text;  // From its first ":::ML" to its end, without the line end.
  int64_t number;         // From 1, counting every line.
  bool terminated;        // False for a last line without a line end.
  bool may_have_second_marker = true;
  int64_t offset = 0;  // The text begins at this byte of the stream.
};

// Whether a file that begins so is UTF-16, in which no marker is found.
bool LooksLikeUtf16(std::string_view beginning);

// Finds the marked lines in a stream of bytes that arrives in any pieces. Other lines cost no
// memory, whatever their length.
//
// LF and CR both end a record. Lines are numbered as grep and editors number them, by LF, so that a
// progress bar's CRs do not count; in a stream that has no LF in its first MiB, by CR.
class LineScanner {
 public:
  explicit LineScanner(std::function<void(const MarkedLine&)> on_line) : on_line_(std::move(on_line)) {}

  void Feed(std::string_view bytes);
  void Finish();

  // What it has been fed and has not yet passed on or over.
  std::string_view unfinished() const { return carried_; }

  // The next marked line has at least this number.
  int64_t line() const { return number_; }

  // The line of a record over kMaxRecordBytes, after which nothing more is read; or 0.
  int64_t oversized_line() const { return oversized_line_; }

 private:
  void Scan(std::string_view bytes);
  size_t ScanWhole(std::string_view bytes, int64_t offset);
  void Emit(std::string_view text, bool terminated, bool may_have_second_marker, int64_t offset);

  std::function<void(const MarkedLine&)> on_line_;
  char counted_end_ = 0;  // Unknown at first; `carried_` then holds all that has come.
  std::string carried_;   // An unfinished marked line, or what may be the start of a marker.
  int64_t scanned_ = 0;   // So many bytes have been scanned, with those of `carried_`.
  int64_t number_ = 1;
  int64_t oversized_line_ = 0;
};

}  // namespace mlcomply::compliance
