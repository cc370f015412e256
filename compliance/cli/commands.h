// The subcommands of mlcomply. Each returns the exit status, and may throw an Error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compliance/checker.h"

namespace mlcomply::compliance {

inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNotChecked = 2;

struct CheckCommand {
  std::vector<std::string> paths;
  CheckOptions options;
  std::string format = "text";
};

int RunCheck(const CheckCommand& command);

// Every tag if `model` is empty.
int RunTags(const std::string& model, const std::string& usage, const std::string& round);

// On standard error.
void PrintNotice(std::string_view message);

}  // namespace mlcomply::compliance
