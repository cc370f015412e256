#include "compliance/suite/answer.h"

#include "base/text/figures.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance {

Answer VerdictOf(Report report, std::string summary) {
  return {.path = std::move(report.path),
          .usage = ToString(report.ruleset.usage),
          .round = ToString(report.ruleset.round),
          .summary = std::move(summary),
          .passed = report.passed,
          .findings = std::move(report.findings)};
}

Answer AnswerOf(Report report) {
  std::string summary = report.benchmark.empty() ? "" : report.benchmark.substr(0, 60) + ", ";
  summary += Counted(report.records, "record") + (report.partial ? " so far" : "");
  Value::Object fields = {{"benchmark", OrNull(report.benchmark)},
                          {"division", OrNull(report.division)},
                          {"records", report.records},
                          {"partial", report.partial}};
  Answer answer = VerdictOf(std::move(report), std::move(summary));
  answer.fields = std::move(fields);
  return answer;
}

}  // namespace mlcomply::compliance
