#include "compliance/training/assemble/assemble.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/files/relative_path.h"
#include "base/json/json_file.h"
#include "base/json/writer.h"
#include "base/status.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/assemble/placement.h"
#include "compliance/training/assemble/run_copy.h"
#include "compliance/training/assemble/system_file.h"
#include "compliance/training/log/ruleset_choice.h"
#include "compliance/training/score/scaling_file.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

class Assembler {
 public:
  Assembler(const Checker& checker, const std::string& organisation, const AssembleOptions& options)
      : checker_(checker), root_(organisation), options_(options), system_(options.system) {
    if (!options.system_json.empty()) ReadGivenSystem();
    ValidateDestination(organisation, system_);
  }

  // Everything is decided before the first file is written.
  AuditedAssembly Perform(const std::vector<std::string>& inputs) {
    GroupRuns(inputs);
    const Checker checker = CheckerFor(checker_, ruleset_);
    std::vector<Finding> findings;
    for (auto& [place, runs] : groups_) {
      const auto& [system, benchmark] = place;
      Placement placement = PlanPlacement(checker, FolderOf(system, benchmark),
                                          DescribeBenchmark(checker.book(), ruleset_, benchmark),
                                          std::move(runs), {options_.weak_scaling, options_.one_system});
      std::ranges::move(placement.runs, std::back_inserter(placed_));
      std::ranges::move(placement.left_out, std::back_inserter(assembly_.left_out));
      std::ranges::move(placement.findings, std::back_inserter(findings));
    }
    DescribeSystems(checker, findings);
    for (size_t i = 0; i < placed_.size(); ++i) {
      Copy(placed_[i]);
      if (options_.audit.reading.progress) options_.audit.reading.progress(i + 1, placed_.size());
    }
    Audit audit = AuditSubmission(checker_, root_, options_.audit);
    audit.passed = audit.passed && Passes(findings, Strictness{.strict = checker_.options().strict});
    std::ranges::move(findings, std::back_inserter(audit.findings));
    CompleteAudited(audit);
    return {std::move(assembly_), std::move(audit)};
  }

 private:
  // The log comes first, so that an interruption leaves no power logs that another run could inherit.
  void Copy(const PlacedRun& placed) {
    const auto& [run, path, is_new] = placed;
    assembly_.logs.push_back({run.source(), path, is_new});
    if (is_new && run.number == 0) CopyIfMissing(run.report.path, path);
    if (is_new && run.number > 0) {
      std::vector<int64_t>& cuts = cuts_[run.report.path];
      if (cuts.empty()) cuts = FindCuts(run.report.path, runs_in_file_.at(run.report.path));
      CopyBytes(run.report.path, {cuts[run.number - 1], cuts[run.number]}, path);
    }
    CopyPowerLogs(run, path, assembly_);
  }

  void ReadGivenSystem() {
    const std::string& path = options_.system_json;
    given_text_ = ReadRawBeginning(path, kMaxJsonFileBytes + 1);
    if (const auto fault = ParseJsonObject(given_text_, given_))
      throw Error(fmt::format("{}:{}: {}; give --system-json one JSON object, as plain UTF-8", path,
                              fault->line, fault->cause));
    if (system_.empty()) system_ = fs::path(path).stem();
  }

  void GroupRuns(const std::vector<std::string>& inputs) {
    std::vector<LeftOut>& left_out = assembly_.left_out;
    std::vector<std::string> logs = ListJobOutputs(inputs, options_.audit.reading.jobs, left_out);
    // The submission may lie among the jobs' outputs.
    const auto is_output = [&](const std::string& path) {
      return IsWithin(path, root_ / "results") || IsWithin(path, root_ / "systems");
    };
    std::erase_if(logs, is_output);
    std::erase_if(left_out, [&](const LeftOut& each) { return is_output(each.path); });
    JobOutputs outputs = ReadJobOutputs(checker_, logs, options_.audit.reading);
    std::ranges::move(outputs.left_out, std::back_inserter(left_out));
    ruleset_ = outputs.ruleset;
    runs_in_file_ = std::move(outputs.runs_in_file);
    if (options_.weak_scaling && ruleset_.usage != Usage::kHpc)
      throw Error("weak scaling exists only in HPC; leave out --is_weak_scaling, or give --usage hpc");
    for (Run& run : outputs.runs) {
      const std::string benchmark = run.report.benchmark;
      if (benchmark.empty() || checker_.book().FindBenchmark(ruleset_, benchmark) == nullptr) {
        left_out.push_back({run.source(), LeftOut::Reason::kOtherBenchmark,
                            fmt::format("{} has no benchmark {}", ToString(ruleset_), Show(benchmark))});
      } else {
        const std::string system = system_.empty() ? SystemNameOf(run, run.system) : system_;
        groups_[{system, benchmark}].push_back(std::move(run));
      }
    }
    if (groups_.empty()) throw Error("there is no finished run to assemble" + QuoteLeftOut(left_out));
  }

