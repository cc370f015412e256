#include "compliance/commands/command_table.h"

#include "compliance/commands/suite_choice.h"

namespace mlcomply::compliance {

const CommandInfo& InfoOfCommand(std::string_view name) {
  return *std::ranges::find(kCommands, name, &CommandInfo::name);
}

std::vector<Option> OptionsOfCommand(std::string_view command) {
  std::vector<Option> options(option::kCommon.begin(), option::kCommon.end());
  for (const Suite* suite : AllSuites()) std::ranges::copy(suite->options(), std::back_inserter(options));
  std::erase_if(options, [&](const Option& each) { return !each.IsFor(command); });
  return options;
}

}  // namespace mlcomply::compliance
