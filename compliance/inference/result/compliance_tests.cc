#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compliance/inference/result/parts.h"
#include "compliance/inference/verify/conclusion.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

bool HasLine(std::string_view text, std::string_view wanted) {
  return std::ranges::any_of(SplitLines(text), [&](std::string_view line) { return Strip(line) == wanted; });
}

bool IsTimed(std::string_view test) { return test == "TEST01" || test == "TEST04"; }

std::string VerdictFile(std::string_view test) {
  return test == "TEST09" ? "/verify_output_len.txt" : "/verify_accuracy.txt";
}

constexpr const char* kCompareWithBaseline =
    "if the responses vary from run to run, pass by the baseline's score instead; `mlcomply assemble` says "
    "how";

InputError FailedTest(const std::string& test, const std::string& path, std::string_view cause,
                      std::string help) {
  return {RuleId::kComplianceTest,
          {.key = test,
           .message = fmt::format("{} has not passed: {}", test, cause),
           .help = std::move(help),
           .file = path}};
}

double LastReading(const Metric& metric, const std::string& path) {
  constexpr const char* kSave = "save the output of the model's accuracy script there";
  const std::optional<std::string> text = ReadText(path);
  if (!text) throw MissingFile(path, kSave);
  double value = 0;
  int64_t number = 0;
  for (const std::string_view line : SplitLines(*text)) {
    if (const auto reading = ReadMetric(metric, line, path, ++number)) value = reading->value;
  }
  if (value == 0)
    throw FailedTest("TEST01", path, fmt::format("the file gives no {} above 0", metric.name), kSave);
  return value;
}

class ComplianceTest {
 public:
  ComplianceTest(const ResultContext& context, const std::string& name, const std::string& parent)
      : context_(context), findings_(context.result.findings), name_(name), folder_(parent + "/" + name) {}

  // The official checker loads these files whether or not it needs them, and crashes if one is broken.
  void Load() {
    verdict_ = ReadText(folder_ + VerdictFile(name_));
    if (IsTimed(name_)) log_ = ReadDetailLog(folder_ + "/performance/run_1/mlperf_log_detail.txt");
  }

  void Check() {
    if (name_ != "TEST04") Attempt(findings_, [&] { CheckVerdict(); });
    if (!IsTimed(name_)) return;
    CheckFileList(folder_ + "/performance/run_1", {"mlperf_log_detail.txt", "mlperf_log_summary.txt"},
                  "mlperf_log_accuracy.json", findings_);
    if (log_) CheckRun();
    const std::string path = folder_ + "/verify_performance.txt";
    const std::string text = Required(ReadText(path), path);
    if (!Contains(text, kTestPass)) throw Failed(path, "the file does not say TEST PASS");
    AdviseOnReference(text, path);
  }

  std::string help() const {
    return fmt::format("run {} with its audit.config, and let `mlcomply assemble` verify it", name_);
  }

 private:
  InputError Failed(const std::string& path, std::string_view cause) const {
    return FailedTest(name_, path, cause, help());
  }

  std::string Required(std::optional<std::string> text, const std::string& path) const {
    if (!text) throw MissingFile(path, help());
    return std::move(*text);
  }

  void CheckVerdict() {
    const std::string path = folder_ + VerdictFile(name_);
    const std::string text = Required(verdict_, path);
    if (name_ == "TEST06") {
      for (const std::string_view line :
           {"First token check pass: True", "EOS check pass: True", "Sample length check pass: True"}) {
        if (!HasLine(text, line) &&
            !(line.starts_with("First") && HasLine(text, "First token check pass: Skipped")))
          throw Failed(path, fmt::format("the file has no line '{}'", line));
      }
      RecomputeTokens();
    } else if (name_ == "TEST07" || name_ == "TEST09" ? !Contains(text, kTestPass)
                                                      : !HasLine(text, kTestPass)) {
      if (name_ != "TEST01" || !List(folder_ + "/accuracy").exists)
        throw FailedTest(name_, path, "the file does not say TEST PASS",
                         name_ == "TEST01" ? kCompareWithBaseline : help());
      CompareAccuracies();
    }
  }

  // A model whose responses vary may pass TEST01 by scoring alike on the sampled ones in both runs.
  void CompareAccuracies() {
    const std::string folder = folder_ + "/accuracy";
    if (Findings faults; !CheckFileList(
            folder,
            {"accuracy.txt", "baseline_accuracy.txt", "compliance_accuracy.txt", "mlperf_log_accuracy.json"},
            "", faults)) {
      findings_.insert(findings_.end(), faults.begin(), faults.end());
      throw FailedTest(name_, folder_ + VerdictFile(name_),
                       "the file does not say TEST PASS, and accuracy/ does not make up for it",
                       kCompareWithBaseline);
    }
    CompareTest01Scores(context_.run, folder);
  }

  void Advise(RuleId rule, const std::string& path, std::string message, std::string help) {
    findings_.push_back(
        MakeFinding(rule, Severity::kAdvice,
                    {.key = name_, .message = std::move(message), .help = std::move(help), .file = path}));
  }

  // A log that is missing or truncated cannot be checked again, and the rules do not ask for more.
  void RecomputeTokens() {
    const std::string path = folder_ + "/accuracy/mlperf_log_accuracy.json";
    Verification again;
    Findings ignored;
    const auto verify = [&](size_t size) {
      return VerifyTokens(path, *context_.run.model, ScenarioOf(context_.performance) == Scenario::kOffline,
                          size);
    };
    // The file does not say which type the submitter has named to the official script.
    Attempt(ignored, [&] {
      again = verify(sizeof(int32_t));
      for (const size_t size : {sizeof(int64_t), sizeof(int16_t)}) {
        if (again.passed()) break;
        if (Verification other = verify(size); other.passed()) again = std::move(other);
      }
    });
    if (const std::string& fault = again.passed() ? again.advice : again.failure; !fault.empty())
      Advise(RuleId::kComplianceTest, path, "TEST06's file says that it has passed, but " + fault, help());
  }

