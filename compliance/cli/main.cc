// mlcomply: the program that reads logs. It has only the flags; the work is in compliance/commands.
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <sstream>

#include "base/files/new_file.h"
#include "base/text/strings.h"
#include "compliance/cli/console.h"
#include "compliance/cli/own_commands.h"
#include "compliance/cli/shared/completions.h"
#include "compliance/cli/shared/diff_flags.h"
#include "compliance/commands/suite_choice.h"
#include "compliance/live/launch/launch.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {
namespace {

CLI::Validator OneOf(std::string_view choices) {
  std::vector<std::string> words;
  for (const std::string_view word : Split(choices, ' ')) words.emplace_back(word);
  return CLI::IsMember(words, CLI::ignore_case);
}

// The options of one suite stand under its name in the help.
void AddOptions(CLI::App& command, std::string_view name, Request& request) {
  for (const Option& each : OptionsOfCommand(name)) {
    const std::string flag = (each.name == option::kJobs.name ? "-j,--" : "--") + std::string(each.name);
    const auto set = [each, &request](const std::vector<std::string>& values) {
      for (const std::string& value : values) request.Set(each, value);
    };
    CLI::Option* added =
        each.type == Option::Type::kSwitch
            ? command.add_flag_callback(
                  flag, [each, &request] { request.Set(each, true); }, std::string(each.help))
            : command.add_option_function<std::vector<std::string>>(flag, set, std::string(each.help))
                  ->allow_extra_args(false)
                  ->option_text(std::string(each.value_name));
    if (!each.choices.empty())
      added->transform(OneOf(each.choices))->option_text(ReplaceAll(std::string(each.choices), " ", "|"));
    for (const Suite* suite : AllSuites()) {
      if (std::ranges::count(suite->options(), each.name, &Option::name) > 0)
        added->group("Only for " + std::string(suite->usages()[0]));
    }
    if (each.help.empty()) added->group("");
  }
}

void AddFormat(CLI::App& command, std::string_view formats, std::string& format) {
  command.add_option("--format", format, "With json, one object on each line")
      ->transform(OneOf(formats))
      ->option_text(ReplaceAll(std::string(formats), " ", "|"));
}

void AddStopFlags(CLI::App& command, StopFlags& flags) {
  command
      .add_option("--live-check", flags.live_check,
                  "With abort, a setting that dooms the job stops it; by default warn")
      ->transform(OneOf("off warn abort"))
      ->option_text("off|warn|abort");
  command
      .add_option("--stop-on", flags.stop_on,
                  "Also stop for these findings, such as diverged, uncovered-batch, missing-key, silent-run")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("ID,...");
  command
      .add_option("--stop-command", flags.stop_command,
                  "A shell command that stops the job, in place of scancel")
      ->option_text("COMMAND");
}

struct DiffCommand {
  std::string a;
  std::string b;
  bool ignore_missing = false;
  DiffFlags flags;

  void AddFlags(CLI::App& diff) {
    diff.add_option("a", a, "A dump, a folder of .npy files, or a tensor text file")->required();
    diff.add_option("b", b, "Another")->required();
    diff.add_flag("--ignore_missing", ignore_missing, "Compare only the tensors that both have");
    flags.AddTo(diff);
  }

  int Run() const {
    DiffOptions options = flags.Options();
    options.ignore_missing = ignore_missing;
    RefuseToOverwrite(flags.output_file, {a, b, options.topo_file});
    const DiffReport report = Diff(a, b, options);
    std::cout << flags.Render(report);
    if (!flags.output_file.empty()) ReplaceFile(flags.output_file, flags.Render(report));
    return report.equal() ? kPassed : kFailed;
  }
};

class CommandLine {
 public:
  CommandLine(int argc, char** argv) : words_(argv, argv + argc) {
    app_.require_subcommand(1);
    app_.footer("Exit status: 0 passed or equal, 1 failed or different, 2 could not be checked.");
    for (const CommandInfo& command : kCommands) {
      if (command.name == "check") AddLiveCommands();
      AddSuiteCommand(command);
    }
    Add(
        "explain", "Say what a finding means, and how to cure it",
        [this] { return RunExplain(rule_, console_.format); },
        [this](CLI::App& sub) {
          sub.add_option("rule-id", rule_, "As in error[RULE-ID]; without one, the list of all");
          AddFormat(sub, "text json markdown", console_.format);
        });
    Add(
        "diff", "Name the first tensor on which two dumps differ", [this] { return diff_.Run(); },
        [this](CLI::App& sub) { diff_.AddFlags(sub); });
    AddVersionAndCompletions(app_);
  }

