#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "compliance/inference/result/parts.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr const char* kTruncate = "let `mlcomply assemble` put the run here; it truncates and hashes the log";

std::optional<std::string_view> ReadHash(std::string_view line) {
  constexpr std::string_view kLabel = "hash=";
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  if (!line.starts_with(kLabel) || line == kLabel ||
      !std::ranges::all_of(line.substr(kLabel.size()), in_word))
    return std::nullopt;
  return line.substr(kLabel.size());
}

std::optional<std::string> FindBreach(const Metric& metric, std::string_view text, double value) {
  if (metric.min && !(value >= *metric.min))
    return fmt::format("{} is {}, and must be at least {:.10g}", metric.name, text.substr(0, 60),
                       *metric.min);
  if (metric.max && value > *metric.max)
    return fmt::format("{} is {}, and must be at most {:.10g}", metric.name, text.substr(0, 60), *metric.max);
  return std::nullopt;
}

Finding Missed(const Metric& metric, std::string message, const std::string& path, int64_t line) {
  const bool is_length = metric.name == "TOKENS_PER_SAMPLE" || metric.name == "GEN_LEN";
  return MakeFinding(RuleId::kAccuracyMissed,
                     {.key = metric.name,
                      .line = line,
                      .message = std::move(message),
                      .help = is_length ? "the answers are too long or too short; use the reference's EOS "
                                          "tokens and its limit on the output length"
                                        : "make the model more accurate, or submit it in the open division",
                      .file = path});
}

// A later reading of a metric replaces the margins of an earlier one.
void NoteMargins(const Metric& metric, double value, Result& result) {
  std::erase_if(result.margins, [&](const Margin& margin) { return margin.name == metric.name; });
  if (metric.min) result.margins.push_back({Margin::Kind::kAccuracy, metric.name, value, *metric.min, false});
  if (metric.max) result.margins.push_back({Margin::Kind::kAccuracy, metric.name, value, *metric.max, true});
}

// The official checker stops reading once it has seen the hash, and each metric at or above its limit.
class AccuracyText {
 public:
  AccuracyText(const RunContext& run, Result& result, std::string path)
      : result_(result),
        path_(std::move(path)),
        open_(run.division == "open"),
        metrics_(run.model->MetricsOf(run.scenario.value_or(Scenario::kOffline))),
        reached_(metrics_.size()),
        breached_(metrics_.size()) {}

  void Check() {
    const std::optional<std::string> text = ReadText(path_);
    if (!text) throw MissingFile(path_, "save the output of the model's accuracy script there");
    int64_t number = 0;
    for (const std::string_view line : SplitLines(*text)) {
      ReadLine(line, ++number);
      if (hash_line_ != 0 && std::ranges::count(reached_, false) == 0) return;
    }
    Names unseen;
    for (size_t i = 0; i < metrics_.size(); ++i) {
      if (!reached_[i] && !breached_[i]) unseen.push_back(metrics_[i].name);
    }
    if (!unseen.empty() && (!open_ || result_.accuracy.empty())) {
      const char* cause = text->starts_with("\xEF\xBB\xBF") ? ", and begins with a byte order mark" : "";
      Add(RuleId::kAccuracyMissed,
          {.message = fmt::format("the file gives no {}{}", fmt::join(unseen, ", "), cause),
           .help = "save the unchanged output of the model's accuracy script"});
    }
    if (hash_line_ == 0 && Contains(*text, "hash=")) {
      Add(RuleId::kAccuracyLog, {.message = "the line with hash= has spaces or other text around the hash",
                                 .help = "leave only hash=<SHA-256> on that line"});
    } else if (hash_line_ == 0) {
      Add(RuleId::kAccuracyLog,
          {.message = "the file has no line hash=<SHA-256 of the accuracy log>", .help = kTruncate});
    }
  }

 private:
  void Add(RuleId rule, Finding details) {
    details.file = path_;
    result_.findings.push_back(open_ ? MakeFinding(RuleId::kMissingEvidence, std::move(details))
                                     : MakeFinding(rule, std::move(details)));
  }