  void CheckRun() {
    RunContext run = context_.run;
    run.test = name_;
    LogInspector log(*log_, findings_);
    const std::optional<Figure> figure = CheckPerformanceRun(log, run);
    if (!figure) return;
    if (context_.result.system) CheckRunFitsSystem(log, *context_.result.system, *figure);
    constexpr std::string_view kCountKey = tag::kQslReportedTotalCount.name;
    if (log.log()[kCountKey] != context_.performance[kCountKey]) {
      return log.Advise(
          RuleId::kRunMismatch, kCountKey,
          {.message = fmt::format("{} has a data set of {} samples, and the result's run one of {}", name_,
                                  log.Shown(kCountKey), ToPythonText(context_.performance[kCountKey])),
           .help = "run the test with the result's model"});
    }
    const Verification again = VerifySpeed(name_, context_.performance, *log_);
    // An INVALID run has its own finding.
    if (const std::string& fault = again.passed() ? again.advice : again.failure;
        !fault.empty() &&
        std::ranges::none_of(findings_, [](const Finding& each) { return each.Is(RuleId::kInvalidRun); }))
      log.Advise(RuleId::kRunMismatch, PlainFigureKey(ScenarioOf(*log_).value_or(Scenario::kOffline)),
                 {.message = fmt::format("{} does not fit the result: {}", name_, fault),
                  .help = "run the test again on the system and with the settings of the result"});
  }

  void AdviseOnReference(const std::string& text, const std::string& path) {
    const std::optional<double> written = OtherReference(name_, text, context_.performance);
    if (!written) return;
    Advise(RuleId::kRunMismatch, path,
           fmt::format("{} was verified against a run with the score {}, and the result's has {:.6g}", name_,
                       *written, ScoreOf(name_, context_.performance)),
           "verify the test against the run that is submitted");
  }

  const ResultContext& context_;
  Findings& findings_;
  const std::string name_;
  const std::string folder_;
  std::optional<std::string> verdict_;
  std::optional<DetailLog> log_;
};

// These hold in every division.
void CheckEndpointsTest(const ResultContext& context, const std::string& test, const std::string& folder) {
  const RoundRules& rules = context.run.rules;
  if (test == "TEST09") {
    constexpr std::string_view kKey = "mean_output_tokens";
    LogInspector log(context.performance, context.result.findings);
    const auto [least, most] = rules.endpoints_output_tokens;
    if (const auto mean = log.RequireNumber(kKey); mean && (*mean < least || *mean > most)) {
      log.Fail(RuleId::kComplianceTest, kKey,
               {.message = fmt::format("TEST09 has not passed: the mean output has {} tokens, not {} to {}",
                                       *mean, least, most),
                .help = "generate with the reference's settings"});
    }
    return;
  }
  const std::string& name = rules.endpoints_audits.at(test);
  const std::string path = fmt::format("{}/audit/audit_{}.json", folder, name);
  const std::string help = fmt::format("run the endpoints client's {}", name);
  const std::optional<Value> audit = ReadJsonObject(path);
  if (!audit && test == "TEST04") throw MissingFile(path, help);
  if (!audit || (TextOf(audit->Find("test")) == name && audit->Find("passed") != nullptr &&
                 IsTruthy(*audit->Find("passed"))))
    return;
  throw InputError(RuleId::kComplianceTest,
                   {.key = test,
                    .message = fmt::format("the file does not say that {} has passed", name),
                    .help = help,
                    .file = path});
}

}  // namespace

void CompareTest01Scores(const RunContext& run, const std::string& folder) {
  for (const Metric& metric : run.model->MetricsOf(run.scenario.value_or(Scenario::kOffline))) {
    if (!metric.min) continue;
    const double baseline = LastReading(metric, folder + "/baseline_accuracy.txt");
    const double tested = LastReading(metric, folder + "/compliance_accuracy.txt");
    if (const double percent = std::abs(1 - baseline / tested) * 100; !(percent <= metric.test01_percent)) {
      throw FailedTest(
          "TEST01", folder + "/compliance_accuracy.txt",
          fmt::format("{} is {} and the baseline's {}; they differ by {:.3g}%, and {}% is allowed",
                      metric.name, tested, baseline, percent, metric.test01_percent),
          "use the same weights and precision in both modes, and run the test again");
    }
  }
}

void CheckComplianceTests(const ResultContext& context, const std::string& folder) {
  Findings& findings = context.result.findings;
  const Listing listing = List(folder);
  for (const std::string name : {"TEST01", "TEST04", "TEST06", "TEST07", "TEST08", "TEST09"}) {
    const bool listed =
        context.run.model != nullptr && std::ranges::count(context.run.model->tests, name) > 0;
    const bool needed = listed && context.run.division != "open" && !context.performance.endpoints;
    if (listed && context.performance.endpoints)
      Attempt(findings, [&] { CheckEndpointsTest(context, name, folder); });
    if (!needed && !listing.HasFolder(name)) continue;
    Attempt(findings, [&] {
      ComplianceTest test(context, name, folder);
      if (!listing.HasFolder(name)) throw MissingFile(fmt::format("{}/{}", folder, name), test.help());
      test.Load();
      if (needed) test.Check();
    });
  }
}

}  // namespace mlcomply::compliance::inference
