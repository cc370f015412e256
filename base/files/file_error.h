#pragma once

#include <string>
#include <utility>

#include "base/status.h"

namespace mlcomply {

// A file or folder cannot be read. The message is "PATH: CAUSE".
class FileError : public Error {
 public:
  FileError(const std::string& path, const std::string& cause, int code = 0)
      : Error(path + ": " + cause), cause_at_(path.size() + 2), code_(code) {}

  // With the cure.
  std::string cause() const { return what() + cause_at_; }

  // It is the value of errno, or 0 where that is not known.
  int code() const { return code_; }

 private:
  size_t cause_at_;
  int code_;
};

// The file is an archive, or is packed in a way that is not read.
class PackedFileError : public FileError {
 public:
  using FileError::FileError;
};

}  // namespace mlcomply
