#include "logger/job_channel.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/files/write_signal_guard.h"
#include "base/json/writer.h"

namespace mlcomply {

bool TellJob(const Value::Object& message) {
  const char* path = std::getenv(kJobVariable);
  const int file =
      path == nullptr ? -1 : open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return false;
  const internal::WriteSignalGuard shield;
  const std::string line = ToJson(message) + "\n";
  const bool told = write(file, line.data(), line.size()) == std::ssize(line);
  close(file);
  return told;
}

void TellJobOfFile(const std::string& path) {
  if (std::getenv(kJobVariable) == nullptr) return;
  std::error_code error;
  const std::string file = std::filesystem::canonical(path, error);
  if (const auto size = std::filesystem::file_size(file, error); !error)
    TellJob({{"file", file}, {"size", size}});
}

}  // namespace mlcomply
