#include "compliance/training/audit/submission_rules.h"

#include <algorithm>

#include "compliance/rules/field_reader.h"

namespace mlcomply::compliance {

std::span<const YamlTable> EmbeddedSubmissionFiles();

SubmissionRules SubmissionRulesOf(Ruleset ruleset, const RuleBook& book) {
  Fields fields{YamlNode(EmbeddedSubmissionFiles().front())};
  const auto applies = [&](std::string_view name) {
    return Covers(ReadEach(fields.Require(name), ReadRange), ruleset);
  };
  SubmissionRules rules{applies("checked"), applies("top_level_params"), applies("whole_output")};
  fields.ReadList("system_fields", rules.system_fields, ReadText);
  fields.ReadList("text_fields", rules.text_fields, ReadText);
  if (applies("status_rounds")) fields.ReadList("statuses", rules.statuses, ReadText);
  const YamlNode folders = fields.Require("folders");
  for (size_t i = 0; i < folders.size(); ++i) {
    if (ReadRange(folders.name(i)).Contains(ruleset)) rules.benchmarks = ReadEach(folders.value(i), ReadText);
  }
  for (const std::string& name : book.Select(ruleset, 2).benchmarks()) {
    if (std::ranges::count(rules.benchmarks, name) == 0) rules.benchmarks.push_back(name);
  }
  return rules;
}

}  // namespace mlcomply::compliance
