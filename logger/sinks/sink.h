#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply {

// Where records go. A logger calls its sinks from any thread, but one call at a time. A failure is
// passed on to a log call's caller. A sink must not log, nor open or close a guard.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  // It is called before the first record, and before the log file is created. It may throw an Error.
  virtual void Open(Ruleset /*ruleset*/) {}

  // Tells a live check, before Open, that the guard names no round, so that it chooses one as `check` will.
  virtual void LeaveRoundOpen() {}

  // Tells a live check, after Open, the log's file or /dev/stdout, which others may have written to and still
  // do.
  virtual void Watch(const std::string& /*path*/) {}

  // `line` is the event in the ruleset's format, without a line end.
  virtual Status Write(const Event& event, std::string_view line) = 0;

  // A sink that reads only the lines says false, and may then get any event. That makes writing faster.
  virtual bool ReadsEvents() const { return true; }

  // Returns when all that was written would survive the death of the process.
  virtual Status Flush() { return {}; }

  // It is called when the guard ends, after the last Flush.
  virtual Status Close() { return {}; }
};

}  // namespace mlcomply
