#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <streambuf>
#include <string>

#include "base/status.h"
#include "logger/sinks/log_file.h"

namespace mlcomply::internal {

// How long to wait for the reader of a full pipe or a stopped terminal. Empty means for ever.
using Timeout = std::optional<std::chrono::milliseconds>;

// A stream buffer that passes only whole lines to a file. Lines that a full disk refuses are kept, up to
// 64 MiB, and written when there is room again.
class LineBuffer : public std::streambuf {
 public:
  // The file must outlive the buffer.
  explicit LineBuffer(LogFile& file) : file_(file) {}

  // Whether another line fits. If not, that line is counted as lost.
  bool MakeRoom();

  // Whether so much waits that it should be drained now.
  bool IsDue() const;

  // Writes every waiting line. With a timeout it stops when that has passed or a signal has come, and the
  // buffer is then behind, which is no failure.
  Status Drain(Timeout timeout);
  bool behind() const { return behind_; }

  // Drains for the last time, and fails with the number of lines that are not written.
  Status Finish(Timeout timeout);

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int_type overflow(int_type c) override;

 private:
  // These return errno, or 0.
  int WriteToFile();
  int WriteToStream(Timeout timeout);

  size_t TakeBackTornLine(size_t written);

  LogFile& file_;
  std::string waiting_;
  std::string padded_;
  int error_ = 0;
  bool behind_ = false;
  uint64_t lost_lines_ = 0;
};

}  // namespace mlcomply::internal
