#include "compliance/inference/assemble/raw_run.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "base/files/folder.h"
#include "base/files/folder_walk.h"
#include "base/files/relative_path.h"
#include "base/parallel.h"
#include "compliance/inference/check.h"
#include "compliance/inference/log/log_check.h"
#include "compliance/inference/log/log_context.h"
#include "compliance/inference/run/round_choice.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

namespace fs = std::filesystem;
using Reason = LeftOut::Reason;

std::string Sibling(const RawRun& run, const char* word, const char* ending) {
  std::string name = fs::path(run.log.path).filename();
  name.replace(name.rfind("detail"), std::string_view("detail").size(), word);
  return fs::path(run.folder) / name.replace(name.rfind(".txt"), name.size(), ending);
}

void ListRuns(const std::string& root, const std::string& destination, RawRuns& raw) {
  if (!IsFolder(root) && !(PathExists(root) && IsDetailLogName(NameOf(root))))
    throw Error(root + ": it is no folder; give the folders that hold LoadGen's logs");
  const FolderContents contents = IsFolder(root) ? WalkFolder(root) : FolderContents{{root}, {}, {}};
  const size_t before = raw.runs.size();
  for (const std::string& path : contents.files) {
    const fs::path folder = fs::path(path).has_parent_path() ? fs::path(path).parent_path() : ".";
    const bool endpoints = path.ends_with("/performance/result_summary.json");
    // The power tool's ranging run goes with the run beside it.
    if (!(endpoints || IsDetailLogName(NameOf(path))) || IsWithin(path, destination) ||
        (folder.filename() == "ranging" && IsFolder(folder / "../power")))
      continue;
    raw.runs.push_back({{.path = path, .endpoints = endpoints},
                        endpoints ? folder.parent_path() : folder,
                        IsFolder(root) ? root : folder.string()});
  }
  for (const SkippedPath& skipped : contents.skipped) {
    if (skipped.reason != SkipReason::kDuplicate &&
        (IsFolder(skipped.path) || IsDetailLogName(NameOf(skipped.path))))
      raw.left_out.push_back({skipped.path, Reason::kUnreadable, skipped.cause});
  }
  if (raw.runs.size() == before)
    raw.left_out.push_back({root, Reason::kNoLog, "it holds no mlperf_log_detail.txt"});
}

// LoadGen ends every summary by saying whether it has encountered errors.
bool HasEnded(const RawRun& run) {
  if (run.log.endpoints) return true;
  return run.kind == kAccuracyRun ? Contains(ReadBytes(run.summary()).value_or(""), " encountered")
                                  : HasOutcome(run.log);
}

// A folder that is named after a model tells the models of one data set apart.
const Model* ModelOf(const RawRun& run, const RoundRules& rules) {
  for (fs::path folder = fs::absolute(run.folder).lexically_normal(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const Model* named = rules.FindModel(folder.filename().string());
    if (named != nullptr && FitsModel(run.log, *named, rules)) return named;
  }
  return nullptr;
}

void NameModels(const Options& options, RawRuns& raw) {
  std::set<const Model*> known;
  std::set<const Model*> guessed;
  for (RawRun& run : raw.runs) {
    run.model = options.model.empty() ? ModelOf(run, *raw.rules) : &RequireModel(options.model, *raw.rules);
    if (run.model == nullptr) {
      run.model = GuessModel(run.log, *raw.rules);
      if (run.model != nullptr) guessed.insert(run.model);
    }
    if (run.model != nullptr) known.insert(run.model);
  }
  // TEST07 has a data set of its own.
  for (RawRun& run : raw.runs) {
    if (run.model == nullptr && known.size() == 1 && TestOf(run.log, **known.begin()) == "TEST07")
      run.model = *known.begin();
  }
  for (const Model* model : guessed)
    raw.notices.push_back(
        fmt::format("taking runs for {} by the size of their data set; --model names another", model->name));
}

std::optional<LeftOut> Classify(RawRun& run, const RoundRules& rules, const Options& options) {
  const auto leave = [&](Reason reason, std::string cause) {
    return LeftOut{run.log.path, reason, std::move(cause)};
  };
  if (!ScenarioOf(run.log)) return leave(Reason::kUnfinished, "it has no settings yet");
  if (run.model == nullptr)
    return leave(Reason::kOtherBenchmark, "its data set is that of no model; name the model with --model");
  if (!run.log.endpoints && !FitsModel(run.log, *run.model, rules))
    return leave(Reason::kOtherBenchmark, "its data set is that of " + GuessModel(run.log, rules)->name);
  run.scenario = *IntendedScenario(run.log, *run.model);
  const std::optional<Scenario> named =
      ParseScenario(options.scenario.empty() ? NameOf(run.folder) : options.scenario);
  if (named && (run.log.endpoints
                    ? (named == Scenario::kOffline) == (run.scenario == Scenario::kOffline)
                    : !options.scenario.empty() && LoadGenScenario(*named) == LoadGenScenario(run.scenario)))
    run.scenario = *named;
  const std::string test = TestOf(run.log, *run.model);
  run.kind = run.log[tag::kEffectiveTestMode.name] == Value("AccuracyOnly") ? kAccuracyRun
             : test.empty()                                                 ? kPerformanceRun
                                                                            : test;
  if (!HasEnded(run))
    return leave(Reason::kUnfinished, run.kind == kAccuracyRun && !PathExists(run.summary())
                                          ? "its summary is missing"
                                          : "the run has not ended");
  return std::nullopt;
}

}  // namespace

std::string RawRun::summary() const { return Sibling(*this, "summary", ".txt"); }
std::string RawRun::responses() const { return Sibling(*this, "accuracy", ".json"); }

std::string RawRun::FindNear(const std::string& name) const {
  for (fs::path at = folder; IsWithin(at, root); at = (at / "..").lexically_normal()) {
    if (FileSize(at / name)) return at / name;
    if (IsWithin(root, at)) break;
  }
  return "";
}

RawRuns FindRawRuns(const std::vector<std::string>& folders, const std::string& destination,
                    const Options& options) {
  RawRuns raw;
  for (const std::string& folder : folders) ListRuns(folder, destination, raw);
  std::vector<std::string> faults(raw.runs.size());
  ForEachInParallel(raw.runs.size(), options.jobs, [&](size_t i) {
    RawRun& run = raw.runs[i];
    try {
      run.log = ReadRunLog(run.log.endpoints ? run.folder : run.log.path);
    } catch (const Error& error) {
      faults[i] = error.what();
    }
  });
  std::vector<const RoundRules*> rounds;
  rounds.reserve(raw.runs.size());
  for (const RawRun& run : raw.runs) rounds.push_back(&RoundOf(run.log));
  raw.rules = options.ruleset.empty() ? &CommonRound(rounds) : &RulesOf(options.ruleset);
  NameModels(options, raw);
  std::vector<RawRun> finished;
  for (size_t i = 0; i < faults.size(); ++i) {
    std::optional<LeftOut> left = faults[i].empty()
                                      ? Classify(raw.runs[i], *raw.rules, options)
                                      : LeftOut{raw.runs[i].log.path, Reason::kUnreadable, faults[i]};
    left ? raw.left_out.push_back(std::move(*left)) : finished.push_back(std::move(raw.runs[i]));
  }
  std::ranges::stable_sort(finished, {},
                           [](const RawRun& run) { return TextOf(&run.log[tag::kTestDatetime.name]); });
  raw.runs = std::move(finished);
  return raw;
}

}  // namespace mlcomply::compliance::inference
