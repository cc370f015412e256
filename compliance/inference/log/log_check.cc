#include "compliance/inference/log/log_check.h"

#include <algorithm>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "compliance/inference/input/endpoints.h"
#include "compliance/inference/log/log_context.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

Result Describe(const DetailLog& log, const LogContext& context) {
  const RunContext& run = context.run;
  Result result{
      {.path = log.path, .ruleset = run.rules.ruleset, .division = run.division, .records = log.records}};
  result.name = log.path;
  if (run.model != nullptr) result.benchmark = run.model->name;
  result.logged_scenario = TextOf(&log[tag::kEffectiveScenario.name]).substr(0, 60);
  result.scenario = run.scenario ? ScenarioName(*run.scenario) : result.logged_scenario;
  result.model_guessed = context.model_guessed;
  return result;
}

void NotChecked(Result& result, std::string message, std::string help) {
  result.findings.push_back(MakeFinding(
      RuleId::kNotChecked, {.message = std::move(message), .help = std::move(help), .file = result.path}));
}

void CheckRun(LogInspector& log, const LogContext& context, const Options& options, Result& result) {
  const RunContext& run = context.run;
  if (!run.test.empty() && run.test != "TEST01" && run.test != "TEST04") {
    CheckSeeds(log, run, Severity::kAdvice);
    CheckIsRunOfTest(log, run);
    return NotChecked(result,
                      "the official checker judges " + run.test + " by its verify_*.txt, not by this log",
                      "let `mlcomply assemble` verify the test");
  }
  if (context.accuracy) {
    CheckIsRunOfTest(log, run);
    CheckAccuracyErrors(log, run);
    if (!options.skip_dataset_size_check) CheckAccuracySampleCount(log, run);
    AdviseOnAccuracySettings(log, run);
  } else if (!result.partial) {
    result.figure = CheckPerformanceRun(log, run);
    result.margins = MarginsOf(log.log(), run);
  } else if (const std::optional<Scenario> ran = RequireScenario(log, run)) {
    CheckSettings(log, run, *ran);
    AdviseOnSettings(log, run, *ran);
    CheckIsRunOfTest(log, run);
    CheckForDoom(log, run, *ran);
  }
  if (run.model == nullptr)
    NotChecked(result, "the model is not known, so its sample counts and latencies are not checked",
               "name it with --model");
}

}  // namespace

bool HasSettings(const DetailLog& log) {
  return log.Find(tag::kEffectiveSampleConcatenatePermutation.name) != nullptr ||
         log.Find(tag::kLoadedQslSet.name) != nullptr || HasOutcome(log);
}

bool HasOutcome(const DetailLog& log) { return log.Find(tag::kResultValidity.name) != nullptr; }

Result CheckLog(const DetailLog& log, const Options& options, Stage stage) {
  const LogContext context = ContextOf(log, options, stage != Stage::kRecorded);
  Result result = Describe(log, context);
  result.partial = stage == Stage::kStarted || (options.partial && !HasOutcome(log));
  LogInspector inspector(log, result.findings);
  if (result.partial && !HasSettings(log))
    throw Error(log.path + ": LoadGen has not logged its settings yet; try again");
  if (log.records == 0) {
    inspector.Fail(RuleId::kNoRecords, "", {.message = "the log is empty", .help = "give the log of a run"});
  } else {
    CheckRun(inspector, context, options, result);
  }
  SortFindings(result.findings);
  result.passed = Passes(result.findings, options);
  return result;
}

Result FailLog(const DetailLog& log, const InputError& fault, const Options& options) {
  Result result = Describe(log, ContextOf(log, options));
  result.findings = {fault.finding()};
  return result;
}

void ReadLogFile(const std::string& path, DetailLogReader& reader) {
  if (NameOf(path) == "mlperf_log_summary.txt" || NameOf(path) == "mlperf_log_accuracy.json")
    throw Error(path + ": it is not LoadGen's detail log; give the mlperf_log_detail.txt beside it");
  ReadPieces(path, [&](std::string_view piece) {
    reader.Feed(piece);
    return true;
  });
}

DetailLog ReadRunLog(const std::string& path) {
  const std::string in_result = path + "/performance/run_1/mlperf_log_detail.txt";
  if (!PathExists(in_result) && PathExists(path + "/performance/result_summary.json"))
    return ReadEndpoints(path, AllRounds().back()).performance;
  DetailLogReader reader(!IsFolder(path)                   ? path
                         : IsFolder(path + "/performance") ? in_result
                                                           : path + "/mlperf_log_detail.txt");
  if (IsFolder(path) && !PathExists(reader.log().path))
    throw MissingFile(reader.log().path, "give a LoadGen log, or a result's folder");
  ReadLogFile(reader.log().path, reader);
  return std::move(reader.log());
}

Result CheckLogFile(const std::string& path, const Options& options) {
  DetailLogReader reader(path);
  try {
    ReadLogFile(path, reader);
    // The last line of a growing log may be unfinished.
    if (!options.partial) reader.Finish();
  } catch (const InputError& fault) {
    return FailLog(reader.log(), fault, options);
  }
  return CheckLog(reader.log(), options);
}

}  // namespace mlcomply::compliance::inference
