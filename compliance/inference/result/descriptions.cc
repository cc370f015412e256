#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files/folder.h"
#include "base/hash/digest.h"
#include "base/json/writer.h"
#include "base/text/near_miss.h"
#include "compliance/inference/result/parts.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

class Description {
 public:
  Description(const Value& json, const std::string& path, Findings& findings)
      : json_(json), path_(path), findings_(findings) {}

  void Require(const Names& fields, bool filled) {
    for (const std::string& field : fields) {
      const Value* value = json_.Find(field);
      if (value == nullptr) Fail(field, "is missing", CureOfMissing(field));
      if (value != nullptr && filled && !IsTruthy(*value))
        Fail(field, "is empty",
             R"(fill it in; write "N/A" where it does not apply, and a count of none as "0")");
    }
  }

  // A field that is missing has its own finding.
  void Expect(const std::string& field, bool holds, std::string_view wanted) {
    const Value* value = json_.Find(field);
    const auto same = [&](const Finding& earlier) { return earlier.key == field && earlier.file == path_; };
    if (holds || value == nullptr || std::ranges::any_of(findings_, same)) return;
    Fail(field, "is " + ToJson(*value).substr(0, 100), fmt::format("make it {}", wanted));
  }

  std::string_view Text(std::string_view field) const { return TextOf(json_.Find(field)); }
  bool IsSet(std::string_view field) const {
    return json_.Find(field) != nullptr && IsTruthy(*json_.Find(field));
  }

  void Fail(const std::string& field, std::string_view fault, std::string help) {
    findings_.push_back(MakeFinding(RuleId::kDescriptionField, {.key = field,
                                                                .message = fmt::format("{} {}", field, fault),
                                                                .help = std::move(help),
                                                                .file = path_}));
  }

 private:
  std::string CureOfMissing(const std::string& field) const {
    const auto& members = *json_.As<Value::Object>();
    const auto near =
        std::ranges::find_if(members, [&](const auto& member) { return IsNearMiss(member.first, field); });
    return near == members.end() ? "add it" : fmt::format("rename {} to it", near->first);
  }

  const Value& json_;
  const std::string& path_;
  Findings& findings_;
};

bool IsNetworkSystem(const System& system) {
  return EqualsIgnoringCase(TextOf(system.description.Find("is_network")), "true");
}

void CheckNetworkFields(Description& description, const System& system, const RoundRules& rules) {
  const Value* given = system.description.Find("is_network");
  description.Expect("is_network",
                     given == nullptr || given->is_null() || given->As<std::string>() != nullptr,
                     R"(the text "true" in the network division, and leave it out elsewhere)");
  if (system.division == "network" && given == nullptr)
    description.Fail("is_network", "is missing", R"(add it as "true")");
  if (system.division == "network") description.Expect("is_network", IsNetworkSystem(system), R"("true")");
  if (system.division == "closed")
    description.Expect("is_network", !IsNetworkSystem(system), "absent, or submit in the network division");
  // Even "false" asks for these.
  if (description.IsSet("is_network")) description.Require(rules.network_fields, false);
}

void CheckDescription(System& system, const RoundRules& rules, const Options& options) {
  Description description(system.description, system.path, system.findings);
  description.Require(rules.system_fields, !options.skip_meaningful_fields_emptiness_check);
  description.Require(rules.system_fields_may_be_empty, false);
  description.Expect("status", std::ranges::count(rules.statuses, LowerCase(description.Text("status"))) > 0,
                     fmt::format("one of {}", fmt::join(rules.statuses, ", ")));
  const std::string_view type = description.Text("system_type");
  description.Expect(
      "system_type",
      type == "datacenter" || type == "edge" || type == "datacenter,edge" || type == "edge,datacenter",
      R"("datacenter", "edge" or "datacenter,edge")");
  description.Expect("submitter", EqualsIgnoringCase(description.Text("submitter"), system.organisation.name),
                     "the name of the organisation's folder, " + system.organisation.name);
  description.Expect("division", EqualsIgnoringCase(description.Text("division"), system.division),
                     "the name of the division's folder, such as " + system.division);
  CheckNetworkFields(description, system, rules);
  // The official checker crashes on these as it writes its table.
  for (const char* count : {"number_of_nodes", "accelerators_per_node"}) {
    const Value* value = system.description.Find(count);
    description.Expect(count, value != nullptr && ToInteger(*value), "a whole number");
  }
  for (const char* notes : {"hw_notes", "sw_notes"}) {
    description.Expect(
        notes,
        !description.IsSet("sw_notes") || !description.IsSet(notes) || !description.Text(notes).empty(),
        "a text");
  }
}

// The one in privateid.json, or else the one that the official checker would write there.
std::string FindPrivateId(const System& system, const RoundRules& rules) {
  std::optional<Value> stored;
  Findings ignored;
  Attempt(ignored, [&] {
    stored =
        ReadJsonObject(fmt::format("{}/results/{}/privateid.json", system.organisation.folder, system.name));
  });
  if (stored && stored->Find(system.name) != nullptr) return ToPythonText(*stored->Find(system.name));
  const auto bits = std::stoul(Sha256Of(system.name).substr(0, 8), nullptr, 16);
  return fmt::format("{}-{}-{:04x}", rules.id_adjectives[(bits >> 24) % rules.id_adjectives.size()],
                     rules.id_nouns[((bits >> 16) & 0xFF) % rules.id_nouns.size()], bits & 0xFFFF);
}

