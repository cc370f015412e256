#include "compliance/inference/input/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "base/files/file_error.h"
#include "base/files/file_reader.h"
#include "base/json/json_file.h"
#include "base/json/reader.h"
#include "base/text/utf8.h"
#include "base/yaml/yaml_document.h"
#include "compliance/inference/input/python_values.h"

namespace mlcomply::compliance::inference {
namespace {

bool IsAbsent(int cause) { return cause == ENOENT || cause == ENOTDIR || cause == ELOOP; }

InputError Unreadable(const std::string& path, const std::string& cause, std::string help) {
  return {RuleId::kUnreadableFile,
          {.message = "it cannot be read: " + cause, .help = std::move(help), .file = path}};
}

InputError Unreadable(const std::string& path) {
  return Unreadable(path, std::generic_category().message(errno), "check its permissions");
}

Value ScalarToValue(YamlNode node) {
  const std::string lower = LowerCase(node.text());
  if (!node.is_plain()) return node.text();
  if (lower == "true" || lower == "yes" || lower == "on") return true;
  if (lower == "false" || lower == "no" || lower == "off") return false;
  std::string digits = lower;
  std::erase(digits, '_');
  // YAML 1.1 takes 6e5, which has no dot, for text.
  if (Value number; !ParseJson(digits, number) && number.ToNumber() &&
                    (number.As<double>() == nullptr || Contains(digits, ".")))
    return number;
  return node.text();
}

Value ToValue(YamlNode node, int depth) {
  if (depth > kMaxNesting) throw Error(node.where() + ": it is nested deeper than 256 levels");
  if (node.is_null()) return {};
  if (node.is_scalar()) return ScalarToValue(node);
  Value::Array elements;
  Value::Object members;
  for (size_t i = 0; i < node.size(); ++i) {
    if (node.is_list()) elements.push_back(ToValue(node.element(i), depth + 1));
    if (node.is_map()) members.emplace_back(node.name(i).text(), ToValue(node.value(i), depth + 1));
  }
  return node.is_list() ? Value(std::move(elements)) : Value(std::move(members));
}

}  // namespace

bool Listing::HasFile(std::string_view name) const { return std::ranges::binary_search(files, name); }
bool Listing::HasFolder(std::string_view name) const { return std::ranges::binary_search(folders, name); }

Listing List(const std::string& folder) {
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  if (!entries && IsAbsent(errno)) return {};
  if (!entries) throw Unreadable(folder);
  Listing listing{.exists = true};
  while (const dirent* entry = readdir(entries.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    unsigned type = entry->d_type;
    if (struct stat info{};
        (type == DT_LNK || type == DT_UNKNOWN) && fstatat(dirfd(entries.get()), entry->d_name, &info, 0) == 0)
      type = IFTODT(info.st_mode);
    if (type == DT_REG) listing.files.emplace_back(name);
    if (type == DT_DIR) listing.folders.emplace_back(name);
  }
  std::ranges::sort(listing.files);
  std::ranges::sort(listing.folders);
  return listing;
}

bool ReadInPieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
  try {
    ReadRawPieces(path, take);
  } catch (const FileError& error) {
    if (IsAbsent(error.code())) return false;
    throw InputError(RuleId::kUnreadableFile, {.message = error.cause(),
                                               .help = "put the file itself there, and let anyone read it",
                                               .file = path});
  }
  return true;
}

std::optional<std::string> ReadBytes(const std::string& path) {
  std::string text;
  const auto append = [&](std::string_view piece) {
    if (text.empty() && piece.size() >= size_t{64} << 10)
      text.reserve(std::min<size_t>(FileSize(path).value_or(0), kMaxTextBytes));
    return (text += piece).size() <= kMaxTextBytes;
  };
  if (!ReadInPieces(path, append)) return std::nullopt;
  if (text.size() > kMaxTextBytes) throw Unreadable(path, "it is larger than 64 MiB", "shorten it");
  return text;
}

void RequireUtf8(const std::string& path, std::string_view text) {
  if (const size_t at = FindInvalidUtf8(text); at != std::string::npos) {
    throw InputError(RuleId::kUnreadableFile, {.line = 1 + std::count(text.begin(), text.begin() + at, '\n'),
                                               .message = "the file is not UTF-8",
                                               .help = "save it as UTF-8, without a byte order mark",
                                               .file = path});
  }
}

std::optional<std::string> ReadText(const std::string& path) {
  std::optional<std::string> text = ReadBytes(path);
  if (text) RequireUtf8(path, *text);
  return text;
}

std::optional<Value> ReadJsonObject(const std::string& path) {
  const std::optional<std::string> text = ReadText(path);
  if (!text) return std::nullopt;
  Value object;
  // ParseJsonObject has the better messages, and a lower limit.
  if (!ParseJson(*text, object) && object.As<Value::Object>() != nullptr) return object;
  const JsonFileFault fault =
      ParseJsonObject(*text, object).value_or(JsonFileFault{"it holds no JSON object"});
  throw InputError(RuleId::kMalformedJson,
                   {.line = fault.line,
                    .message = "the file cannot be read: " + fault.cause,
                    .help = "make it one JSON object, in UTF-8 without a byte order mark",
                    .file = path});
}

std::optional<Value> ReadYaml(const std::string& path) {
  const std::optional<std::string> text = ReadText(path);
  if (!text) return std::nullopt;
  try {
    return ToValue(YamlDocument(path, *text).root(), 0);
  } catch (const Error& error) {
    throw Unreadable(path, error.what(), "make it valid YAML");
  }
}

std::optional<int64_t> FileSize(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  return info.st_size;
}

InputError MissingFile(const std::string& path, std::string help) {
  return {
      RuleId::kMissingFile,
      {.message = path.substr(path.rfind('/') + 1) + " is missing", .help = std::move(help), .file = path}};
}

bool CheckFileList(const std::string& folder, const std::vector<std::string_view>& wanted,
                   std::string_view tolerated, Findings& findings) {
  const size_t before = findings.size();
  const Listing listing = List(folder);
  const auto help = [&] { return fmt::format("the folder must hold just {}", fmt::join(wanted, ", ")); };
  if (!listing.exists) findings.push_back(MissingFile(folder, help()).finding());
  for (const std::string_view name : wanted) {
    if (listing.exists && !listing.HasFile(name))
      findings.push_back(MissingFile(fmt::format("{}/{}", folder, name), help()).finding());
  }
  bool stray = false;
  for (const std::string& name : listing.files) {
    if (std::ranges::count(wanted, name) > 0 || name == tolerated || name == "mlperf_log_trace.json" ||
        name == "results.json" || name == ".gitkeep")
      continue;
    if (std::exchange(stray, true)) {
      ++findings.back().repeats;
    } else {
      findings.push_back(MakeFinding(RuleId::kStrayFile, Severity::kError,
                                     {.message = name + " does not belong here",
                                      .help = "remove it; " + help(),
                                      .file = std::string(folder).append("/").append(name)}));
    }
  }
  return findings.size() == before;
}

}  // namespace mlcomply::compliance::inference
