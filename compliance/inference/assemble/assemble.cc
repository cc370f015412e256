#include "compliance/inference/assemble/assemble.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "base/files/folder.h"
#include "base/files/folder_walk.h"
#include "base/files/new_file.h"
#include "base/files/relative_path.h"
#include "base/hash/digest.h"
#include "compliance/inference/assemble/forms.h"
#include "compliance/inference/assemble/one_system.h"
#include "compliance/inference/assemble/run_files.h"
#include "compliance/inference/audit/layout.h"
#include "compliance/inference/plan/plan.h"
#include "compliance/inference/verify/verifiers.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

std::string ChooseSystem(const AssembleOptions& options) {
  for (const std::string& given : {options.system_json, options.measurements}) {
    if (!given.empty() && !ReadJsonObject(given))
      throw Error(given + ": there is no such file; check the path");
  }
  if (!options.system.empty()) return options.system;
  if (!options.system_json.empty()) return std::filesystem::path(options.system_json).stem();
  throw Error(
      "LoadGen's logs do not name their system; give --system NAME, or its description as --system-json "
      "NAME.json");
}

// The faster comes first, and of other runs the later.
double Preference(const RawRun& run) {
  const double figure =
      run.kind == kPerformanceRun ? run.log[PlainFigureKey(run.scenario)].ToNumber().value_or(0) : 0;
  return IsStream(run.scenario) ? figure : -figure;
}

class Assembler {
 public:
  Assembler(std::string destination, std::string system, const RawRuns& raw, const AssembleOptions& options,
            Assembled& done)
      : destination_(std::move(destination)),
        division_(NameOf(FolderAbove(destination_))),
        system_(std::move(system)),
        raw_(raw),
        rules_(*raw.rules),
        options_(options),
        done_(done),
        assembly_(done.assembly) {}

  // It returns what the audit cannot find, or only advises on.
  Findings Run() {
    std::set<std::pair<const Model*, Scenario>> results;
    for (const RawRun& run : raw_.runs) results.emplace(run.model, run.scenario);
    for (const auto& [model, scenario] : results) PlaceResult(*model, scenario);
    const Names folders = List(fmt::format("{}/results/{}", destination_, system_)).folders;
    if (folders.empty())
      throw Error("no run can be taken yet" + QuoteLeftOut(assembly_.left_out) +
                  "; `mlcomply check` judges each");
    const std::string description = fmt::format("{}/systems/{}.json", destination_, system_);
    PlaceDescription(description, options_.system_json, SystemForm(rules_, NameOf(destination_), division_),
                     assembly_);
    NoteUnfilled(description, rules_.system_fields, assembly_);
    const std::string type(
        CheckSystem({destination_, NameOf(destination_), division_}, system_, rules_, options_.common)
            .Text("system_type"));
    for (const Model& model : rules_.models) {
      if (std::ranges::count(folders, model.name) > 0 || Ran(model, std::nullopt)) Complete(model, type);
    }
    return findings_;
  }

 private:
  std::string FolderOf(const char* part, const Model& model, Scenario scenario) const {
    return fmt::format("{}/{}/{}/{}/{}/", destination_, rules_.TreeOf(part), system_, model.name,
                       ScenarioName(scenario));
  }

  std::string FolderOfRun(const std::string& kind, const Model& model, Scenario scenario) const {
    return FolderOf(kind.starts_with("TEST") ? "compliance" : "results", model, scenario);
  }

  Names KindsOf(const Model& model) const {
    Names kinds = {kPerformanceRun, kAccuracyRun};
    if (division_ != "open") kinds.insert(kinds.end(), model.tests.begin(), model.tests.end());
    return kinds;
  }

  bool HasEndpointsResult(const Model& model, Scenario scenario) const {
    return PathExists(FolderOf("results", model, scenario) + "performance/result_summary.json");
  }

  bool Has(const std::string& kind, const Model& model, Scenario scenario) const {
    return PathExists(FolderOfRun(kind, model, scenario) + MarkerOf(kind)) ||
           HasEndpointsResult(model, scenario);
  }

  bool Ran(const Model& model, std::optional<Scenario> scenario) const {
    return std::ranges::any_of(raw_.runs, [&](const RawRun& run) {
      return run.model == &model && scenario.value_or(run.scenario) == run.scenario;
    });
  }

