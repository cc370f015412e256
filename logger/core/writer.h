#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "logger/core/thread_queue.h"
#include "logger/format/line_format.h"
#include "logger/sinks/descriptor_sink.h"
#include "logger/tags/registry.h"

namespace mlcomply::internal {

using Sinks = std::vector<std::shared_ptr<Sink>>;

// Gives a record the name and shape that it has in the round, and hands it to the sinks.
// It is not thread-safe.
class Writer {
 public:
  // The live check may be null.
  Writer(const Model& model, LineFormat format, Sinks sinks, std::shared_ptr<Sink> live_check);

  // Whether a record may come as a finished :::MLLOG line. It is safe from any thread.
  bool takes_lines() const { return takes_lines_; }

  // Returns the sinks of a forked child. The live check stays with the parent, which reads the file at its
  // end.
  Sinks SinksForChild() const;

  void SetTimeouts(Timeout flush, Timeout close);
  bool IsBehind() const;

  Status Write(QueuedRecord& record, double time_ms);
  Status Flush();
  // Puts the flushed records of the log's files on disk.
  Status Sync();
  // Returns each sink's outcome.
  std::vector<Status> Close();

 private:
  using Site = std::tuple<const TagInfo*, const char*, int64_t>;

  bool Admits(const TagInfo& tag);
  void FillEvent(QueuedRecord& record);
  const StepLineFormat& FormatOfSite(QueuedRecord& record);
  Status ToSinks(std::string_view line);

  const Model& model_;
  const LineFormat format_;
  const std::shared_ptr<Sink> live_check_;
  Sinks sinks_;  // The live check is among them.
  std::vector<DescriptorSink*> descriptor_sinks_;
  bool takes_lines_ = false;
  std::map<std::string, bool, std::less<>> admitted_in_v05_;
  std::map<Site, StepLineFormat> site_formats_;
  // These are reused, so that a per-step record allocates nothing.
  Event event_;
  std::string line_;
};

// Prints "mlcomply: message" on standard error.
void Notify(std::string_view message);

}  // namespace mlcomply::internal
