#include "compliance/training/log/log_names.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "base/text/strings.h"

namespace mlcomply::compliance {
namespace {

// What follows the last dot, or the whole name.
std::string Ending(const std::string& name) { return LowerCase(name.substr(name.rfind('.') + 1)); }

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool IsDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

bool IsResultName(const std::string& name) { return name.starts_with("result_") && name.ends_with(".txt"); }

std::string WithoutPackingSuffix(const std::string& name) {
  const bool packed =
      IsOneOf(Ending(name), {"gz", "xz", "lzma", "bz2", "zst", "lz4", "lz", "z", "zip", "7z"});
  return packed ? name.substr(0, name.rfind('.')) : name;
}

LogName ClassifyLogName(std::string name) {
  name = LowerCase(WithoutPackingSuffix(name));
  if (IsResultName(name)) return LogName::kSurely;
  if (IsDigits(Ending(name))) name = name.substr(0, name.rfind('.'));
  const std::string ending = Ending(name);
  // PBS and Grid Engine put the job's number after an o or an e.
  const bool numbered = (ending.starts_with('o') || ending.starts_with('e')) && IsDigits(ending.substr(1));
  return numbered || IsOneOf(ending, {"txt", "log", "out", "err", "output", "stdout", "stderr"})
             ? LogName::kPerhaps
             : LogName::kNo;
}

bool IsSourceName(const std::string& name) {
  return IsOneOf(Ending(name), {"py", "ipynb", "sh", "sub", "sbatch", "c", "cc", "cpp", "h", "cu", "md",
                                "rst", "adoc", "html", "yaml", "yml", "patch", "diff"});
}

bool IsOfficialOutput(const std::string& name) {
  return name == "compliance_checker.log" || name == "package_checker.log" || name == "rcp_checker.log";
}

bool IsPowerLogPath(const std::string& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  const std::string name = whole.filename();
  return (name.starts_with("node_") || name.starts_with("sw_")) &&
         whole.parent_path().parent_path().filename() == "power";
}

}  // namespace mlcomply::compliance
