#include "runners/executor/ranks/watchdog.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace mlcomply::runners {

Watchdog::Watchdog(double seconds, const std::string& error)
    : thread_([seconds, line = "mlcomply-run: error: " + error + "\n"](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                               [] { return false; });
        if (stop.stop_requested()) return;
        std::fputs(line.c_str(), stderr);
        std::_Exit(2);
      }) {}

}  // namespace mlcomply::runners