  // Whether the tree holds this very run. TEST06 and TEST08 leave no detail log there.
  bool Holds(const RawRun& run, const std::string& folder) const {
    if (run.kind == "TEST06")
      return ReadBytes(folder + "TEST06/accuracy/mlperf_log_accuracy.json") == ReadBytes(run.responses());
    const std::string path = run.log.endpoints              ? "performance/result_summary.json"
                             : run.kind.starts_with("TEST") ? run.kind + "/" + MarkerOf(kPerformanceRun)
                                                            : MarkerOf(run.kind);
    return run.kind == "TEST08" || ReadBytes(folder + path) == ReadBytes(run.log.path);
  }

  static void Write(const std::string& folder, const RunFiles& built) {
    for (const auto& [path, bytes] : built.files) {
      if (PathExists(folder + path) && ReadBytes(folder + path) != bytes)
        throw Error(folder + path + ": it is left from another run; remove it, and assemble again");
    }
    for (const auto& [path, bytes] : built.files) {
      if (!PathExists(folder + path)) WriteNewFile(folder + path, bytes);
    }
  }

  void FailOutdated(const std::string& folder, std::string_view cause) {
    if (std::ranges::count(findings_, folder, &Finding::file) > 0) return;
    findings_.push_back(
        MakeFinding(RuleId::kRunMismatch, Severity::kError,
                    {.message = fmt::format("this folder is out of date: {}", cause),
                     .help = "nothing is overwritten, so move it out of the submission and assemble again",
                     .file = folder}));
  }

  void RecheckSpeed(const std::string& test, const std::string& folder, const DetailLog& reference) {
    const std::optional<std::string> text = ReadText(folder + "/verify_performance.txt");
    if (text && OtherReference(test, *text, reference))
      FailOutdated(folder, "it was verified against another performance run");
  }

  // A derived result is a copy of another scenario's folder.
  void RecheckDerived(const Model& model, Scenario scenario) {
    const std::string folder = FolderOf("results", model, scenario);
    const std::optional<DetailLog> log = ReadDetailLog(folder + MarkerOf(kPerformanceRun));
    const std::optional<Scenario> from = log ? ScenarioOf(*log) : std::nullopt;
    if (!from || !CanDerive(*from, scenario)) return;
    if (Ran(model, scenario)) {
      FailOutdated(folder, fmt::format("it is derived from {}, and there are now runs of its own",
                                       ScenarioName(*from)));
    } else if (ReadBytes(FolderOf("results", model, *from) + MarkerOf(kPerformanceRun)) !=
               ReadBytes(log->path)) {
      FailOutdated(folder,
                   fmt::format("it is derived from a run that {} no longer has", ScenarioName(*from)));
    }
  }

  // Returns the raw run that the tree holds afterwards, or null.
  const RawRun* PlaceRun(const std::string& kind, const RunContext& context, References references) {
    std::vector<const RawRun*> runs;
    for (const RawRun& run : raw_.runs) {
      if (run.model == context.model && run.scenario == context.scenario && run.kind == kind)
        runs.insert(runs.begin(), &run);
    }
    std::ranges::stable_sort(runs, {}, [](const RawRun* run) { return Preference(*run); });
    const std::string folder = FolderOfRun(kind, *context.model, *context.scenario);
    const RawRun* held = nullptr;
    for (const RawRun* run : runs) {
      const bool full = Has(kind, *context.model, *context.scenario);
      if (full && (held != nullptr || !Holds(*run, folder))) {
        assembly_.left_out.push_back(
            {run->log.path, LeftOut::Reason::kFolderFull,
             fmt::format("the result takes one {} run, and has {}; remove {} to choose anew", kind,
                         held != nullptr ? held->log.path : "another", folder + kind)});
        continue;
      }
      // A baseline is no part of the upload, and `pack` takes only the divisions' folders.
      references.baseline_path = fmt::format(
          "{}/.baselines/{}/mlperf_log_accuracy_baseline.json", FolderAbove(FolderAbove(destination_)),
          Sha1Of(run->log.Fingerprint() +
                 (references.accuracy != nullptr ? references.accuracy->log.Fingerprint() : ""))
              .substr(0, 8));
      RunFiles built;
      try {
        // The accuracy run that such a test is verified against may have been replaced since.
        const bool again = (kind == "TEST01" || (kind == "TEST08" && runs.size() == 1)) &&
                           references.accuracy != nullptr && references.performance != nullptr;
        if (!full || again) built = FilesOf(*run, context, options_.common, references);
      } catch (const Error& error) {
        if (full) {
          FailOutdated(folder + kind, error.what());
        } else {
          assembly_.left_out.push_back({run->log.path, LeftOut::Reason::kFailed, error.what()});
        }
        continue;
      }
      if (!full) Write(folder, built);
      if (!built.advice.empty())
        findings_.push_back(MakeFinding(RuleId::kComplianceTest, Severity::kAdvice,
                                        {.key = kind,
                                         .message = built.advice,
                                         .help = "find the cause before a reviewer does",
                                         .file = run->log.path}));
      assembly_.logs.push_back({run->log.path, run->log.endpoints ? folder : folder + kind, !full});
      held = run;
    }
    return held;
  }

