#include "compliance/training/assemble/system_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "base/hash/digest.h"
#include "base/json/writer.h"
#include "compliance/rules/field_reader.h"
#include "compliance/submission/assembly.h"
#include "compliance/training/log/placeholder.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {

std::span<const YamlTable> EmbeddedSystemFiles();

namespace {

constexpr size_t kMaxNameBytes = 200;

YamlNode Fact(std::string_view name) { return Fields(YamlNode(EmbeddedSystemFiles().front())).Require(name); }

std::string LoggedText(const Run& run, std::string_view key) {
  const Logged* logged = run.First(key);
  return logged == nullptr || logged->value.As<std::string>() == nullptr ? ""
                                                                         : *logged->value.As<std::string>();
}

bool IsFilledIn(const std::string& text) {
  return !text.empty() && !IsPlaceholder(text) && !text.starts_with("UNKNOWN_");
}

std::string AsName(std::string text) {
  std::ranges::replace_if(
      text,
      [](unsigned char c) {
        return c >= 0x80 || !IsValidSystemName({'x', static_cast<char>(c)});
      },
      '_');
  text.erase(0, text.find_first_not_of("._-"));
  return text.empty() ? "system" : text.substr(0, kMaxNameBytes);
}

// Each word stands for the exclusive or of a quarter of the SHA-256 digest's bytes.
std::string WordsFor(const std::string& text) {
  constexpr size_t kWords = 4;
  const std::string digest = Sha256Of(text);
  std::vector<std::string> words;
  for (size_t word = 0; word < kWords; ++word) {
    size_t index = 0;
    for (size_t at = word * digest.size() / kWords; at < (word + 1) * digest.size() / kWords; at += 2)
      index ^= std::stoul(digest.substr(at, 2), nullptr, 16);
    words.push_back(ReadText(Fact("id_words").element(index)));
  }
  return fmt::to_string(fmt::join(words, "-"));
}

}  // namespace

std::string SystemNameOf(const Run& run, const Value& logged) {
  const System system{.description = logged};
  const std::string platform = LoggedText(run, tag::kSubmissionPlatform.name);
  if (IsFilledIn(system.Text("system_name"))) return AsName(system.Text("system_name"));
  if (IsFilledIn(platform) || !IsFilledIn(system.Text("accelerator_model_name"))) return AsName(platform);
  return AsName(fmt::format("{}x{}x{}", system.Text("number_of_nodes"), system.Text("accelerators_per_node"),
                            system.Text("accelerator_model_name")));
}

std::string DraftSystemFile(const Run& run, const Value& logged, const std::string& organisation,
                            const std::string& name, const SubmissionRules& rules) {
  const System given{.description = logged};
  const auto status = Fact("statuses").Find(LoggedText(run, tag::kSubmissionStatus.name));
  const auto unless_given = [&](std::string_view field, const std::string& text) {
    return std::pair(std::string(field), Value(IsFilledIn(given.Text(field)) ? given.Text(field) : text));
  };
  // A script that prints the line does not know the division, and the run does.
  const Value known =
      Value::Object{unless_given("submitter", organisation),
                    unless_given("system_name", name),
                    unless_given("status", status ? ReadText(*status) : ""),
                    {"division", run.report.division.empty() ? given.Text("division") : run.report.division}};
  std::vector<std::string> lines;
  const auto add = [&](const std::string& field, const Value& value) {
    lines.push_back(fmt::format("    {}: {}", ToJson(field), ToJson(value)));
  };
  for (const std::string& field : rules.system_fields) {
    const Value* value = known.Find(field) != nullptr ? known.Find(field) : logged.Find(field);
    add(field, value == nullptr ? Value("") : *value);
  }
  if (const auto* members = logged.As<Value::Object>()) {
    for (const auto& [field, value] : *members) {
      if (std::ranges::count(rules.system_fields, field) == 0) add(field, value);
    }
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

std::vector<std::string> FieldsToFillIn(const System& system, const SubmissionRules& rules) {
  std::vector<std::string> fields = rules.system_fields;
  std::erase_if(fields, [&](const std::string& field) {
    const Value* value = system.description.Find(field);
    return value != nullptr && !value->is_null() &&
           (value->As<std::string>() == nullptr || IsFilledIn(system.Text(field)));
  });
  return fields;
}

std::string PrivateIdOf(const System& system, const std::set<std::string>& taken) {
  std::string text;
  for (const std::string& field : ReadEach(Fact("id_fields"), ReadText)) text += system.Text(field);
  const std::string id = WordsFor(text);
  return taken.contains(id) ? WordsFor(text + system.name) : id;
}

}  // namespace mlcomply::compliance
