#include "compliance/live/launch/job_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/files/file_times.h"
#include "base/files/relative_path.h"
#include "base/process/processor_time.h"
#include "base/status.h"

namespace mlcomply::compliance {
namespace {

int64_t ChangeTime(const std::string& path) {
  std::error_code absent;
  return std::filesystem::last_write_time(path, absent).time_since_epoch().count();
}

}  // namespace

JobFiles::JobFiles(const LiveCheckers& checkers, LiveJob& job,
                   std::function<void(const std::string&)> on_notice)
    : checkers_(checkers), job_(job), on_notice_(std::move(on_notice)), since_ms_(NowMs()) {
  for (const auto& checker : checkers) {
    for (const std::string& path : checker->UsualFiles()) usual_[path] = ChangeTime(path);
  }
}

void JobFiles::Open(const std::string& name, const std::string& link, int64_t earlier_bytes, bool named) {
  constexpr size_t kMaxFiles = 500;
  struct stat info {};
  if (stat(link.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return;
  if (const auto known = files_.find({info.st_dev, info.st_ino}); known != files_.end()) {
    known->second.open_in_job = true;
    known->second.named = known->second.named || named;
    return;
  }
  const int number = files_.size() < kMaxFiles ? open(link.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (number < 0)
    return named ? on_notice_(name + " goes unchecked, since it cannot be opened; run `mlcomply check` on it")
                 : void();
  Descriptor descriptor(number, "read " + name);
  Source& source = job_.Add({IsWithin(name, ".") ? PathFrom(".", name) : name,
                             fmt::format("/proc/self/fd/{}", descriptor.number()), since_ms_,
                             std::min<int64_t>(earlier_bytes, info.st_size), true, named});
  files_[{info.st_dev, info.st_ino}] = {std::move(descriptor), &source, named};
}

void JobFiles::Discover(ProcessTree& processes) {
  using namespace std::chrono_literals;
  if (std::chrono::steady_clock::now() < next_look_) return;
  const auto begin = ProcessorTime();
  for (auto& [identity, file] : files_) file.open_in_job = false;
  for (const ProcessTree::OpenFile& file : processes.WrittenFiles()) {
    const auto may_be_log = [&](const auto& checker) { return checker->MayBeLog(file.path); };
    if (file.is_output || std::ranges::any_of(checkers_, may_be_log))
      Open(file.path, file.link, IsAppendedTo(file) ? INT64_MAX : 0, false);
  }
  next_look_ = std::chrono::steady_clock::now() +
               std::max<std::chrono::nanoseconds>(200ms, 150 * (ProcessorTime() - begin));
}

void JobFiles::ReadOn(bool to_end) {
  constexpr size_t kBytesAtOnce = size_t{16} << 20;
  // A command's output may be a data set, which is not worth reading twice.
  constexpr size_t kMaxBytesWithoutRecord = size_t{128} << 20;
  for (auto& [path, changed] : usual_) {
    if (ChangeTime(path) != changed) changed = ChangeTime(path), Open(path, path, 0, true);
  }
  for (auto entry = files_.begin(); entry != files_.end();) {
    File& file = entry->second;
    const auto is_no_log = [&] {
      return file.source->runs().empty() && !file.named && file.source->bytes_read() > kMaxBytesWithoutRecord;
    };
    bool behind = false;
    bool unreadable = false;
    try {
      while (file.source != nullptr && (behind = file.source->ReadOn(kBytesAtOnce) >= kBytesAtOnce) &&
             to_end && !is_no_log()) {
      }
    } catch (const Error& error) {
      unreadable = true;
      file.source->damage = error.what();
    }
    if (file.source != nullptr && file.source->runs().empty() &&
        (unreadable || is_no_log() || (!file.open_in_job && !file.named && !behind)))
      job_.Remove(*std::exchange(file.source, nullptr));
    entry = file.source == nullptr && !file.open_in_job ? files_.erase(entry) : std::next(entry);
  }
}

}  // namespace mlcomply::compliance