  void PlaceResult(const Model& model, Scenario scenario) {
    const RunContext context{.rules = rules_,
                             .model = &model,
                             .scenario = scenario,
                             .division = division_,
                             .submission_exceptions = options_.common.submission_exceptions};
    const RawRun* performance = PlaceRun(kPerformanceRun, context, {});
    const std::optional<DetailLog> reference =
        ReadDetailLog(FolderOf("results", model, scenario) + MarkerOf(kPerformanceRun));
    const References references{reference ? &*reference : nullptr, PlaceRun(kAccuracyRun, context, {})};
    const Names kinds = KindsOf(model);
    for (const std::string& test : std::span(kinds).subspan(2)) {
      if (reference) RecheckSpeed(test, FolderOfRun(test, model, scenario) + test, *reference);
      PlaceRun(test, context, references);
    }
    for (const RawRun& run : raw_.runs) {
      if (run.model == &model && run.scenario == scenario && std::ranges::count(kinds, run.kind) == 0)
        assembly_.left_out.push_back(
            {run.log.path, LeftOut::Reason::kOtherSettings,
             fmt::format("it is a run of {}, which this result does not need", run.kind)});
    }
    if (performance != nullptr) PlaceDescriptions(*performance);
  }

  void PlaceDescriptions(const RawRun& run) {
    const std::string folder = FolderOf("measurements", *run.model, run.scenario);
    const std::string measurements =
        folder + (rules_.separate_trees ? system_ + ".json" : "measurements.json");
    PlaceDescription(
        measurements,
        options_.measurements.empty() ? run.FindNear("measurements.json") : options_.measurements,
        MeasurementsForm(rules_), assembly_);
    NoteUnfilled(measurements, rules_.measurement_fields, assembly_);
    for (const auto& [name, content] : {std::pair("README.md", "how to reproduce the result"),
                                        {"user.conf", "the settings that LoadGen was given"}}) {
      if (run.log.endpoints && std::string_view(name) == "user.conf") continue;
      PlaceDescription(folder + name, run.FindNear(name), "", assembly_);
      if (FileSize(folder + name) == 0) assembly_.to_fill_in.push_back({folder + name, {content}});
    }
  }

