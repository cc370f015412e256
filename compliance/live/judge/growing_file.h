#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace mlcomply::compliance {

// Reads a file as it grows, also one that does not exist yet. It is for polling, since a network file system
// sends no notice of another machine's writes, and opens the file each time, since only that makes NFS look
// for them.
class GrowingFile {
 public:
  explicit GrowingFile(std::string path) : path_(std::move(path)) {}

  // Passes what is new to `take`, until that returns false. If the file was replaced or cut short, it first
  // calls `restart`, and reads it anew. Returns false if there is no file. Throws an Error if it cannot be
  // read.
  bool ReadOn(const std::function<void()>& restart, const std::function<bool(std::string_view)>& take);

  size_t bytes_read() const { return offset_; }

 private:
  const std::string path_;
  size_t offset_ = 0;
  std::string tail_;  // The last bytes that were read, by which the file is recognised.
};

}  // namespace mlcomply::compliance