  void ReadLine(std::string_view line, int64_t number) {
    if (const auto hash = ReadHash(line); hash && hash_line_ == 0) {
      hash_line_ = number;
      if (hash->size() != 64 || hash->find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
        result_.findings.push_back(
            MakeFinding(RuleId::kMissingEvidence, {.line = number,
                                                   .message = "the hash is not the 64 digits of a SHA-256",
                                                   .help = kTruncate,
                                                   .file = path_}));
      }
    }
    for (size_t i = 0; i < metrics_.size(); ++i) {
      const Metric& metric = metrics_[i];
      if (!metric.min) reached_[i] = true;
      const std::optional<Reading> reading = ReadMetric(metric, line, path_, number);
      if (!reading) continue;
      if (!open_) NoteMargins(metric, reading->value, result_);
      if (metric.min) Keep(metric.name, reading->text);
      if (reading->value >= metric.min.value_or(0)) reached_[i] = true;
      std::optional<std::string> breach = FindBreach(metric, reading->text, reading->value);
      if (breach && !breached_[i] && !open_)
        result_.findings.push_back(Missed(metric, *breach, path_, number));
      if (breach) breached_[i] = true;
    }
  }

  void Keep(const std::string& name, std::string_view text) {
    for (auto& [known, figure] : result_.accuracy) {
      if (known == name) return void(figure = text);
    }
    result_.accuracy.emplace_back(name, text);
  }

  Result& result_;
  const std::string path_;
  const bool open_;
  const std::vector<Metric>& metrics_;
  std::vector<bool> reached_;
  std::vector<bool> breached_;
  int64_t hash_line_ = 0;
};

void CheckResponseLog(const ResultContext& context, const std::string& path) {
  const std::optional<int64_t> size = FileSize(path);
  if (!size) throw MissingFile(path, "add LoadGen's log of the responses");
  if (const int64_t most = context.run.rules.max_accuracy_log_bytes; *size > most) {
    throw InputError(RuleId::kAccuracyLog,
                     {.message = fmt::format("the accuracy log has {} bytes, and may have {}", *size, most),
                      .help = kTruncate,
                      .file = path});
  }
  // LoadGen writes "[\n]\n" for no response.
  if (*size <= 4) {
    context.result.findings.push_back(
        MakeFinding(RuleId::kMissingEvidence, {.message = "the accuracy log has no response",
                                               .help = "add the log of the accuracy run",
                                               .file = path}));
  }
}

void CheckSamplesShown(const Model& model, const std::string& folder) {
  for (const auto& [name, stems] : model.samples_shown) {
    Names missing = stems;
    const std::string path = fmt::format("{}/{}", folder, name);
    for (const std::string& file : List(path).files) std::erase(missing, file.substr(0, file.find('.')));
    if (missing.empty()) continue;
    throw InputError(
        RuleId::kMissingFile,
        {.message = fmt::format("the {} of samples {} are missing", name, fmt::join(missing, ", ")),
         .help = "add what the accuracy run has generated for them, named by the sample's number",
         .file = path});
  }
}

// A score is a number, or an object with one under the metric's name or a usual one.
std::optional<double> NumberIn(const Value& score, const std::string& metric) {
  if (score.As<Value::Object>() == nullptr) return ToFloat(score);
  const Names names = {metric, LowerCase(metric), LowerCase(metric.substr(metric.rfind('_') + 1)),
                       "f1",   "score",           "accuracy"};
  for (const std::string& name : names) {
    if (const Value* member = score.Find(name); member != nullptr && ToFloat(*member))
      return ToFloat(*member);
  }
  return std::nullopt;
}

// The official checker holds these scores to no limit. The client gives some as shares, where the limit is in
// percent.
void AdviseOnEndpointsScore(const Value& score, const std::vector<Metric>& metrics, LogInspector& log,
                            Result& result) {
  Names unchecked;
  for (const Metric& metric : metrics) {
    std::optional<double> number =
        &metric == metrics.data() && score.As<Value::Object>() == nullptr ? ToFloat(score) : std::nullopt;
    for (const auto& [name, text] : result.accuracy) {
      if (EqualsIgnoringCase(name, metric.name)) number = ParseNumber<double>(text);
    }
    if (!number && &metric == metrics.data()) number = NumberIn(score, metric.name);
    // The limit is on one figure over all data sets.
    if (log.log().Find("further_accuracy_score") != nullptr) number.reset();
    if (!number && metric.min && !metric.max) unchecked.push_back(metric.name);
    if (!number) continue;
    const double value = number.value_or(0) * (number <= 1 && metric.min > 1 && !metric.max ? 100 : 1);
    NoteMargins(metric, value, result);
    if (const auto breach = FindBreach(metric, fmt::format("{:.6g}", value), value))
      result.findings.emplace_back(Missed(metric, *breach, log.log().path, 0)).severity = Severity::kAdvice;
  }
  if (!unchecked.empty())
    log.Advise(
        RuleId::kNotChecked, "accuracy_score",
        {.message = fmt::format("the file gives no one figure for {}, and the official checker asks for none",
                                fmt::join(unchecked, ", ")),
         .help = "compare the scores with the limits that `mlcomply rules` gives"});
}