  int Run() {
    // CLI11 would take a word such as [a,b] apart, so it does not see the job's command.
    if (words_.size() > 1 && words_[1] == std::string_view("run")) {
      const auto dashes = std::ranges::find(words_, std::string_view("--"));
      if (dashes != words_.end()) job_.assign(dashes + 1, words_.end());
      if (job_.empty()) app_.get_subcommand("run")->allow_extras();
      words_.erase(dashes, words_.end());
    }
    try {
      app_.parse(static_cast<int>(words_.size()), words_.data());
    } catch (const CLI::ParseError& error) {
      // The message quotes the arguments, which may be the names of anybody's files.
      std::ostringstream message;
      const int status = app_.exit(error, std::cout, message) == 0 ? kPassed : kNotChecked;
      std::cerr << RenderText({.is_verdict = false, .headline = message.str()}, false);
      return status;
    }
    request_.command = app_.get_subcommands().front()->get_name();
    return actions_.contains(request_.command) ? actions_.at(request_.command)() : kPassed;
  }

 private:
  // Declaring every command's flags would take longer than checking a small log.
  CLI::App& Add(std::string_view name, std::string_view summary, std::function<int()> action,
                const std::function<void(CLI::App&)>& add_flags) {
    CLI::App& command = *app_.add_subcommand(std::string(name), std::string(summary));
    actions_.emplace(name, std::move(action));
    // Newer versions of CLI11 also take --subcommand.flag.
    const auto needs_it = [&, dotted = "--" + std::string(name) + "."](std::string_view word) {
      return word == name || word == "completions" || word.starts_with(dotted);
    };
    if (std::ranges::any_of(words_, needs_it)) add_flags(command);
    return command;
  }

  void AddSuiteCommand(const CommandInfo& command) {
    const auto run = [this, &command] {
      console_.quiet = request_.Has(option::kQuiet);
      request_.ask_for_password = AskForPassword;
      RemoveDraftOnSignals();
      Console console(command, console_);
      const Outcome outcome = Execute(request_, console);
      console.Close(outcome);
      return outcome.exit_status();
    };
    Add(command.name, command.summary, run, [&](CLI::App& sub) {
      sub.add_option(command.operands == CommandInfo::Operands::kBenchmark ? "benchmark" : "paths",
                     request_.operands, std::string(command.operand_help))
          ->required(command.least > 0)
          ->expected(static_cast<int>(std::max<size_t>(command.least, 1)),
                     command.most == SIZE_MAX ? -1 : static_cast<int>(command.most))
          ->option_text(" ");
      if (!command.formats.empty()) AddFormat(sub, command.formats, console_.format);
      if (command.formats == kVerdictFormats)
        sub.add_option("--log_output", console_.log_output, "Append a copy of the results to this file")
            ->option_text("FILE");
      AddOptions(sub, command.name, request_);
      sub.footer(std::string(command.footer));
    });
  }

  void AddLiveCommands() {
    const auto add_job_flags = [this](CLI::App& sub) {
      AddStopFlags(sub, stop_);
      AddOptions(sub, "run", request_);
      sub.footer(
          "mlcomply run [OPTIONS] -- COMMAND...\nmlcomply run [OPTIONS] -- sbatch SCRIPT\nExit status: the "
          "job's. With abort also 1 for a run that fails, and 2 if none was seen.");
    };
    Add(
        "run", "Run or submit a job under the live check", [this] { return RunJob(job_, stop_, request_); },
        add_job_flags);
    const auto watch = [this] {
      watch_.json = console_.format == "json";
      return RunWatch(watch_, stop_, request_);
    };
    Add("watch", "Show all jobs at a glance, as they run", watch, [this](CLI::App& sub) {
      sub.add_option("paths", watch_.paths, "Logs, or folders in which logs appear")->option_text(" ");
      sub.add_option("--job", watch_.job_ids, "A Slurm job or array; may be repeated")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->option_text("ID");
      sub.add_flag("--me", watch_.own_jobs, "All of your Slurm jobs");
      sub.add_flag("--once", watch_.once, "Print the table once");
      AddFormat(sub, "text json", console_.format);
      AddStopFlags(sub, stop_);
      AddOptions(sub, "watch", request_);
    });
    // It is hidden, and serves only the Python package of the same release.
    Add(
        "watch-parent", "",
        [this] { return WatchParent(MakeLiveCheckers(request_), stop_.Rules()), kPassed; }, add_job_flags)
        .group("");
  }

  CLI::App app_{"Plans, watches, checks, assembles and audits MLPerf Training and Inference runs.",
                "mlcomply"};
  std::vector<char*> words_;
  std::map<std::string, std::function<int()>> actions_;
  Request request_;
  ConsoleOptions console_;
  StopFlags stop_;
  WatchOptions watch_;
  std::vector<std::string> job_;
  std::string rule_;
  DiffCommand diff_;
};

int Main(int argc, char** argv) {
  const int status = CommandLine(argc, argv).Run();
  if (std::cout.flush()) return status;
  PrintNotice("error: cannot write the results to standard output");
  return kNotChecked;
}

}  // namespace
}  // namespace mlcomply::compliance

int main(int argc, char** argv) {
  // Otherwise malloc returns each log's buffers to the kernel, and the next log faults them in again.
  constexpr int kKeptBytes = 8 << 20;
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  try {
    return mlcomply::compliance::Main(argc, argv);
  } catch (const std::exception& error) {
    mlcomply::compliance::PrintNotice(std::string("error: ") + error.what());
    return mlcomply::compliance::kNotChecked;
  }
}
