#include "compliance/inference/assemble/forms.h"

#include <fmt/format.h>

#include "base/files/new_file.h"
#include "base/json/writer.h"
#include "base/text/figures.h"
#include "compliance/inference/input/files.h"

namespace mlcomply::compliance::inference {
namespace {

std::string FormOf(const Names& fields, const Settings& known) {
  std::string text = "{";
  for (const std::string& field : fields)
    text += fmt::format("{}\n  \"{}\": {}", text.size() > 1 ? "," : "", field,
                        ToJson(known.contains(field) ? known.at(field) : ""));
  return text + "\n}\n";
}

}  // namespace

std::string SystemForm(const RoundRules& rules, const std::string& organisation,
                       const std::string& division) {
  Names fields = rules.system_fields;
  fields.insert(fields.end(), rules.system_fields_may_be_empty.begin(),
                rules.system_fields_may_be_empty.end());
  if (division == "network") {
    fields.emplace_back("is_network");
    fields.insert(fields.end(), rules.network_fields.begin(), rules.network_fields.end());
  }
  return FormOf(fields, {{"submitter", organisation}, {"division", division}, {"is_network", "true"}});
}

std::string MeasurementsForm(const RoundRules& rules) { return FormOf(rules.measurement_fields, {}); }

void PlaceDescription(const std::string& path, const std::string& source, const std::string& form,
                      Assembly& assembly) {
  const std::string wanted = source.empty() ? form : ReadBytes(source).value_or("");
  const std::optional<std::string> present = ReadBytes(path);
  if (present == wanted || (present && source.empty())) return;
  if (present && present != form)
    return assembly.left_out.push_back(
        {source, LeftOut::Reason::kFolderFull,
         path + " is there already, and differs; remove that to take this one"});
  present ? ReplaceFile(path, wanted) : WriteNewFile(path, wanted);
  assembly.written.push_back(path);
}

void NoteUnfilled(const std::string& path, const Names& fields, Assembly& assembly) {
  Value json;
  // The audit names a file that cannot be read.
  if (Findings ignored; !Attempt(ignored, [&] { json = ReadJsonObject(path).value_or(Value()); })) return;
  Names unfilled = fields;
  std::erase_if(unfilled, [&](const std::string& field) {
    return json.Find(field) != nullptr && IsTruthy(*json.Find(field));
  });
  if (!unfilled.empty()) assembly.to_fill_in.push_back({path, std::move(unfilled)});
}

void MergeUnfilled(const Assembly& assembly, Findings& findings) {
  for (const auto& form : assembly.to_fill_in) {
    const auto is_listed = [&](const Finding& each) {
      return each.Is(RuleId::kDescriptionField) && each.file == form.file &&
             std::ranges::count(form.fields, each.key) > 0;
    };
    if (std::erase_if(findings, is_listed) == 0) continue;
    findings.push_back(
        MakeFinding(RuleId::kDescriptionField,
                    {.message = fmt::format("{} still to fill in", Counted(form.fields.size(), "field")),
                     .help = R"(write "N/A" where a field does not apply, and a count of none as "0")",
                     .file = form.file}));
  }
}

}  // namespace mlcomply::compliance::inference
