#include "base/files/new_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>

#include "base/files/output_file.h"

namespace mlcomply {
namespace {

std::atomic<const char*> latest_draft = nullptr;

void RemoveDraftAndDie(int signal) {
  if (const char* draft = latest_draft) unlink(draft);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

}  // namespace

NewFile::NewFile(const std::string& path, Existing existing) : name_(path), existing_(existing), path_(path) {
  std::error_code error;
  if (existing == Existing::kRefuse && path_.has_parent_path()) internal::MakeFolder(path_.parent_path());
  // The file behind a link is replaced, and the link stays.
  if (const auto target = std::filesystem::canonical(path_, error); !error && existing == Existing::kReplace)
    path_ = target;
  struct stat old {};
  const bool replaces = existing == Existing::kReplace && stat(path_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) throw Error(path + ": it is no regular file; choose another path");
  if (replaces && access(path_.c_str(), W_OK) != 0) Fail();
  const std::filesystem::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  draft_ = folder / (".mlcomply-" + std::to_string(std::random_device()()) + ".part");
  descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    descriptor_ = open(draft_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor_ < 0) Fail();
    named_ = true;
    latest_draft = draft_.c_str();
  }
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

NewFile::~NewFile() {
  if (named_) unlink(draft_.c_str());
  const char* own = draft_.c_str();
  latest_draft.compare_exchange_strong(own, nullptr);
  close(descriptor_);
}

void NewFile::Fail() const {
  throw Error("cannot write " + name_ + ": " + std::generic_category().message(errno) +
              "; free some space, or choose another place");
}

void NewFile::Write(std::string_view bytes) {
  const internal::WriteSignalGuard shield;
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) Fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void NewFile::Publish() {
  if (fsync(descriptor_) != 0) Fail();
  const std::string unnamed = "/proc/self/fd/" + std::to_string(descriptor_);
  latest_draft = draft_.c_str();
  if (!named_ && linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) Fail();
  named_ = true;
  if (struct stat info{}; existing_ == Existing::kRefuse && lstat(path_.c_str(), &info) == 0)
    throw Error(name_ + ": it exists, and is not overwritten; move it away");
  if (rename(draft_.c_str(), path_.c_str()) != 0) Fail();
  named_ = false;
}

void WriteNewFile(const std::string& path, std::string_view content) {
  NewFile file(path);
  file.Write(content);
  file.Publish();
}

void ReplaceFile(const std::string& path, std::string_view content) {
  // A device or a pipe, such as /dev/null, holds nothing that could be lost.
  if (std::error_code ignored; std::filesystem::is_other(path, ignored)) {
    internal::OutputFile stream(path, internal::OutputFile::Existing::kReplace);
    stream.Write(content);
    return stream.Close();
  }
  NewFile file(path, NewFile::Existing::kReplace);
  file.Write(content);
  file.Publish();
}

void RemoveDraftOnSignals() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    if (std::signal(signal, RemoveDraftAndDie) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace mlcomply
