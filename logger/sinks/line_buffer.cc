#include "logger/sinks/line_buffer.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/files/write_signal_guard.h"
#include "logger/sinks/page_layout.h"

namespace mlcomply::internal {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kDrainBytes = size_t{256} << 10;
constexpr size_t kMaxWaitingBytes = size_t{64} << 20;
// Past this, a slow reader is waited for whatever the timeout, so that no line is lost to it.
constexpr size_t kMaxBehindBytes = kMaxWaitingBytes / 2;

std::string_view CureFor(int error) {
  if (error == ENOSPC || error == EDQUOT) return "free some space, and the waiting records will follow";
  if (error == EFBIG) return "raise the file size limit (ulimit -f)";
  if (error == EPIPE) return "the reader has gone; log to a file instead";
  if (error == EBADF) return "the program has closed it; leave it open while the log lasts";
  return "log to another place";
}

bool HasFileSizeLimit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

// It is also true if a write would fail at once, and false if a signal comes.
bool BecomesWritable(int descriptor, std::optional<Clock::time_point> deadline) {
  const int64_t ms =
      deadline ? std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now()).count() : -1;
  pollfd writable{descriptor, POLLOUT, 0};
  return (!deadline || ms > 0) && poll(&writable, 1, static_cast<int>(ms)) > 0;
}

}  // namespace

std::streamsize LineBuffer::xsputn(const char* text, std::streamsize size) {
  waiting_.append(text, size);
  return size;
}

LineBuffer::int_type LineBuffer::overflow(int_type c) {
  if (c != traits_type::eof()) waiting_ += traits_type::to_char_type(c);
  return traits_type::not_eof(c);
}

bool LineBuffer::MakeRoom() {
  if (waiting_.size() < kMaxWaitingBytes) return true;
  ++lost_lines_;
  return false;
}

bool LineBuffer::IsDue() const {
  return error_ == 0 && waiting_.size() >= (behind_ ? kMaxBehindBytes : kDrainBytes);
}

Status LineBuffer::Drain(Timeout timeout) {
  if (waiting_.size() >= kMaxBehindBytes) timeout.reset();
  if (!file_.Refresh()) {
    error_ = waiting_.empty() ? 0 : EBADF;
  } else {
    error_ = file_.is_regular() ? WriteToFile() : WriteToStream(timeout);
  }
  behind_ = error_ == 0 && !waiting_.empty();
  if (error_ == 0 && lost_lines_ == 0) return file_.loss();
  std::string message = fmt::format("cannot write the log to {}", file_.name());
  if (error_ != 0)
    message += fmt::format(": {}; {}", std::generic_category().message(error_), CureFor(error_));
  if (lost_lines_ > 0) message += " (records are being lost)";
  return Status::Failure(message);
}

Status LineBuffer::Finish(Timeout timeout) {
  Status status = Drain(timeout);
  status.Update(file_.FinalCheck());
  const uint64_t lost = std::exchange(lost_lines_, 0) + std::ranges::count(waiting_, '\n');
  if (lost == 0) return status;
  return Status::Failure(
      fmt::format("the log in {} lacks {} record{}{}", file_.name(), lost, lost == 1 ? "" : "s",
                  behind_ ? ", as its reader has stopped reading; log to a file instead" : ""));
}

int LineBuffer::WriteToFile() {
  // The guard takes four system calls, and a file raises a signal only at a limit.
  std::optional<WriteSignalGuard> guard;
  if (HasFileSizeLimit()) guard.emplace();
  const uint64_t start = file_.size();
  const bool padded = start + waiting_.size() > kUnpaddedBytes && error_ == 0;
  if (padded) {
    PadToPages(waiting_, start, padded_);
    std::swap(waiting_, padded_);
  }
  size_t written = 0;
  int error = 0;
  while (written < waiting_.size() && error == 0) {
    const std::string_view rest = std::string_view(waiting_).substr(written);
    const ssize_t count =
        write(file_.descriptor(), rest.data(), padded ? rest.size() : FilePieceLength(rest, start + written));
    if (count >= 0) written += count;
    if (count < 0 && errno != EINTR) error = errno;
  }
  if (error != 0) written = TakeBackTornLine(written);
  file_.NoteWritten(written);
  waiting_.erase(0, written);
  return error;
}

int LineBuffer::WriteToStream(Timeout timeout) {
  const WriteSignalGuard guard;
  const auto deadline = timeout ? std::optional(Clock::now() + *timeout) : std::nullopt;
  size_t written = 0;
  int error = 0;
  while (written < waiting_.size() && error == 0) {
    if (deadline && !BecomesWritable(file_.descriptor(), deadline)) break;
    const std::string_view rest = std::string_view(waiting_).substr(written);
    // A writable pipe is sure to take only one page without waiting.
    const size_t length = std::min(PipePieceLength(rest), deadline && behind_ ? kPageBytes : rest.size());
    const ssize_t count = write(file_.descriptor(), rest.data(), length);
    if (count >= 0) written += count;
    if (count < 0 && errno != EINTR && errno != EAGAIN) error = errno;
    if (count == static_cast<ssize_t>(length) || error != 0) continue;
    if (deadline) break;
    BecomesWritable(file_.descriptor(), std::nullopt);
  }
  waiting_.erase(0, written);
  return error;
}

// Cuts the file back to its last whole line, unless another writer has added to it. Returns how
// many of the written bytes remain.
size_t LineBuffer::TakeBackTornLine(size_t written) {
  const int descriptor = file_.descriptor();
  const size_t whole = std::string_view(waiting_).substr(0, written).rfind('\n') + 1;
  struct stat info {};
  if (whole == written || fstat(descriptor, &info) != 0) return written;
  const off_t end = info.st_size - static_cast<off_t>(written - whole);
  if (lseek(descriptor, 0, SEEK_CUR) != info.st_size || ftruncate(descriptor, end) != 0) return written;
  lseek(descriptor, end, SEEK_SET);
  return whole;
}

}  // namespace mlcomply::internal
