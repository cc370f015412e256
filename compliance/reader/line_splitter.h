#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace mlcomply::compliance {

// Passes on every line of bytes that arrive in any pieces. LineScanner is for those who want only records.
class LineSplitter {
 public:
  struct Line {
    std::string_view text;  // It has no line feed, and only the first `max_bytes` of a longer line.
    int64_t number;         // The first is 1.
    int64_t offset;
    bool cut;
  };

  LineSplitter(size_t max_bytes, std::function<void(const Line&)> on_line)
      : max_bytes_(max_bytes), on_line_(std::move(on_line)) {}

  void Feed(std::string_view bytes) {
    while (!bytes.empty()) {
      const size_t end = bytes.find('\n');
      const std::string_view part = bytes.substr(0, end);
      if (end == std::string_view::npos || size_ > 0)
        carried_ += part.substr(0, max_bytes_ - carried_.size());
      const bool whole = size_ == 0;
      size_ += part.size();
      if (end == std::string_view::npos) return;
      Emit(whole ? part.substr(0, max_bytes_) : carried_);
      bytes.remove_prefix(end + 1);
    }
  }

  // Whether the unfinished line is too long already.
  bool will_cut() const { return size_ > max_bytes_; }

  // Passes on a last line that has no end.
  void Finish() {
    if (size_ > 0) Emit(carried_);
  }

 private:
  void Emit(std::string_view text) {
    on_line_({text, ++number_, offset_, size_ > max_bytes_});
    offset_ += static_cast<int64_t>(size_) + 1;
    size_ = 0;
    carried_.clear();
  }

  const size_t max_bytes_;
  const std::function<void(const Line&)> on_line_;
  std::string carried_;
  size_t size_ = 0;  // The unfinished line has this many bytes.
  int64_t number_ = 0;
  int64_t offset_ = 0;
};

}  // namespace mlcomply::compliance
