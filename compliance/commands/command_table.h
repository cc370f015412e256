// The commands that the suites answer, and their options.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "compliance/suite/suite.h"

namespace mlcomply::compliance {

struct CommandInfo {
  // What the operands are decides how they choose the suite.
  enum class Operands : uint8_t { kEachApart, kTogether, kBenchmark };

  std::string_view name;
  std::string_view summary;
  std::string_view operand_help;
  Operands operands;
  size_t least;
  size_t most;
  std::string_view noun;     // Each answer is on one of these.
  std::string_view formats;  // Spaces stand between them.
  std::string_view footer{};
};

inline constexpr std::string_view kVerdictFormats = "text json github markdown";

// They stand in the order of a submitter's work.
inline constexpr auto kCommands = std::to_array<CommandInfo>({
    {"rules", "Say what a log or a result must hold",
     "A benchmark or a model; without one, what a round has in common", CommandInfo::Operands::kBenchmark, 0,
     1, "", ""},
    {"tags", "List the keys that a log may have", "Only those of this model",
     CommandInfo::Operands::kBenchmark, 0, 1, "", ""},
    {"plan", "Say which runs a result needs, and what a choice commits it to",
     "A benchmark or a model, and then any finished runs or trials", CommandInfo::Operands::kBenchmark, 1,
     SIZE_MAX, "plan", "text json",
     "Exit status: 1 if a Training result with this batch size, or with these runs, is sure to fail."},
    {"check", "Give the verdict on each log", "Logs, folders, or - for standard input",
     CommandInfo::Operands::kEachApart, 1, SIZE_MAX, "log", kVerdictFormats},
    {"show", "Say what a log holds: its settings, its speed, and its quality or its margins",
     "Logs, folders, or - for standard input", CommandInfo::Operands::kEachApart, 1, SIZE_MAX, "log",
     "text json"},
    {"compare", "Say how two runs or results differ, or rank a result in a round",
     "Two logs or results, or a result and a round's folder", CommandInfo::Operands::kTogether, 2, 2,
     "comparison", "text json"},
    {"score", "Give the score and the convergence test of a Training result",
     "Folders, each with the logs of one result", CommandInfo::Operands::kEachApart, 1, SIZE_MAX, "result",
     kVerdictFormats},
    {"assemble", "Build a submission from the outputs of jobs, and audit it",
     "Job outputs, LoadGen's folders, or folders of either", CommandInfo::Operands::kTogether, 1, SIZE_MAX,
     "submission", "text json"},
    {"pack", "Audit a submission, and write the archive to upload", "An organisation's folder",
     CommandInfo::Operands::kTogether, 1, 1, "submission", "text json",
     "Exit status: 0 packed, 1 refused as the audit fails, 2 could not be packed."},
    {"audit", "Give the verdict on a submission, or on a whole round",
     "Folders of organisations, or of a round", CommandInfo::Operands::kEachApart, 1, SIZE_MAX, "submission",
     kVerdictFormats},
});

const CommandInfo& InfoOfCommand(std::string_view name);

// These are the common options that the command takes, and the suites' own.
std::vector<Option> OptionsOfCommand(std::string_view command);

}  // namespace mlcomply::compliance
