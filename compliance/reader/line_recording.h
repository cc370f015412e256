#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compliance/reader/line_scanner.h"

namespace mlcomply::compliance {

// The marked lines of a log that is gone through several times. Past 16 MiB it keeps none.
class LineRecording {
 public:
  void Add(const MarkedLine& line) {
    constexpr size_t kMaxBytes = size_t{16} << 20;
    bytes_ += line.text.size() + sizeof(Line);
    complete_ = bytes_ <= kMaxBytes;
    if (complete_) {
      lines_.push_back({std::string(line.text), line.number, line.terminated});
    } else {
      lines_ = {};
    }
  }

  bool complete() const { return complete_; }

  void Replay(const std::function<void(const MarkedLine&)>& take) const {
    for (const Line& line : lines_) take({line.text, line.number, line.terminated});
  }

 private:
  struct Line {
    std::string text;
    int64_t number;
    bool terminated;
  };

  std::vector<Line> lines_;
  size_t bytes_ = 0;
  bool complete_ = true;
};

}  // namespace mlcomply::compliance
