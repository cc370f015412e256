#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "logger/close_report.h"
#include "logger/log.h"
#include "logger/sinks/sink.h"
#include "logger/sinks/text_sinks.h"

namespace mlcomply {

struct LogOptions {
  // The usage is "training", "hpc" or "demo", and the ruleset a round such as "5.1.0". Where one is empty,
  // the model's own applies.
  std::string usage{};
  std::string ruleset{};
  // The log goes to this file and to these sinks, and to standard output if there is neither.
  std::string file{};
  IfExists if_exists = IfExists::kFail;
  std::vector<std::shared_ptr<Sink>> sinks{};
  // How many values each deferred probe can hold for the writer.
  size_t ring_slots = 16384;
  // A sink beside the log's own, such as compliance::LiveCheck. Only rank 0 uses it.
  std::shared_ptr<Sink> live_check{};
  // Whether ranks other than 0 log too. To share a file, they all append.
  bool all_ranks = false;
  // Whether per-step records and probes' values are written before their calls return, too. By default they
  // are in a forked child, which may end in _exit.
  std::optional<bool> write_through{};
  // Bindings to other languages set it; see LogIsBehind in dynamic.h.
  bool interruptible = false;
};

// Installs a real logger for all threads, and restores the earlier one when it ends. If not
// `enabled`, or on a rank that does not log, it does nothing, and looks at neither model nor options.
//
// Throws an Error for an unknown model or ruleset and for a file that it cannot create. Guards may
// nest, and may end in any order while other threads log.
class ScopedLogger {
 public:
  ScopedLogger(bool enabled, std::string_view model, const LogOptions& options = {});
  ScopedLogger(const ScopedLogger&) = delete;
  ScopedLogger& operator=(const ScopedLogger&) = delete;
  ~ScopedLogger();

  // Ends the guard now, with every record written. Later calls return the same report.
  CloseReport Close();

 private:
  std::unique_ptr<internal::Logger> logger_;
  CloseReport report_;
};

}  // namespace mlcomply
