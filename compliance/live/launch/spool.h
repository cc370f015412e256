// Carries the marked lines from the process that copies a job's output to the one that judges them.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "base/process/descriptor.h"
#include "compliance/reader/line_scanner.h"

namespace mlcomply::compliance {

// It is a file in memory, so the writer never waits for the reader. Make it before the fork.
class Spool {
 public:
  enum class Kind : uint8_t {
    kLine,
    kDamage,  // The text says why the stream's destination lacks some of it.
    kEnd,     // The number is the command's wait status.
  };

  Spool();

  static void Append(Kind kind, int stream, const MarkedLine& line, std::string& frames);

  // Any thread may call it. It drops the frames, and all later ones, once 64 MiB wait for the reader.
  void Write(const std::string& frames);
  bool overflowed() const { return overflowed_; }

  // Passes on what has come, and frees its memory.
  void Read(const std::function<void(Kind, int stream, const MarkedLine&)>& on_frame);

 private:
  Descriptor file_ = Descriptor::InMemory();
  std::atomic<bool> overflowed_ = false;
  int64_t offset_ = 0;
  std::string unread_;
};

}  // namespace mlcomply::compliance
