#include "compliance/inference/run/log_inspector.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json/writer.h"
#include "compliance/inference/input/python_values.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

std::string Abridge(const Value& value) {
  constexpr size_t kMaxBytes = 200;
  const std::string json = ToJson(value);
  return json.size() > kMaxBytes ? json.substr(0, kMaxBytes) + "..." : json;
}

}  // namespace

const Value* LogInspector::Require(std::string_view key) {
  if (const Record* record = log_.Find(key)) return &record->value;
  const auto same = [&](const Finding& earlier) { return earlier.key == key && earlier.file == log_.path; };
  if (std::ranges::any_of(findings_, same)) return nullptr;
  const bool outcome = key.starts_with("result_") || key.starts_with("early_stopping_");
  std::string help = "give the log as LoadGen wrote it, and use the LoadGen of this round";
  if (outcome && log_.Find(tag::kResultValidity.name) == nullptr)
    help = "let a performance run finish; this log has no outcome";
  if (log_.endpoints) help = "give result_summary.json and config.yaml as the endpoints client wrote them";
  Fail(RuleId::kMissingKey, key, {.message = fmt::format("{} is missing", key), .help = std::move(help)});
  return nullptr;
}

std::optional<double> LogInspector::RequireNumber(std::string_view key) {
  const Value* value = Require(key);
  if (value != nullptr && !value->ToNumber()) {
    Fail(RuleId::kWrongType, key,
         {.message = fmt::format("{} must be a number, and is {}", key, Shown(key)),
          .help = "give the log as LoadGen wrote it"});
  }
  return Number(key);
}

std::string_view LogInspector::Text(std::string_view key) const { return TextOf(&log_[key]); }

std::string LogInspector::Shown(std::string_view key) const { return Abridge(log_[key]); }

void LogInspector::Add(RuleId rule, Severity severity, const Record& record, Finding details) {
  // Advice that a stricter limit is missed adds nothing to the error on the same record.
  const auto has_failed = [&](const Finding& earlier) {
    return earlier.severity == Severity::kError && earlier.Is(rule) && earlier.key == record.key &&
           earlier.file == log_.path;
  };
  if (severity == Severity::kAdvice && std::ranges::any_of(findings_, has_failed)) return;
  details.key = record.key;
  details.line = record.line;
  details.file = log_.path;
  if (!details.expected.empty()) details.found = Abridge(record.value);
  if (record.line != 0)
    details.excerpt =
        fmt::format(R"(:::MLLOG {{"key": {}, "value": {}, ...)", Abridge(record.key), Abridge(record.value));
  findings_.push_back(MakeFinding(rule, severity, std::move(details)));
}

void LogInspector::Add(RuleId rule, Severity severity, std::string_view key, Finding details) {
  const Record* record = log_.Find(key);
  Add(rule, severity, record != nullptr ? *record : Record{std::string(key)}, std::move(details));
}

std::string ShowLatency(double nanoseconds) { return fmt::format("{:.10g} ms", nanoseconds / 1e6); }

}  // namespace mlcomply::compliance::inference