  std::string FolderOf(const std::string& system, const std::string& benchmark) const {
    fs::path folder = root_ / "results" / system;
    if (ruleset_.usage == Usage::kHpc) folder /= options_.weak_scaling ? "weak" : "strong";
    return folder / benchmark;
  }

  // From the first of the system's chosen logs that has a :::SYSJSON line, or else from its first.
  std::string DraftDescription(const Checker& checker, const std::string& system) const {
    const Run* source = nullptr;
    for (const PlacedRun& placed : placed_) {
      const bool better = source == nullptr || (source->system.is_null() && !placed.run.system.is_null());
      if (better && IsWithin(placed.path, root_ / "results" / system)) source = &placed.run;
    }
    if (source == nullptr) return "";
    return DraftSystemFile(*source, source->system, NameOf(root_), system,
                           SubmissionRulesOf(ruleset_, checker.book()));
  }

  void DescribeSystems(const Checker& checker, std::vector<Finding>& findings) {
    for (const auto& [place, runs] : groups_) {
      const std::string path = root_ / "systems" / (place.first + ".json");
      Value stored;
      if (!PathExists(path)) {
        const std::string text = given_.is_null() ? DraftDescription(checker, place.first) : given_text_;
        if (!text.empty()) Write(path, text);
      } else if (!given_.is_null() &&
                 (ParseJsonObject(ReadRawBeginning(path, kMaxJsonFileBytes + 1), stored) ||
                  stored != given_)) {
        findings.push_back(MakeFinding(
            RuleId::kIdentityMismatch,
            {.message = fmt::format("the file differs from {}, and is kept", options_.system_json),
             .help = "nothing is overwritten, so remove it if the other one is meant",
             .file = path}));
        return;
      }
    }
  }

  void CompleteAudited(Audit& audit) {
    const SubmissionRules rules = SubmissionRulesOf(audit.ruleset, checker_.book());
    std::set<std::string> ids;
    for (const auto& [name, system] : audit.systems) ids.insert(system.private_id);
    for (auto& [name, system] : audit.systems) {
      if (system.description.is_null()) continue;
      if (auto fields = FieldsToFillIn(system, rules); !fields.empty())
        assembly_.to_fill_in.push_back({system.path, std::move(fields)});
      const fs::path results = root_ / "results" / name;
      if (!options_.private_ids || !IsFolder(results) || PathExists(results / "privateid.json")) continue;
      system.private_id = *ids.insert(PrivateIdOf(system, ids)).first;
      Write(results / "privateid.json",
            fmt::format("{{\n    \"private_id\": {}\n}}", ToJson(system.private_id)));
    }
    for (const Result& result : audit.results) {
      const std::string path = fs::path(result.path) / "scaling.json";
      // The factor of a result that lacks runs would go stale.
      if (options_.write_scaling && !result.provisional && !PathExists(path) && WriteScalingFile(result))
        assembly_.written.push_back(path);
    }
  }

  void Write(const std::string& path, std::string_view content) {
    WriteNewFile(path, content);
    assembly_.written.push_back(path);
  }

  const Checker& checker_;
  const fs::path root_;
  const AssembleOptions& options_;
  std::string system_;  // Empty if each log names its own.
  std::string given_text_;
  Value given_;
  Ruleset ruleset_;
  std::map<std::pair<std::string, std::string>, std::vector<Run>> groups_;  // By system and benchmark.
  std::map<std::string, std::vector<ByteRange>> runs_in_file_;
  std::map<std::string, std::vector<int64_t>> cuts_;
  std::vector<PlacedRun> placed_;
  Assembly assembly_;
};

}  // namespace

AuditedAssembly Assemble(const Checker& checker, const std::vector<std::string>& inputs,
                         const std::string& organisation, const AssembleOptions& options) {
  return Assembler(checker, organisation, options).Perform(inputs);
}

}  // namespace mlcomply::compliance