std::string NameplatePath(const System& system) {
  return fmt::format("{}/systems/{}_power.yaml", system.organisation.folder, system.name);
}

}  // namespace

double System::accelerators() const {
  const auto count = [&](std::string_view field) {
    const Value* value = description.Find(field);
    return static_cast<double>(value == nullptr ? 0 : ToInteger(*value).value_or(0));
  };
  return count("number_of_nodes") * count("accelerators_per_node");
}

System CheckSystem(const Organisation& organisation, const std::string& name, const RoundRules& rules,
                   const Options& options) {
  System system{organisation, name, organisation.division,
                fmt::format("{}/systems/{}.json", organisation.folder, name)};
  Attempt(system.findings, [&] {
    std::optional<Value> description = ReadJsonObject(system.path);
    if (!description) {
      throw InputError(RuleId::kMissingSystem,
                       {.message = fmt::format("the system {} has no description", name),
                        .help = "add this file; the official checker crashes without it",
                        .file = system.path});
    }
    system.description = std::move(*description);
  });
  if (system.division.empty()) system.division = LowerCase(TextOf(system.description.Find("division")));
  if (system.division != "open" && system.division != "network") system.division = "closed";
  if (!system.description.is_null()) CheckDescription(system, rules, options);
  if (system.division == "open") {
    Attempt(system.findings, [&] {
      system.model_mapping = ReadJsonObject(organisation.folder + "/model_mapping.json").value_or(Value());
    });
  }
  if (rules.nameplate_power) Attempt(system.findings, [&] { ReadYaml(NameplatePath(system)); });
  if (const std::string source = organisation.folder + "/" + rules.source_folder; !PathExists(source))
    system.findings.push_back(MissingFile(source, "put the implementation's source code there").finding());
  if (options.private_ids) system.private_id = FindPrivateId(system, rules);
  return system;
}

void CheckRunFitsSystem(LogInspector& log, const System& system, const Figure& figure) {
  if (system.description.is_null()) return;
  if (figure.derived && !Contains(TextOf(system.description.Find("system_type")), "edge")) {
    log.Fail(RuleId::kWrongScenario, tag::kEffectiveScenario.name,
             {.message = "only an edge system may derive a result from a run of another scenario",
              .help = "run the result's own scenario"});
  }
  if (IsNetworkSystem(system) && !Contains(log.Text(tag::kSutName.name), "Network SUT")) {
    log.Fail(RuleId::kWrongValue, tag::kSutName.name,
             {.message = "the sut_name of a network system must contain 'Network SUT'",
              .help = "let the query dispatch library give LoadGen such a name"});
  }
}

void CheckMeasurements(const System& system, const std::string& folder, bool endpoints,
                       const RoundRules& rules, const Options& options, Result& result) {
  const Listing listing = List(folder);
  if (!listing.exists)
    throw MissingFile(folder, "add it, with user.conf, README.md and a JSON file named after the system");
  for (const std::string_view name : {"user.conf", "README.md"}) {
    if (endpoints && name == "user.conf") continue;
    const std::string path = fmt::format("{}/{}", folder, name);
    const char* help = name == "user.conf" ? "add the settings that LoadGen was given"
                                           : "say there how to reproduce the result";
    if (!listing.HasFile(name)) {
      result.findings.push_back(MissingFile(path, help).finding());
    } else if (!options.skip_empty_files_check && FileSize(path) == 0) {
      result.findings.push_back(MakeFinding(
          RuleId::kMissingFile, {.message = fmt::format("{} is empty", name), .help = help, .file = path}));
    }
  }
  std::string name = "measurements.json";
  if (rules.separate_trees) {
    const auto first = std::ranges::find_if(listing.files, [&](const std::string& file) {
      return file.starts_with(system.name) && file.ends_with(".json");
    });
    name = first != listing.files.end() ? *first : system.name + ".json";
  }
  const std::string path = folder + "/" + name;
  const std::optional<Value> json = ReadJsonObject(path);
  if (!json)
    throw MissingFile(path, fmt::format("add it, with {}", fmt::join(rules.measurement_fields, ", ")));
  Description(*json, path, result.findings)
      .Require(rules.measurement_fields, !options.skip_meaningful_fields_emptiness_check);
  if (const Value* types = json->Find("weight_data_types")) result.weight_data_types = *types;
}

void CheckDesignPower(const System& system, const RoundRules& rules, Result& result) {
  Names missing = rules.power_fields;
  std::erase_if(missing, [&](const std::string& field) { return system.description.Find(field) != nullptr; });
  if (!missing.empty() && !system.description.is_null()) {
    result.findings.push_back(
        MakeFinding(RuleId::kMissingEvidence,
                    {.key = missing.front(),
                     .message = fmt::format("a system with power results lacks {}", fmt::join(missing, ", ")),
                     .help = "add these fields",
                     .file = system.path}));
  }
  if (!rules.nameplate_power) return;
  if (const Value* capacity = system.description.Find("system_power_capacity")) {
    result.design_power_watts = *capacity;
  } else if (const std::optional<Value> nameplate = ReadYaml(NameplatePath(system))) {
    if (nameplate->is_null()) {
      throw InputError(RuleId::kMissingFile, {.message = "the nameplate file is empty",
                                              .help = "list the system's power supplies there, or remove it",
                                              .file = NameplatePath(system)});
    }
    result.design_power_watts = SumNameplatePower(*nameplate, NameplatePath(system));
  }
}

}  // namespace mlcomply::compliance::inference
