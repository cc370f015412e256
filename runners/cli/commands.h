#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "base/text/strings.h"
#include "runners/train/train_options.h"

namespace mlcomply::runners {

inline constexpr int kFailed = 1;
inline constexpr int kCannotRun = 2;

// Each adds a subcommand that sets `status` when it has run, and may throw an Error.
void AddTrainCommand(CLI::App& app, int& status);
void AddDivergeCommand(CLI::App& app, int& status);
void AddBenchCommand(CLI::App& app, int& status);

void AddTrainFlags(CLI::App& train, TrainOptions& options);

// Prints the error after the prefix, and returns the exit status for it.
int Report(const std::exception& error, const std::string& prefix = "");

// Give it to Option::transform. Unlike CLI::Range it refuses NaN, and unlike the parser itself a number that
// overflows. It drops leading zeros, which the parser would take for octal.
inline CLI::Validator Between(double least, double most, const std::string& words) {
  return {[=](std::string& text) {
            while (text.size() > 1 && text[0] == '0' && IsDigit(text[1])) text.erase(0, 1);
            char* end = nullptr;
            const double number = std::strtod(text.c_str(), &end);
            return end != text.c_str() && *end == '\0' && number >= least && number <= most
                       ? std::string()
                       : "'" + text + "' is not " + words;
          },
          ""};
}

inline void AddDeviceFlag(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto takes a GPU where one works")
      ->transform(CLI::IsMember({"auto", "cpu", "cuda"}, CLI::ignore_case))
      ->capture_default_str();
}

}  // namespace mlcomply::runners
