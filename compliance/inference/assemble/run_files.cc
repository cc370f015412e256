#include "compliance/inference/assemble/run_files.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/files/file_times.h"
#include "base/files/folder.h"
#include "base/files/folder_walk.h"
#include "base/files/relative_path.h"
#include "compliance/inference/input/accuracy_log.h"
#include "compliance/inference/result/parts.h"
#include "compliance/inference/verify/verifiers.h"

namespace mlcomply::compliance::inference {
namespace {

// No submission should hold a run that LoadGen calls INVALID, although the official checker lets some
// through.
void RequireFit(const Findings& findings) {
  for (const Finding& each : findings) {
    const bool spoilt = each.Is(RuleId::kInvalidRun) || each.Is(RuleId::kAuditConfig) ||
                        each.Is(RuleId::kLatencyLimit) || each.Is(RuleId::kShortRun) ||
                        each.Is(RuleId::kAccuracyMissed);
    if (each.severity == Severity::kError || spoilt) throw UnfitRun(each.message + "; " + each.help);
  }
}

class Builder {
 public:
  Builder(const RawRun& run, const RunContext& context, const References& references)
      : run_(run), context_(context), references_(references) {}

  RunFiles Build(const Options& options) && {
    if (run_.log.endpoints) {
      AddEndpointsResult(options);
    } else if (run_.kind == kPerformanceRun) {
      CheckAsPerformanceRun(context_);
      AddPower();
      AddLogs("performance/run_1");
    } else if (run_.kind == kAccuracyRun) {
      AddAccuracyRun(options);
    } else {
      AddTest(options);
    }
    std::stable_partition(built_.files.begin(), built_.files.end(),
                          [&](const auto& file) { return file.first != MarkerOf(run_.kind); });
    return std::move(built_);
  }

 private:
  static std::string Read(const std::string& path) {
    std::optional<std::string> bytes = ReadBytes(path);
    if (!bytes) throw UnfitRun(NameOf(path) + " is missing beside it");
    return std::move(*bytes);
  }

  std::string Beside(const std::string& name) const { return run_.folder + "/" + name; }
  void Add(const std::string& path, std::string bytes) { built_.files.emplace_back(path, std::move(bytes)); }

  // Copying makes a file newer, so only a score that is older than both the run and its log is another's.
  std::string ReadScore(const std::string& name) const {
    const std::string path = Beside(name);
    if (!PathExists(path))
      throw UnfitRun("it is not scored yet; save the output of the model's accuracy script as " + path);
    const double age = SecondsSinceChange(path);
    if (NowMs() - 1000 * age < run_.log.StartMs() && age > SecondsSinceChange(run_.responses()) + 1)
      throw UnfitRun(path + " is older than the run; score this run again");
    return Read(path);
  }

  void AddFolder(const std::string& from, const std::string& to) {
    for (const std::string& path : IsFolder(from) ? WalkFolder(from).files : Names())
      Add(to + "/" + PathFrom(from, path), Read(path));
  }

  void AddLogs(const std::string& folder) {
    if (!run_.log.path.ends_with(".txt")) throw UnfitRun("it is compressed; unpack it");
    Add(folder + "/mlperf_log_summary.txt", Read(run_.summary()));
    Add(folder + "/mlperf_log_detail.txt", Read(run_.log.path));
  }

  // The text before the hash is laid out as truncate_accuracy_log.py leaves it.
  void AddTruncated(const std::string& folder, const std::string& before_hash) {
    TruncatedLog truncated = Truncate(run_.responses());
    if (truncated.sha256.empty())
      throw UnfitRun("its accuracy log is truncated, and has no hash; give the whole log");
    Add(folder + "/mlperf_log_accuracy.json", std::move(truncated.bytes));
    Add(folder + "/accuracy.txt", before_hash + "hash=" + truncated.sha256 + "\n");
  }

  void CheckAsPerformanceRun(const RunContext& context) const {
    Findings findings;
    LogInspector log(run_.log, findings);
    CheckPerformanceRun(log, context);
    RequireFit(findings);
  }

  void AddPower() {
    if (!PathExists(Beside("spl.txt"))) return;
    Add("performance/run_1/spl.txt", Read(Beside("spl.txt")));
    for (const std::string name : {"power", "ranging"})
      AddFolder(Beside("../" + name), "performance/" + name);
  }

  // The harness also writes every request and response, which a submission does not take.
  void AddEndpointsResult(const Options& options) {
    RequireFit(CheckLoneResult(run_.folder, context_, options).findings);
    AddFolder(Beside("audit"), "audit");
    AddShownSamples(Beside("accuracy"));
    for (const char* name : {PathExists(Beside("config.yml")) ? "config.yml" : "config.yaml",
                             "accuracy/accuracy_results.json", "performance/result_summary.json"})
      Add(name, Read(Beside(name)));
  }

  void AddShownSamples(const std::string& from) {
    for (const auto& [folder, stems] : run_.model->samples_shown) {
      for (const std::string& name : List(fmt::format("{}/{}", from, folder)).files) {
        if (std::ranges::count(stems, name.substr(0, name.find('.'))) > 0)
          Add(fmt::format("accuracy/{}/{}", folder, name), Read(fmt::format("{}/{}/{}", from, folder, name)));
      }
    }
  }

