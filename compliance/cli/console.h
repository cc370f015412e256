#pragma once

#include <chrono>
#include <fstream>
#include <string>
#include <string_view>

namespace mlcomply::compliance {

struct OutputOptions {
  std::string format = "text";
  bool quiet = false;
  std::string log_output;  // A file that gets a copy.
};

// Results go to standard output; notices and the progress bar go to standard error. For one thread at a time.
class Console {
 public:
  // Throws an Error if the copy cannot be written.
  explicit Console(const OutputOptions& options);
  ~Console() { HideProgress(); }

  bool colour() const { return colour_; }

  // Colour codes are left out of the copy.
  void Print(std::string_view results);
  void Notice(std::string_view message);
  void Complain(std::string_view error);

  // Only on a terminal, and only once the work has taken a moment.
  void ShowProgress(size_t done, size_t all);

  // Throws an Error if the copy is not whole.
  void Close();

 private:
  void HideProgress();

  const OutputOptions options_;
  const bool colour_;
  const bool bar_wanted_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point next_bar_;
  std::ofstream copy_;
};

// On standard error.
void PrintNotice(std::string_view message);

// Throws an Error if `path` is a file with MLPerf records, such as the log itself after a forgotten argument.
void RefuseToOverwriteLog(const std::string& path, std::string_view flag);

}  // namespace mlcomply::compliance
