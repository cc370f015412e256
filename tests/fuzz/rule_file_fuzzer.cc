#include "base/status.h"
#include "compliance/rules/rule_loader.h"
#include "compliance/training/log/checker.h"
#include "compliance/training/suite/rule_sheet.h"

// A file that loads must also be safe to apply.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace mlcomply::compliance;
  static const std::string log = [] {
    std::string text;
    for (const std::string key :
         {"submission_division", "init_start", "init_stop", "run_start", "eval_accuracy", "run_stop"}) {
      text += R"(:::MLLOG {"time_ms": 1, "key": ")" + key +
              R"(", "value": "closed", "metadata": {"epoch_num": 1}})" + "\n";
      text += ":::MLPv0.5.0 ssd 1.0 (a.cc:1) " + key + ": {\"epoch\": 0}\n";
    }
    return text;
  }();
  try {
    RuleFile file = ParseRuleFile("fuzz.yaml", {data, size});
    file.benchmark.clear();
    for (Section& section : file.sections) section.benchmark.clear();
    const RuleBook book({file});
    RenderRuleSheet(book.Select(Checker({}, book).CheckText(log).ruleset, 2), nullptr, "");
  } catch (const mlcomply::Error&) {
    // Refused with a message.
  }
  return 0;
}