  // The checker converts the figure of a copy. A form that is still empty would only have to be filled in
  // twice.
  bool Derive(const Model& model, Scenario from, Scenario to) {
    const Names kinds = KindsOf(model);
    const std::string source = FolderOf("results", model, from);
    const auto unfilled = [&](const UnfilledFields& form) {
      return form.file.starts_with(FolderOf("measurements", model, from));
    };
    if (!CanDerive(from, to) || !IsFolder(source)) return false;
    const std::optional<DetailLog> log = ReadDetailLog(source + MarkerOf(kPerformanceRun));
    if (log && to == Scenario::kMultiStream && !IsTruthy((*log)[tag::kEarlyStoppingLatencyMs.name]))
      return false;
    if (!std::ranges::all_of(kinds, [&](const std::string& kind) { return Has(kind, model, from); }) ||
        std::ranges::any_of(assembly_.to_fill_in, unfilled)) {
      done_.notices.push_back(fmt::format("{}/{} will be derived from {}, once that is complete", model.name,
                                          ScenarioName(to), ScenarioName(from)));
      return true;
    }
    for (const char* part : {"measurements", "compliance", "results"}) {
      const std::string folder = FolderOf(part, model, from);
      for (const std::string& path : IsFolder(folder) ? WalkFolder(folder).files : Names()) {
        if (path != source + MarkerOf(kPerformanceRun))
          CopyIfMissing(path, FolderOf(part, model, to) + PathFrom(folder, path));
      }
    }
    CopyIfMissing(source + MarkerOf(kPerformanceRun),
                  FolderOf("results", model, to) + MarkerOf(kPerformanceRun));
    assembly_.logs.push_back({source, FolderOf("results", model, to), true});
    return true;
  }

  // Derives the scenarios that may be derived, and lists the runs that are still missing.
  void Complete(const Model& model, std::string type) {
    const auto begun = [&](Scenario scenario) {
      return Ran(model, scenario) || IsFolder(FolderOf("results", model, scenario));
    };
    if (type.empty() && begun(Scenario::kSingleStream) && model.scenarios.contains("edge")) type = "edge";
    std::vector<Scenario> required =
        division_ == "open" ? std::vector<Scenario>() : RequiredScenarios(model, type);
    if (begun(Scenario::kInteractive) && std::ranges::any_of(model.scenarios, [](const auto& set) {
          return set.second.server_or_interactive;
        }))
      std::erase(required, Scenario::kServer);
    for (const Scenario scenario : {Scenario::kSingleStream, Scenario::kMultiStream, Scenario::kOffline,
                                    Scenario::kServer, Scenario::kInteractive}) {
      if (!begun(scenario) && std::ranges::count(required, scenario) == 0) continue;
      RecheckDerived(model, scenario);
      const bool may_derive =
          Contains(type, "edge") && !Ran(model, scenario) && !Has(kPerformanceRun, model, scenario);
      if (may_derive &&
          ((Ran(model, Scenario::kMultiStream) && Derive(model, Scenario::kMultiStream, scenario)) ||
           Derive(model, Scenario::kSingleStream, scenario)))
        continue;
      for (const std::string& kind : KindsOf(model)) {
        if (!Has(kind, model, scenario))
          done_.missing.push_back(fmt::format("{}/{}/{}", model.name, ScenarioName(scenario), kind));
      }
    }
  }

  const std::string destination_;
  const std::string division_;
  const std::string system_;
  const RawRuns& raw_;
  const RoundRules& rules_;
  const AssembleOptions& options_;
  Assembled& done_;
  Assembly& assembly_;
  Findings findings_;
};

}  // namespace

Assembled Assemble(const std::vector<std::string>& folders, const std::string& destination,
                   const AssembleOptions& options) {
  ValidateDestination(destination, options.system);
  if (!IsDivision(NameOf(FolderAbove(destination))))
    throw Error(destination +
                ": it is not in a division's folder; give --out as ROOT/closed/ORG, ROOT/open/ORG or "
                "ROOT/network/ORG");
  const std::string system = ChooseSystem(options);
  ValidateDestination(destination, system);
  const RawRuns raw = FindRawRuns(folders, destination, options.common);
  if (!options.one_system) RefuseTwoSystems(raw.runs);
  Assembled done{.assembly = {.left_out = raw.left_out}, .notices = raw.notices};
  const Findings findings =
      Assembler(destination.substr(0, destination.find_last_not_of('/') + 1), system, raw, options, done)
          .Run();
  Options of_audit = options.common;
  of_audit.ruleset = ToString(raw.rules->ruleset.round);
  done.audit = AuditSubmission(destination, of_audit);
  MergeUnfilled(done.assembly, done.audit.findings);
  for (Result& result : done.audit.results) MergeUnfilled(done.assembly, result.findings);
  done.audit.findings.insert(done.audit.findings.end(), findings.begin(), findings.end());
  done.audit.passed = Passes(done.audit.findings, of_audit) && done.missing.empty();
  return done;
}

}  // namespace mlcomply::compliance::inference
