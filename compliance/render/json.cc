#include <cmath>

#include "base/json/writer.h"
#include "base/text/strings.h"
#include "compliance/render/formats.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance {
namespace {

// JSON has no NaN, which a log may hold.
void SpellOutNonFinite(Value& value) {
  if (const auto* real = value.As<double>(); real != nullptr && !std::isfinite(*real)) {
    value = ToJson(value);
  } else if (auto* elements = value.As<Value::Array>()) {
    for (Value& element : *elements) SpellOutNonFinite(element);
  } else if (auto* members = value.As<Value::Object>()) {
    for (auto& [name, member] : *members) SpellOutNonFinite(member);
  }
}

}  // namespace

Value FindingsToJson(const std::vector<Finding>& findings, const std::string& path) {
  Value::Array objects;
  for (const Finding& finding : findings) {
    if (finding.hidden) continue;
    objects.emplace_back(Value::Object{
        {"severity", SeverityName(finding.severity)},
        {"rule", finding.rule},
        {"key", OrNull(finding.key)},
        {"file", finding.file.empty() ? path : finding.file},
        {"line", finding.line == 0 ? Value() : Value(finding.line)},
        {"message", finding.message},
        {"help", finding.help},
        {"expected", OrNull(finding.expected)},
        {"found", OrNull(finding.found)},
        {"excerpt", OrNull(finding.excerpt)},
        {"repeats", finding.repeats},
    });
  }
  return objects;
}

Value::Object ToJsonObject(const Answer& answer) {
  if (!answer.is_verdict) return answer.fields;
  Value::Object object = {{"path", answer.path},
                          {"usage", answer.usage},
                          {"ruleset", answer.round},
                          {"verdict", Verdict(answer.passed)}};
  object.insert(object.end(), answer.fields.begin(), answer.fields.end());
  const CauseCounts of_causes = CountCauses(answer.findings);
  Value::Object counts;
  Value::Object causes;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kAdvice}) {
    counts.emplace_back(SeverityName(severity),
                        std::ranges::count(answer.findings, severity, &Finding::severity));
    causes.emplace_back(SeverityName(severity), of_causes.by_severity[static_cast<size_t>(severity)]);
  }
  counts.emplace_back("hidden", std::ranges::count(answer.findings, true, &Finding::hidden));
  object.emplace_back("counts", std::move(counts));
  object.emplace_back("causes", std::move(causes));
  object.emplace_back("findings", FindingsToJson(answer.findings, answer.path));
  if (answer.outer_fields.empty()) return object;
  Value::Object outer = {{"path", answer.path}, {"verdict", Verdict(answer.passed)}};
  outer.insert(outer.end(), answer.outer_fields.begin(), answer.outer_fields.end());
  outer.emplace_back("audit", std::move(object));
  return outer;
}

// The escapes leave each text as it is for a JSON reader, and hide its markers from all others.
std::string RenderJsonLine(Value::Object object) {
  Value value = std::move(object);
  SpellOutNonFinite(value);
  return ReplaceAll(ReplaceAll(ToJson(value), ":::ML", ":::\\u004dL"), "##", "\\u0023\\u0023") + "\n";
}

std::string RenderJson(const Answer& answer) { return RenderJsonLine(ToJsonObject(answer)); }

}  // namespace mlcomply::compliance
