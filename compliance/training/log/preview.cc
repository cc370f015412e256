#include "compliance/training/log/preview.h"

#include "compliance/engine/engine.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {

Preview PreviewRun(const Checker& checker, const std::string& benchmark, const Value::Object& values,
                   double date_ms) {
  const RuleBook& book = checker.book();
  Preview preview{.ruleset = book.Infer(checker.candidates(), benchmark, date_ms)};
  if (const RuleFileHead* head = book.FindBenchmark(preview.ruleset, benchmark)) {
    if (!head->progress.empty()) preview.progress = head->progress;
    preview.epoch_unit = head->epoch_unit;
  }

  Engine engine(book.Select(preview.ruleset, checker.options().level));
  engine.SelectBenchmark(benchmark);
  int64_t line = 0;
  for (const auto& [key, value] : values) {
    if (key == tag::kSubmissionDivision.name) engine.SelectDivision(std::string(TextOf(&value)));
    engine.Accept({.key = key, .time_ms = date_ms, .value = value}, {.line = ++line});
  }
  for (const Finding& finding : engine.Finish()) {
    if (finding.Is(RuleId::kMissingKey) && finding.severity == Severity::kError)
      preview.missing_keys.push_back(finding.key);
  }
  preview.target_reached = engine.TargetReached();
  return preview;
}

}  // namespace mlcomply::compliance
