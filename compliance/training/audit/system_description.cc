#include "compliance/training/audit/system_description.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/files/folder.h"
#include "base/json/json_file.h"
#include "base/json/writer.h"
#include "base/status.h"
#include "base/text/near_miss.h"
#include "compliance/engine/conditions.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/log/placeholder.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

// A JSON file's object, and the places of its members.
class JsonFile {
 public:
  // What cannot be read is a finding of this severity, and leaves a null object.
  JsonFile(std::string path, Severity severity, std::vector<Finding>& findings)
      : path_(std::move(path)), findings_(findings) {
    try {
      text_ = ReadRawBeginning(path_, kMaxJsonFileBytes + 1);
    } catch (const Error& error) {
      Add(MakeFinding(RuleId::kUnreadableFile, severity,
                      {.message = error.what(), .help = "make it a file that anyone may read"}));
      return;
    }
    if (const auto fault = ParseJsonObject(text_, object_)) {
      object_ = {};
      Add(MakeFinding(
          RuleId::kMalformedJson, severity,
          {.line = fault->line,
           .message = "the file cannot be read: " + fault->cause,
           .help = "save one JSON object as plain UTF-8, with no comments and no comma before a closing "
                   "bracket"}));
    }
  }

  const Value& object() const { return object_; }

  // Gives the finding the line on which its key stands.
  void Add(Finding finding) const {
    if (const size_t at = text_.rfind('"' + finding.key + '"');
        !finding.key.empty() && at != std::string::npos) {
      const std::string_view text = text_;
      const int64_t line = 1 + std::ranges::count(text.substr(0, at), '\n');
      finding = KeptPlace({line, text.substr(at, text.find_first_of("\r\n", at) - at)}).Locate(finding);
    }
    finding.file = path_;
    findings_.push_back(std::move(finding));
  }

 private:
  const std::string path_;
  std::vector<Finding>& findings_;
  std::string text_;
  Value object_;
};

void RequireField(const JsonFile& file, const std::string& field, const SubmissionRules& rules) {
  if (file.object().Find(field) != nullptr) return;
  std::string help = "add it; an empty string will do where it does not apply";
  const auto* near = FindNearMiss(field, *file.object().As<Value::Object>(), [&](const auto& member) {
    return std::ranges::count(rules.system_fields, member.first) > 0
               ? ""
               : std::string_view(member.first).substr(0, 100);
  });
  if (near != nullptr) help = fmt::format("it has {}; spell that {}", Show(near->first), field);
  file.Add(MakeFinding(RuleId::kMissingField,
                       {.key = field, .message = "the system's description has no " + field, .help = help}));
}

void CheckTypes(const JsonFile& file, const SubmissionRules& rules) {
  for (const std::string& field : rules.text_fields) {
    const Value* value = file.object().Find(field);
    if (value == nullptr || value->As<std::string>() != nullptr) continue;
    const bool number = value->ToNumber() && value->As<bool>() == nullptr;
    file.Add(MakeFinding(
        number ? RuleId::kOfficialCrash : RuleId::kWrongType, number ? Severity::kAdvice : Severity::kError,
        {.key = field,
         .message = fmt::format("{} is {}, and the official checker crashes unless it is a string", field,
                                Show(*value)),
         .help = "put the value in quotes"}));
  }
}

void CheckStatus(const JsonFile& file, const SubmissionRules& rules) {
  const Value* status = file.object().Find("status");
  if (status == nullptr || rules.statuses.empty()) return;
  if (std::ranges::any_of(rules.statuses, [&](const std::string& each) { return *status == Value(each); }))
    return;
  const std::string expected = fmt::format("one of \"{}\"", fmt::join(rules.statuses, "\", \""));
  file.Add(MakeFinding(RuleId::kWrongValue,
                       {.key = "status",
                        .message = fmt::format("status is {}, expected {}", Show(*status), expected),
                        .expected = expected,
                        .found = Show(*status),
                        .help = "spell it letter by letter"}));
}

void AdviseOnUse(const JsonFile& file, const System& system) {
  const Value* division = file.object().Find("division");
  if (division != nullptr && *division != Value("closed") && *division != Value("open")) {
    file.Add(MakeFinding(
        RuleId::kNotChecked,
        {.key = "division",
         .message =
             fmt::format("the division is {}, so the official tools skip the convergence test and the seeds",
                         Show(*division)),
         .help = R"(write "closed" or "open", letter by letter)"}));
  }
  for (const char* field : {"number_of_nodes", "host_processors_per_node", "accelerators_per_node"}) {
    if (file.object().Find(field) == nullptr || system.Count(field)) continue;
    file.Add(MakeFinding(
        RuleId::kOfficialCrash, Severity::kAdvice,
        {.key = field,
         .message = fmt::format("{} is {}, and the official summarizer crashes unless it is a whole number",
                                field, Show(*file.object().Find(field))),
         .help = "write the count alone, or \"0\""}));
  }
}

// Notes are prose, and a part that is not known may say so.
void AdviseOnPlaceholders(const JsonFile& file, const SubmissionRules& rules) {
  for (const std::string& field : rules.system_fields) {
    const Value* member = file.object().Find(field);
    const Value value = member == nullptr ? Value() : *member;
    const auto* text = value.As<std::string>();
    if (text == nullptr || field.ends_with("_notes") || text->starts_with('{') || !IsPlaceholder(*text) ||
        IsNearMiss(*text, "unknown"))
      continue;
    file.Add(MakeFinding(RuleId::kPlaceholder,
                         {.key = field,
                          .message = fmt::format("{} is {}, which is a placeholder", field, Show(value)),
                          .found = Show(value),
                          .help = "fill it in; the description is published as it is"}));
  }
}

std::string SpellingOf(const Value* value) {
  if (value == nullptr || value->is_null()) return "";
  return value->As<std::string>() != nullptr ? *value->As<std::string>() : ToJson(*value);
}

}  // namespace

std::string System::Text(std::string_view field) const { return SpellingOf(description.Find(field)); }

std::optional<double> System::Count(std::string_view field) const {
  const Value* value = description.Find(field);
  return value == nullptr ? std::nullopt : Truncated(*value);
}

System ReadSystemFile(const std::string& path, const SubmissionRules& rules, bool has_results,
                      std::vector<Finding>& findings) {
  System system{.path = path};
  const JsonFile file(system.path, Severity::kError, findings);
  if (file.object().is_null()) return system;
  system.description = file.object();
  if (rules.checks_systems_and_seeds) {
    for (const std::string& field : rules.system_fields) RequireField(file, field, rules);
    CheckTypes(file, rules);
    CheckStatus(file, rules);
  } else {
    RequireField(file, "division", rules);
  }
  if (has_results && rules.checks_systems_and_seeds) AdviseOnUse(file, system);
  if (has_results) AdviseOnPlaceholders(file, rules);
  return system;
}

System ReadSystem(const std::string& organisation, const std::string& name, const SubmissionRules& rules,
                  bool has_results, std::vector<Finding>& findings) {
  System system =
      ReadSystemFile(fs::path(organisation) / "systems" / (name + ".json"), rules, has_results, findings);
  system.name = name;
  if (!has_results || system.description.is_null()) return system;
  if (const std::string ids = fs::path(organisation) / "results" / name / "privateid.json"; PathExists(ids))
    system.private_id = SpellingOf(JsonFile(ids, Severity::kAdvice, findings).object().Find("private_id"));
  return system;
}

}  // namespace mlcomply::compliance
