#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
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
};

// A submission's result_*.txt files or, where the folder has none, whatever may be a log.
std::vector<Candidate> LogsIn(const std::string& folder) {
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
      PrintNotice(
          fmt::format("{}: passing over {} .txt and .log files not named result_*.txt", folder, others));
  }
  std::ranges::sort(found, [](const Candidate& a, const Candidate& b) {
    return strverscmp(a.path.c_str(), b.path.c_str()) < 0;
  });
  return found;
}

class CheckRun {
 public:
  explicit CheckRun(const CheckCommand& command) : command_(command), checker_(command.options) {}

  int Run() {
    for (const std::string& path : command_.paths) Attempt([&] { CheckPath(path); });
    if (command_.format == "text" && passed_ + failed_ + unchecked_ > 1) {
      std::cout << fmt::format("{} logs: {} passed, {} failed{}\n", passed_ + failed_ + unchecked_, passed_,
                               failed_, unchecked_ > 0 ? fmt::format(", {} not checked", unchecked_) : "");
    }
    if (unchecked_ > 0) return kNotChecked;
    return failed_ > 0 ? kFailed : kPassed;
  }

 private:
  template <class Work>
  void Attempt(const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      PrintNotice(std::string("error: ") + error.what());
      ++unchecked_;
    }
  }

  void CheckPath(const std::string& path) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) return CheckLog({path, true});
    const int before = passed_ + failed_ + unchecked_;
    for (const Candidate& candidate : LogsIn(path)) Attempt([&] { CheckLog(candidate); });
    if (passed_ + failed_ + unchecked_ == before) {
      throw Error(
          path +
          ": the folder holds no result_*.txt, and no .txt or .log file with records; name the log itself");
    }
  }

  void CheckLog(const Candidate& candidate) {
    const Report report = checker_.CheckFile(candidate.path);
    if (!report.resembles_a_log && !candidate.surely_a_log)
      return PrintNotice("passing over " + candidate.path + ": no records");
    if (command_.options.ruleset.empty() && report.records > 0 &&
        announced_.insert(ToString(report.ruleset)).second) {
      PrintNotice("checking against " + ToString(report.ruleset) + "; --ruleset chooses another");
    }
    ++(report.passed ? passed_ : failed_);
    std::cout << (command_.format == "json" ? RenderJson(report) : RenderText(report, colour_));
  }

  const CheckCommand& command_;
  const Checker checker_;
  const bool colour_ = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  std::set<std::string> announced_;
  int passed_ = 0;
  int failed_ = 0;
  int unchecked_ = 0;
};

}  // namespace

int RunCheck(const CheckCommand& command) { return CheckRun(command).Run(); }

void PrintNotice(std::string_view message) { std::cerr << "mlcomply: " + Printable(message) + "\n"; }

}  // namespace mlcomply::compliance
