// The one door to Boost.Log. Its back end is driven directly, not through its process-wide core:
// there the host's filters could drop a record, and the host's sinks would receive ours.
#include "logger/sinks/text_sinks.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/core/null_deleter.hpp>
#include <boost/log/core/record_view.hpp>
#include <boost/log/sinks/text_ostream_backend.hpp>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/files/write_signal_guard.h"
#include "logger/sinks/descriptor_sink.h"

namespace mlcomply {
namespace {

// It is never destroyed: the destructor would link Boost.Log's core, whose static form a shared library
// cannot hold.
const boost::log::record_view& NoRecord() {
  static const auto* record = new boost::log::record_view;
  return *record;
}

using internal::LogFile;
using internal::Timeout;

// It has a lock, since nested guards may share a sink.
class TextSink : public internal::DescriptorSink {
 public:
  explicit TextSink(LogFile file) : file_(std::move(file)) {
    backend_.add_stream(boost::shared_ptr<std::ostream>(&stream_, boost::null_deleter()));
    backend_.set_auto_newline_mode(boost::log::sinks::always_insert);
  }
  ~TextSink() override { file_.Release(); }

  Status Write(const Event& /*event*/, std::string_view line) override {
    std::unique_lock lock(mutex_);
    if (!buffer_.MakeRoom()) return {};
    line_ = line;
    backend_.consume(NoRecord(), line_);
    if (!stream_.good()) {
      stream_.clear();
      return Status::Failure("a record was not logged: out of memory");
    }
    const bool due = buffer_.IsDue();
    lock.unlock();
    return due ? Flush() : Status();
  }

  Status Flush() override {
    const std::scoped_lock lock(mutex_);
    return buffer_.Drain(flush_timeout_);
  }

  Status Sync() override {
    const std::scoped_lock lock(mutex_);
    return file_.Sync();
  }

  Status Close() override {
    const std::scoped_lock lock(mutex_);
    return buffer_.Finish(close_timeout_);
  }

  std::shared_ptr<Sink> ForChild() const override { return std::make_shared<TextSink>(file_.ForChild()); }

  void SetTimeouts(Timeout flush, Timeout close) override {
    const std::scoped_lock lock(mutex_);
    flush_timeout_ = flush;
    close_timeout_ = close;
  }

  bool behind() const override {
    const std::scoped_lock lock(mutex_);
    return buffer_.behind();
  }

 private:
  mutable std::mutex mutex_;
  LogFile file_;
  internal::LineBuffer buffer_{file_};
  std::ostream stream_{&buffer_};
  boost::log::sinks::text_ostream_backend backend_;
  std::string line_;
  Timeout flush_timeout_;
  Timeout close_timeout_;
};

class StdoutSink : public TextSink {
 public:
  StdoutSink() : TextSink(LogFile()) {}

  // What the host has printed comes first, and it prints nothing meanwhile. The wait for its lock is
  // bounded, since the thread that holds it may be waiting for the logger.
  Status Flush() override {
    for (int attempt = 0; attempt < 500; ++attempt) {
      if (ftrylockfile(stdout) == 0) {
        const std::unique_ptr<std::FILE, void (*)(std::FILE*)> lock(stdout, funlockfile);
        if (__fpending(stdout) > 0) {
          const internal::WriteSignalGuard guard;
          std::fflush(stdout);
        }
        return TextSink::Flush();
      }
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
    return TextSink::Flush();
  }

  std::shared_ptr<Sink> ForChild() const override { return std::make_shared<StdoutSink>(); }
};

// Where the host has closed a standard stream, its output would otherwise land in the log.
int AboveStandardStreams(int descriptor) {
  const int moved = descriptor > STDERR_FILENO ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved < 0) return descriptor;
  close(descriptor);
  return moved;
}

bool EndsInsideLine(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  char last = '\n';
  file.seekg(-1, std::ios::end).get(last);
  return last != '\n';
}

}  // namespace

std::shared_ptr<Sink> StandardOutputSink() { return std::make_shared<StdoutSink>(); }

std::shared_ptr<Sink> FileSink(const std::string& path, IfExists if_exists) {
  if (path == "/dev/stdout") return StandardOutputSink();
  struct stat info {};
  const bool exists = stat(path.c_str(), &info) == 0;
  int flags = O_WRONLY | O_APPEND | O_CLOEXEC;
  if (!exists || S_ISREG(info.st_mode)) {
    flags |= O_CREAT;
    if (if_exists == IfExists::kFail) flags |= O_EXCL;
    if (if_exists == IfExists::kOverwrite) flags |= O_TRUNC;
  }
  const int descriptor = open(path.c_str(), flags, 0666);
  if (descriptor < 0 && errno == EEXIST) {
    throw Error(fmt::format(
        "the log file {} already exists; choose another name, or ask to append or overwrite", path));
  }
  if (descriptor < 0) {
    throw Error(
        fmt::format("cannot create the log file {}: {}; name a file in a folder that you can write to", path,
                    std::generic_category().message(errno)));
  }
  auto sink = std::make_shared<TextSink>(LogFile(AboveStandardStreams(descriptor), path));
  if (exists && S_ISREG(info.st_mode) && EndsInsideLine(path)) sink->Write({}, "");
  return sink;
}

}  // namespace mlcomply
