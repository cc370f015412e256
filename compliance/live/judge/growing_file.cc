#include "compliance/live/judge/growing_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "base/files/file_reader.h"
#include "base/process/descriptor.h"
#include "base/status.h"

namespace mlcomply::compliance {

bool GrowingFile::ReadOn(const std::function<void()>& restart,
                         const std::function<bool(std::string_view)>& take) {
  constexpr size_t kTailBytes = 256;
  thread_local std::string piece(size_t{128} << 10, '\0');
  const auto unreadable = [&] {
    return Error(path_ + ": cannot read it: " + std::generic_category().message(errno) +
                 "; check the path and its permissions");
  };
  const int number = open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (number < 0 && path_ != "-" && (errno == ENOENT || errno == ESTALE)) return false;
  if (number < 0 && path_ != "-") throw unreadable();
  const Descriptor file = number < 0 ? Descriptor() : Descriptor(number, "read " + path_);
  struct stat info {};
  if (fstat(file.number(), &info) != 0 || !S_ISREG(info.st_mode))
    throw Error(path_ + ": only a regular file can be followed; write the job's output to one");
  // Each read begins with the tail, so that a file which is rewritten between two reads shows too.
  for (;;) {
    const ssize_t count =
        pread(file.number(), piece.data(), piece.size(), static_cast<off_t>(offset_ - tail_.size()));
    if (count < 0 && errno == ESTALE) return false;
    if (count < 0) throw unreadable();
    std::string_view bytes(piece.data(), count);
    if (!bytes.starts_with(tail_)) {
      offset_ = 0;
      tail_.clear();
      restart();
      continue;
    }
    if (offset_ == 0 && IsGzip(bytes))
      throw Error(path_ + ": a packed file cannot be followed; give it to `mlcomply check`");
    const size_t known = tail_.size();
    tail_ = bytes.substr(bytes.size() - std::min(bytes.size(), kTailBytes));
    bytes.remove_prefix(known);
    offset_ += bytes.size();
    if (bytes.empty() || !take(bytes) || static_cast<size_t>(count) < piece.size()) return true;
  }
}

}  // namespace mlcomply::compliance
