#pragma once

#include <string>
#include <thread>

namespace mlcomply::runners {

// Limits a call that may wait for another rank and cannot be interrupted. If the watchdog is still alive
// after `seconds`, it prints `error` and ends the process with status 2, upon which the launcher ends the
// job.
class Watchdog {
 public:
  Watchdog(double seconds, const std::string& error);

 private:
  std::jthread thread_;
};

}  // namespace mlcomply::runners
