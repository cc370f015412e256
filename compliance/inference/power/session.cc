#include "compliance/inference/power/session.h"

#include <fmt/format.h>

#include "compliance/inference/input/python_values.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr const char* kKeepFiles = "keep all files of the power tool's session";

Value ReadDescriptor(const std::string& path) {
  std::optional<Value> json = ReadJsonObject(path);
  if (!json) throw MissingFile(path, kKeepFiles);
  for (const char* member :
       {"version", "timezone", "modules", "sources", "messages", "uuid", "session_name", "results", "phases"})
    SessionValue(*json, path)[member];
  return std::move(*json);
}

// Whether the line has "power" and `suffix`, in any letter case. It looks for the underscore, as long lines
// have few.
bool Mentions(std::string_view line, std::string_view suffix) {
  for (size_t at = line.find('_', 5); at != std::string_view::npos; at = line.find('_', at + 1)) {
    if (EqualsIgnoringCase(line.substr(at - 5, 5), "power") &&
        EqualsIgnoringCase(line.substr(at, suffix.size()), suffix))
      return true;
  }
  return false;
}

std::optional<Timestamp> FindTimestamp(std::string_view line) {
  for (const std::string_view part : Split(line, '"')) {
    if (const auto time = ParseTimestamp(Strip(part))) return time;
  }
  return std::nullopt;
}

}  // namespace

InputError SessionError(const std::string& file, std::string message, int64_t line) {
  return {
      RuleId::kPowerSession,
      {.line = line,
       .message = std::move(message),
       .help = "measure again with the unchanged power tool of this round, and keep its files as they are",
       .file = file}};
}

SessionValue SessionValue::operator[](std::string_view member) const {
  std::string name = name_.empty() ? std::string(member) : fmt::format("{}.{}", name_, member);
  const Value* found = value_->Find(member);
  if (found == nullptr) throw SessionError(*file_, name + " is missing");
  return {*found, *file_, std::move(name)};
}

SessionValue SessionValue::operator[](size_t index) const {
  std::string name = fmt::format("{}[{}]", name_, index);
  const auto* elements = value_->As<Value::Array>();
  if (elements == nullptr || index >= elements->size()) throw SessionError(*file_, name + " is missing");
  return {(*elements)[index], *file_, std::move(name)};
}

std::vector<SessionValue> SessionValue::Elements() const {
  const auto* elements = value_->As<Value::Array>();
  if (elements == nullptr) throw SessionError(*file_, name_ + " is no list");
  std::vector<SessionValue> all;
  all.reserve(elements->size());
  for (size_t i = 0; i < elements->size(); ++i) all.push_back((*this)[i]);
  return all;
}

const std::string& SessionValue::Text() const {
  if (const auto* text = value_->As<std::string>()) return *text;
  throw SessionError(*file_, name_ + " is no text");
}

double SessionValue::Number() const {
  if (const auto number = value_->ToNumber()) return *number;
  throw SessionError(*file_, name_ + " is no number");
}

PowerSession::PowerSession(const std::string& folder)
    : folder_(folder),
      client_path_(PathOf("power/client.json")),
      server_path_(PathOf("power/server.json")),
      client_(ReadDescriptor(client_path_)),
      server_(ReadDescriptor(server_path_)) {}

const std::string& PowerSession::Bytes(const std::string& name) {
  if (const auto known = files_.find(name); known != files_.end()) return known->second;
  std::optional<std::string> bytes = ReadBytes(PathOf(name));
  if (!bytes) throw MissingFile(PathOf(name), kKeepFiles);
  return files_[name] = std::move(*bytes);
}

const std::string& PowerSession::Text(const std::string& name) {
  RequireUtf8(PathOf(name), Bytes(name));
  return Bytes(name);
}

Window PowerSession::WindowOf(const std::string& run) {
  const std::string name = run + "/mlperf_log_detail.txt";
  std::optional<Timestamp> begin;
  std::optional<Timestamp> end;
  int64_t number = 0;
  for (const std::string_view line : SplitLines(Text(name))) {
    ++number;
    const bool begins = Mentions(line, "_begin");
    if (!begins && !Mentions(line, "_end")) continue;
    const std::optional<Timestamp> time = FindTimestamp(line);
    if (!time)
      throw SessionError(PathOf(name), "the record has no time such as 07-12-2025 23:43:13.822", number);
    (begins ? begin : end) = time;
    if (begin && end) return {*begin, *end};
  }
  throw SessionError(PathOf(name), begin ? "power_end is missing" : "power_begin is missing");
}

}  // namespace mlcomply::compliance::inference
