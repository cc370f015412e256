#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "logger/sinks/sink.h"

namespace mlcomply {

// Keeps every record, for tests. Call FlushLog() or close the guard before you look for per-step records.
class RecordingSink : public Sink {
 public:
  Status Write(const Event& event, std::string_view line) override {
    const std::scoped_lock lock(mutex_);
    events_.push_back(event);
    lines_.emplace_back(line);
    return {};
  }

  std::vector<Event> events() const {
    const std::scoped_lock lock(mutex_);
    return events_;
  }

  std::vector<std::string> lines() const {
    const std::scoped_lock lock(mutex_);
    return lines_;
  }

  std::vector<std::string> keys() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> keys;
    keys.reserve(events_.size());
    for (const Event& event : events_) keys.push_back(event.key);
    return keys;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Event> events_;
  std::vector<std::string> lines_;
};

}  // namespace mlcomply
