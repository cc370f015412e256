#include "logger/sinks/log_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace mlcomply::internal {

namespace fs = std::filesystem;

LogFile::LogFile()
    : descriptor_(STDOUT_FILENO),
      name_("standard output"),
      state_(StateOf(descriptor_, false).value_or(State())) {}

LogFile::LogFile(int descriptor, const std::string& path)
    : descriptor_(descriptor), name_(path), state_(StateOf(descriptor, false).value_or(State())) {
  std::error_code error;
  absolute_path_ = fs::absolute(path, error);
  if (error) absolute_path_ = path;
}

void LogFile::Release() {
  if (!absolute_path_.empty() && IsSameFile(StateOf(descriptor_, true))) close(descriptor_);
}

LogFile LogFile::ForChild() const {
  LogFile copy;
  copy.descriptor_ = descriptor_;
  copy.name_ = name_;
  copy.absolute_path_ = absolute_path_;
  copy.state_ = {state_.device, state_.inode, 0, state_.regular, state_.linked};
  return copy;
}

// It asks for no time stamp: that makes NFS send the file's pages, and ext4 journal the next write.
std::optional<LogFile::State> LogFile::StateOf(int descriptor, bool cached) {
  struct statx brief {};
  if (cached && statx(descriptor, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC,
                      STATX_TYPE | STATX_INO | STATX_NLINK | STATX_SIZE, &brief) == 0) {
    return State{makedev(brief.stx_dev_major, brief.stx_dev_minor), brief.stx_ino, brief.stx_size,
                 S_ISREG(brief.stx_mode), brief.stx_nlink > 0};
  }
  struct stat info {};
  if (fstat(descriptor, &info) != 0) return std::nullopt;
  return State{info.st_dev, info.st_ino, static_cast<uint64_t>(info.st_size), S_ISREG(info.st_mode),
               info.st_nlink > 0};
}

bool LogFile::IsSameFile(const std::optional<State>& other) const {
  return other && other->device == state_.device && other->inode == state_.inode;
}

// The old number is no longer ours to close.
bool LogFile::Reopen() {
  const int descriptor = open(absolute_path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return false;
  if (!IsSameFile(StateOf(descriptor, false))) {
    close(descriptor);
    return false;
  }
  descriptor_ = descriptor;
  return true;
}

bool LogFile::Refresh() {
  const bool owned = !absolute_path_.empty();
  std::optional<State> now = StateOf(descriptor_, true);
  if (!IsSameFile(now) || (owned && now->size < state_.size)) now = StateOf(descriptor_, false);
  if (owned && !IsSameFile(now)) now = Reopen() ? StateOf(descriptor_, false) : std::nullopt;
  if (!now) return false;
  if (IsSameFile(now) && now->regular) {
    if (state_.linked && !now->linked) NoteDeleted();
    if (owned && now->size < state_.size) {
      loss_.Update(Status::Failure(fmt::format(
          "the log file {} was emptied or cut short during the run, and its earlier records are lost; "
          "give each run a file of its own",
          name_)));
    }
  }
  state_ = *now;
  return true;
}

void LogFile::NoteDeleted() {
  loss_.Update(Status::Failure(fmt::format(
      "{} was deleted or replaced during the run, and its records will be lost; to keep them, copy "
      "/proc/{}/fd/{} before the log ends",
      absolute_path_.empty() ? "the file of standard output" : "the log file " + name_, getpid(),
      descriptor_)));
}

Status LogFile::Sync() const {
  if (!state_.regular) return {};
  // These three errors say only that the file system has no way to sync.
  if (fdatasync(descriptor_) != 0 && errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP)
    return FailedWrite();
  if (absolute_path_.empty()) return {};
  // The name of a new file is stored with its folder, which this process may not be allowed to read.
  const int folder = open(fs::path(absolute_path_).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return {};
}

Status LogFile::FailedWrite() const {
  return Status::Failure(fmt::format("cannot write the log to {}: {}; log to another place", name_,
                                     std::generic_category().message(errno)));
}

Status LogFile::FinalCheck() {
  if (!Refresh() || !state_.regular) return loss_;
  // NFS and FUSE hide a file that is deleted while it is open, and remove it when it is closed.
  std::error_code ignored;
  const std::string now = fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor_), ignored).filename();
  if (now.starts_with(".nfs") || now.starts_with(".fuse_hidden")) NoteDeleted();
  if (const int copy = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
      copy >= 0 && close(copy) != 0 && errno != EINTR) {
    loss_.Update(FailedWrite());
  }
  return loss_;
}

}  // namespace mlcomply::internal
