#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/status.h"

namespace mlcomply::internal {

// The descriptor that a log goes to. It notices what others do to it: a write to a deleted file succeeds, and
// so does one to a descriptor that the host has closed and given to another file.
class LogFile {
 public:
  // Stands for standard output, which the host may redirect at any time.
  LogFile();
  // Takes over the descriptor, which Release closes.
  LogFile(int descriptor, const std::string& path);
  void Release();

  // Returns the same file for a forked child. It reads nothing that the parent's writer may have left half
  // changed.
  LogFile ForChild() const;

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  bool is_regular() const { return state_.regular; }
  uint64_t size() const { return state_.size; }

  // Call it before writing. Returns false if the file can no longer be reached.
  bool Refresh();
  void NoteWritten(size_t bytes) { state_.size += bytes; }

  // Fails from the time when records that were written are gone.
  const Status& loss() const { return loss_; }

  // Returns when what was written would survive a power cut. It does nothing for a pipe or a device.
  Status Sync() const;

  // Also looks for what a network file system tells only when a file is closed.
  Status FinalCheck();

 private:
  struct State {
    uint64_t device = 0;
    uint64_t inode = 0;
    uint64_t size = 0;
    bool regular = false;
    bool linked = false;
  };

  static std::optional<State> StateOf(int descriptor, bool cached);
  bool IsSameFile(const std::optional<State>& other) const;
  bool Reopen();
  void NoteDeleted();
  Status FailedWrite() const;

  int descriptor_;
  std::string name_;
  std::string absolute_path_;  // It is empty for standard output.
  State state_;
  Status loss_;
};

}  // namespace mlcomply::internal
