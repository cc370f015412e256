#pragma once

#include <chrono>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/commands/command_table.h"
#include "compliance/commands/execute.h"

namespace mlcomply::compliance {

struct ConsoleOptions {
  std::string format = "text";
  bool quiet = false;
  std::string log_output{};  // This file gets a copy.
};

// Results go to standard output; notices and the progress bar go to standard error.
class Console : public Output {
 public:
  // Throws an Error if the copy cannot be written.
  Console(const CommandInfo& command, ConsoleOptions options);
  ~Console() override { HideProgress(); }

  void Print(const Answer& answer) override;
  void ReportError(const std::string& message) override;
  void Notify(const std::string& message) override;
  bool ShowsNotices() const override { return true; }
  // It shows only on a terminal, and only once the work has taken a moment.
  void ShowProgress(size_t done, size_t all) override;

  // Prints what was held back, and the summary. Throws an Error if the copy is not whole.
  void Close(const Outcome& outcome);

 private:
  void Write(const Answer& answer);
  void Write(std::string_view text, std::string_view without_colour);
  void NameSkipped(const std::vector<SkippedPath>& skipped);
  void HideProgress();

  const CommandInfo& command_;
  const ConsoleOptions options_;
  const bool colour_;
  const bool bar_wanted_;
  bool bar_shown_ = false;
  std::chrono::steady_clock::time_point next_bar_;
  std::ofstream copy_;
  std::vector<Answer> held_;
  std::string hint_;
  bool described_ = false;
};

// It goes to standard error.
void PrintNotice(std::string_view message);

}  // namespace mlcomply::compliance
