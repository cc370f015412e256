#pragma once

#include <chrono>
#include <cmath>
#include <filesystem>
#include <string>

namespace mlcomply {

// It is infinite for a file that does not exist.
inline double SecondsSinceChange(const std::string& path) {
  std::error_code error;
  const auto changed = std::filesystem::last_write_time(path, error);
  if (error) return INFINITY;
  return std::chrono::duration<double>(std::filesystem::file_time_type::clock::now() - changed).count();
}

// It is the wall-clock time, in milliseconds since 1970.
inline double NowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace mlcomply
