#pragma once

#include <memory>

#include "logger/sinks/line_buffer.h"
#include "logger/sinks/sink.h"

namespace mlcomply::internal {

// What the logger knows about the sinks of text_sinks.h beyond any other.
class DescriptorSink : public Sink {
 public:
  bool ReadsEvents() const final { return false; }

  // Returns a sink to the same place for a forked child, in which this one may be locked and holds the
  // parent's lines.
  virtual std::shared_ptr<Sink> ForChild() const = 0;

  // Returns when what has been flushed to a file is on its disk.
  virtual Status Sync() = 0;

  // Sets how long Flush and Close wait for a slow reader.
  virtual void SetTimeouts(Timeout flush, Timeout close) = 0;

  // Whether the last Flush has timed out.
  virtual bool behind() const = 0;
};

}  // namespace mlcomply::internal