void CheckEndpointsScore(const ResultContext& context, LogInspector& log) {
  constexpr std::string_view kKey = "accuracy_score";
  const Value* score = log.Require(kKey);
  if (score == nullptr) return;
  if (const auto* members = score->As<Value::Object>()) {
    for (const auto& [name, value] : *members)
      context.result.accuracy.emplace_back(name, ToPythonText(value));
  } else {
    context.result.accuracy.emplace_back("", ToPythonText(*score));
  }
  if (context.run.division == "open") return;
  const Model& model = *context.run.model;
  const std::vector<Metric>& metrics = model.MetricsOf(context.run.scenario.value_or(Scenario::kOffline));
  if (!model.endpoints_score_is_tested) return AdviseOnEndpointsScore(*score, metrics, log, context.result);
  const Metric& metric = metrics.front();
  const std::optional<double> number = NumberIn(*score, metric.name);
  if (number) NoteMargins(metric, *number, context.result);
  const auto breach =
      number ? FindBreach(metric, fmt::format("{}", *number), *number) : "the score has no number";
  if (breach) context.result.findings.push_back(Missed(metric, *breach, log.log().path, 0));
}

void AdviseOnAccuracyRun(const ResultContext& context, LogInspector& log) {
  constexpr std::string_view kKey = tag::kEffectiveScenario.name;
  AdviseOnAccuracySettings(log, context.run);
  if (log.log().endpoints || log.log().Find(kKey) == nullptr || log.log()[kKey] == context.performance[kKey])
    return;
  log.Advise(
      RuleId::kRunMismatch, kKey,
      {.message = fmt::format("the accuracy run's scenario is {}, and the performance run's is {}",
                              log.Text(kKey).substr(0, 60), TextOf(&context.performance[kKey]).substr(0, 60)),
       .help = "run both with the same settings"});
}

}  // namespace

std::optional<Reading> ReadMetric(const Metric& metric, std::string_view line, const std::string& path,
                                  int64_t number) {
  const std::optional<std::string_view> text = metric.pattern.Capture(line);
  if (!text) return std::nullopt;
  if (const std::optional<double> value = ParseNumber<double>(*text)) return Reading{*text, *value};
  throw InputError(
      RuleId::kAccuracyMissed,
      {.key = metric.name,
       .line = number,
       .message = fmt::format("{} is '{}', which is no number", metric.name, text->substr(0, 60)),
       .help = "save the unchanged output of the model's accuracy script",
       .file = path});
}

Findings CheckAccuracyText(const RunContext& run, const std::string& path) {
  Result result;
  Attempt(result.findings, [&] { AccuracyText(run, result, path).Check(); });
  std::erase_if(result.findings, [](const Finding& each) {
    return each.severity != Severity::kError || each.Is(RuleId::kAccuracyLog);
  });
  return result.findings;
}

void CheckAccuracy(const ResultContext& context) {
  Findings& findings = context.result.findings;
  const std::string folder = context.result.path + "/accuracy";
  LogInspector log(context.accuracy, findings);
  CheckAccuracyErrors(log, context.run);
  if (!context.options.skip_dataset_size_check) CheckAccuracySampleCount(log, context.run);
  AdviseOnAccuracyRun(context, log);
  if (!log.log().endpoints)
    Attempt(findings, [&] { CheckResponseLog(context, folder + "/mlperf_log_accuracy.json"); });
  if (context.run.model == nullptr) return;
  if (!context.options.skip_extra_accuracy_files_check)
    Attempt(findings, [&] { CheckSamplesShown(*context.run.model, folder); });
  if (log.log().endpoints) return CheckEndpointsScore(context, log);
  AccuracyText(context.run, context.result, folder + "/accuracy.txt").Check();
}

}  // namespace mlcomply::compliance::inference