  void AddAccuracyRun(const Options& options) {
    Findings findings;
    LogInspector log(run_.log, findings);
    CheckAccuracyErrors(log, context_);
    if (!options.skip_dataset_size_check) CheckAccuracySampleCount(log, context_);
    RequireFit(findings);
    const std::string score = ReadScore("accuracy.txt");
    RequireFit(CheckAccuracyText(context_, Beside("accuracy.txt")));
    if (Contains("\n" + score, "\nhash=")) {
      TruncatedLog log = Truncate(run_.responses());
      if (!log.sha256.empty() && !Contains(score, "hash=" + log.sha256))
        throw UnfitRun(Beside("accuracy.txt") + " has the hash of another log; score this run again");
      Add("accuracy/accuracy.txt", score);
      Add("accuracy/mlperf_log_accuracy.json", std::move(log.bytes));
    } else {
      AddTruncated("accuracy", score + "\n");
    }
    AddShownSamples(run_.folder);
    AddLogs("accuracy");
  }

  void Take(const std::string& name, const Verification& verification) {
    if (!verification.passed()) throw UnfitRun(fmt::format("{} fails: {}", run_.kind, verification.failure));
    if (!verification.advice.empty())
      built_.advice = fmt::format("{} passes, but {}", run_.kind, verification.advice);
    Add(run_.kind + "/" + name, verification.text);
  }

  std::string AccuracyResponses() const {
    if (references_.accuracy == nullptr)
      throw UnfitRun(
          "it is verified against the whole log of the result's accuracy run; give that run's folder too");
    return references_.accuracy->responses();
  }

  void AddTest(const Options& options) {
    const std::string& test = run_.kind;
    if (test == "TEST01" || test == "TEST04") {
      if (references_.performance == nullptr)
        throw UnfitRun("it is verified against the result's performance run, which is still missing");
      RunContext of_test = context_;
      of_test.test = test;
      CheckAsPerformanceRun(of_test);
      Take("verify_performance.txt", VerifySpeed(test, *references_.performance, run_.log));
    }
    if (test == "TEST01") AddResponsesTest();
    if (test == "TEST06") {
      Verification tokens = VerifyTokens(run_.responses(), *run_.model, run_.scenario == Scenario::kOffline,
                                         options.token_bytes);
      if (!tokens.passed()) tokens.failure += "; mend the responses, or name the tokens' type with --dtype";
      Take("verify_accuracy.txt", tokens);
      Add("TEST06/accuracy/mlperf_log_accuracy.json", Read(run_.responses()));
    }
    if (test == "TEST07") Take("verify_accuracy.txt", VerifyScore(ReadScore("accuracy.txt"), *run_.model));
    if (test == "TEST08") Take("verify_accuracy.txt", VerifyEntropy(AccuracyResponses(), run_.responses()));
    if (test == "TEST09") Take("verify_output_len.txt", VerifyLength(run_.responses(), *run_.model));
    if (test == "TEST07" || test == "TEST09") AddTruncated(test + "/accuracy", "");
    if (test != "TEST06" && test != "TEST08") AddLogs(test + "/performance/run_1");
  }

  void AddResponsesTest() {
    const Verification responses = VerifyResponses(AccuracyResponses(), run_.responses());
    if (responses.passed()) {
      Take("verify_accuracy.txt", responses);
    } else if (PathExists(Beside("baseline_accuracy.txt")) || PathExists(Beside("compliance_accuracy.txt"))) {
      for (const std::string name : {"baseline_accuracy.txt", "compliance_accuracy.txt"})
        Add("TEST01/accuracy/" + name, ReadScore(name));
      CompareTest01Scores(context_, run_.folder);
      Add("TEST01/verify_accuracy.txt", responses.text);
    } else {
      if (!PathExists(references_.baseline_path))
        WriteBaseline(AccuracyResponses(), run_.responses(), references_.baseline_path);
      throw UnfitRun(
          fmt::format("{}; if they may vary, score the baseline {} into {}, and the test's own log into {}",
                      responses.failure, references_.baseline_path, Beside("baseline_accuracy.txt"),
                      Beside("compliance_accuracy.txt")));
    }
    AddTruncated("TEST01/accuracy", "\n");
  }

  const RawRun& run_;
  const RunContext& context_;
  const References& references_;
  RunFiles built_;
};

}  // namespace

std::string MarkerOf(const std::string& kind) {
  if (kind == kPerformanceRun) return "performance/run_1/mlperf_log_detail.txt";
  if (kind == kAccuracyRun) return "accuracy/mlperf_log_detail.txt";
  return kind + (kind == "TEST04"   ? "/verify_performance.txt"
                 : kind == "TEST09" ? "/verify_output_len.txt"
                                    : "/verify_accuracy.txt");
}

RunFiles FilesOf(const RawRun& run, const RunContext& context, const Options& options,
                 const References& references) {
  return Builder(run, context, references).Build(options);
}

}  // namespace mlcomply::compliance::inference
