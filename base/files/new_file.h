// Files that appear whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace mlcomply {

// Nothing of the file shows under its name until it is published. Each failure is an Error that names it.
class NewFile {
 public:
  enum class Existing : uint8_t { kRefuse, kReplace };

  // With kRefuse, the folders above the file are made too.
  explicit NewFile(const std::string& path, Existing existing = Existing::kRefuse);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  void Write(std::string_view bytes);

  // It is open for reading and writing.
  int descriptor() const { return descriptor_; }

  // Returns when the bytes are on the disk and the file has its name.
  void Publish();

 private:
  [[noreturn]] void Fail() const;

  const std::string name_;
  const Existing existing_;
  std::filesystem::path path_;
  std::string draft_;
  bool named_ = false;  // Whether a file of the name `draft_` exists.
  int descriptor_ = -1;
};

void WriteNewFile(const std::string& path, std::string_view content);
// A device or a pipe is written to, and stays what it is.
void ReplaceFile(const std::string& path, std::string_view content);

// A network file system has no files without a name, so there a draft has a hidden one. A program calls this
// once, so that a signal which ends it removes that draft.
void RemoveDraftOnSignals();

}  // namespace mlcomply
