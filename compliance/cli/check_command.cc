#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>

#include "compliance/cli/commands.h"
#include "compliance/report/render.h"
#include "logger/status.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

struct Candidate {
  std::string path;
  bool surely_a_log;  // If not, it is passed over where it has no records.
  size_t argument = 0;
  std::optional<Report> report{};
  std::string error{};
};

// A submission's result_*.txt files or, where the folder has none, whatever may be a log.
std::vector<Candidate> LogsIn(const std::string& folder, Console& console) {
  std::vector<Candidate> found;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      std::string name = entry.path().filename().string();
      std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
      if (name.ends_with(".gz")) name.resize(name.size() - 3);
      std::error_code broken_link;
      if ((name.ends_with(".txt") || name.ends_with(".log")) &&
          (entry.is_regular_file(broken_link) || broken_link)) {
        found.push_back({entry.path().string(), name.starts_with("result_") && name.ends_with(".txt")});
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: cannot list it: {}; check its permissions", folder, error.code().message()));
  }
  if (std::ranges::any_of(found, &Candidate::surely_a_log)) {
    const size_t others = std::erase_if(found, [](const Candidate& each) { return !each.surely_a_log; });
    if (others > 0)
      console.Notice(
          fmt::format("{}: passing over {} .txt and .log files not named result_*.txt", folder, others));
  }
  std::ranges::sort(found, [](const Candidate& a, const Candidate& b) {
    return strverscmp(a.path.c_str(), b.path.c_str()) < 0;
  });
  return found;
}

class CheckRun {
 public:
  explicit CheckRun(const CheckCommand& command)
      : command_(command),
        checker_(command.options),
        console_(command.output),
        answered_(command.paths.size()) {}

  int Run() {
    for (size_t i = 0; i < command_.paths.size(); ++i) List(i);
    ForEachInParallel(
        logs_.size(), command_.jobs, [&](size_t i) { Check(logs_[i]); },
        [&](size_t i) {
          Deliver(Candidate(std::move(logs_[i])));
          console_.ShowProgress(i + 1, logs_.size());
        });
    for (size_t i = 0; i < answered_.size(); ++i) {
      if (answered_[i]) continue;
      Complain(
          command_.paths[i] +
          ": the folder holds no result_*.txt, and no .txt or .log file with records; name the log itself");
    }
    if (const int all = passed_ + failed_ + unchecked_; command_.output.format != "json" && all > 1) {
      console_.Print(fmt::format("{} logs: {} passed, {} failed{}\n", all, passed_, failed_,
                                 unchecked_ > 0 ? fmt::format(", {} not checked", unchecked_) : ""));
    }
    console_.Close();
    if (unchecked_ > 0) return kNotChecked;
    return failed_ > 0 ? kFailed : kPassed;
  }

 private:
  void List(size_t argument) {
    const std::string& path = command_.paths[argument];
    std::error_code ignored;
    try {
      if (path == "-" && std::exchange(input_taken_, true))
        throw Error("-: standard input can be read only once");
      for (Candidate& log :
           fs::is_directory(path, ignored) ? LogsIn(path, console_) : std::vector<Candidate>{{path, true}})
        logs_.emplace_back(std::move(log)).argument = argument;
    } catch (const Error& error) {
      logs_.push_back({.path = path, .surely_a_log = true, .argument = argument, .error = error.what()});
    }
  }

  void Check(Candidate& log) const {
    try {
      if (log.error.empty()) log.report = checker_.CheckFile(log.path);
    } catch (const Error& error) {
      log.error = error.what();
    }
  }

  void Deliver(Candidate log) {
    if (log.report && !log.report->resembles_a_log && !log.surely_a_log)
      return console_.Notice("passing over " + log.path + ": no records");
    answered_[log.argument] = true;
    if (!log.report) return Complain(log.error);
    Report& report = *log.report;
    if (command_.options.ruleset.empty() && command_.options.config.empty() && report.records > 0 &&
        announced_.insert(ToString(report.ruleset)).second) {
      console_.Notice("checking against " + ToString(report.ruleset) +
                      ", going by the format, benchmark and date of " + report.path +
                      "; --ruleset chooses another");
    }
    ++(report.passed ? passed_ : failed_);
    if (command_.output.quiet)
      std::erase_if(report.findings,
                    [&](const Finding& finding) { return Passes({finding}, command_.options); });
    const std::string& format = command_.output.format;
    if (format == "json") return console_.Print(RenderJson(report));
    console_.Print(format == "github" ? RenderGithub(report) : RenderText(report, console_.colour()));
  }

  void Complain(const std::string& error) {
    console_.Complain(error);
    ++unchecked_;
  }

  const CheckCommand& command_;
  const Checker checker_;
  Console console_;
  std::vector<Candidate> logs_;
  std::vector<bool> answered_;  // For each argument.
  bool input_taken_ = false;
  std::set<std::string> announced_;
  int passed_ = 0;
  int failed_ = 0;
  int unchecked_ = 0;
};

}  // namespace

int RunCheck(const CheckCommand& command) { return CheckRun(command).Run(); }

}  // namespace mlcomply::compliance
