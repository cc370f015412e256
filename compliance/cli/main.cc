// mlcomply: the program that reads logs.
#include <CLI/CLI.hpp>
#include <iostream>

#include "compliance/cli/commands.h"

namespace mlcomply::compliance {
namespace {

void AddRulesetFlags(CLI::App& command, CheckOptions& options, const std::string& source) {
  command.add_option("--usage", options.usage, "training, hpc or demo; by default that of the " + source);
  command.add_option("--ruleset", options.ruleset, "A round such as 5.1.0; by default that of the " + source);
}

int Main(int argc, char** argv) {
  CLI::App app("Checks MLPerf Training logs.", "mlcomply");
  app.require_subcommand(1);
  app.footer("Exit status: 0 passed, 1 failed, 2 could not be checked.");

  CheckCommand command;
  CLI::App& check = *app.add_subcommand("check", "Give the verdict on each log");
  check.add_option("logs", command.paths, "Files, folders, or - for standard input")->required();
  AddRulesetFlags(check, command.options, "log");
  check.add_option("--level", command.options.level, "How thoroughly 0.5.0 is checked")
      ->check(CLI::IsMember({1, 2}))
      ->capture_default_str();
  check.add_option("--format", command.format, "With json, one object per log and line")
      ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case))
      ->capture_default_str();
  check.add_flag("--werror", command.options.werror, "Fail on warnings");
  check.add_flag("--strict", command.options.strict, "Fail on warnings and advice");

  std::string model;
  CLI::App& tags = *app.add_subcommand("tags", "Print the tag registry");
  tags.add_option("model", model, "Only the tags that this model can log");
  AddRulesetFlags(tags, command.options, "model");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kPassed : kNotChecked;
  }
  const int status =
      check.parsed() ? RunCheck(command) : RunTags(model, command.options.usage, command.options.ruleset);
  if (std::cout.flush()) return status;
  PrintNotice("error: cannot write the results to standard output");
  return kNotChecked;
}

}  // namespace
}  // namespace mlcomply::compliance

int main(int argc, char** argv) {
  try {
    return mlcomply::compliance::Main(argc, argv);
  } catch (const std::exception& error) {
    mlcomply::compliance::PrintNotice(std::string("error: ") + error.what());
    return mlcomply::compliance::kNotChecked;
  }
}
