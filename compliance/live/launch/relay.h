// Passes a command's output on, unchanged and at once.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "compliance/live/launch/spool.h"

namespace mlcomply::compliance {

// It stands between the command and standard output or error. For a terminal it is a terminal too.
class Relay {
 public:
  // `destination` is 1 or 2. Throws an Error.
  Relay(int destination, Spool& spool);

  // The command writes there.
  Descriptor& entrance() { return entrance_; }

  // Copies until every writer has closed the entrance. Once `stop` is readable, it copies only what is
  // waiting.
  void Copy(int stop);

  // Leaves the rest to a process of its own, for a daemon that the job has started.
  void Detach();

  void CopyWindowSize() const;

  // Call it once the copying has ended.
  bool has_lost_output() const { return lost_; }

  // Writes a message to standard error, unless that would split a record, or a line while `patient`.
  bool Interject(std::string_view message, bool patient);

 private:
  // Returns how many bytes it has copied, or 0 at the end.
  size_t CopyPiece(std::string& buffer);

  const int destination_;
  Spool& spool_;
  Descriptor exit_;
  Descriptor entrance_;
  std::mutex mutex_;  // It guards the destination, and the members below.
  std::string frames_;
  LineScanner scanner_;
  bool in_line_ = false;
  bool damaged_ = false;
  bool lost_ = false;
};

// Waits as long as the reader takes. It returns false, with errno set, if the bytes cannot be written.
bool WriteAll(int descriptor, std::string_view bytes);

// Whether standard output and standard error go to one place.
bool OutputsAreOne();

}  // namespace mlcomply::compliance
