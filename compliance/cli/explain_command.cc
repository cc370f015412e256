#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "base/status.h"
#include "base/text/near_miss.h"
#include "compliance/cli/own_commands.h"
#include "compliance/commands/execute.h"
#include "compliance/render/pages/page_formats.h"

namespace mlcomply::compliance {
namespace {

// The ids that hold the text, as for "seed", or are held by it, as by "error[too-fast]". Failing that, the
// three that are spelt most like it.
std::vector<std::string> NearestRules(const std::string& text) {
  constexpr size_t kShortestWord = 3;
  constexpr size_t kSuggestions = 3;
  std::vector<std::string> nearest;
  std::vector<std::string> others;
  for (const RuleInfo& rule : kRuleTable) {
    const bool overlaps = (text.size() >= kShortestWord && rule.name.find(text) != std::string_view::npos) ||
                          text.find(rule.name) != std::string::npos;
    (overlaps ? nearest : others).emplace_back(rule.name);
  }
  if (!nearest.empty()) return nearest;
  while (nearest.size() < kSuggestions) std::erase(others, nearest.emplace_back(NearestName(text, others)));
  return nearest;
}

void PrintAll(const std::string& format) {
  if (format == "json") {
    for (const RuleInfo& rule : kRuleTable) std::cout << PageAsJson(PageOf(rule));
  } else {
    std::cout << (format == "markdown" ? AllPagesAsMarkdown() : RuleListAsText());
  }
}

}  // namespace

int RunExplain(const std::string& rule, const std::string& format) {
  if (rule.empty()) {
    PrintAll(format);
    return kPassed;
  }
  const RuleInfo* known = FindRuleInfo(rule);
  if (known == nullptr)
    throw Error(fmt::format("'{}' is no built-in rule id; the nearest: {}; `mlcomply explain` lists them all",
                            rule, fmt::join(NearestRules(rule), ", ")));
  const auto render = format == "json" ? PageAsJson : format == "markdown" ? PageAsMarkdown : PageAsText;
  std::cout << render(PageOf(*known));
  return kPassed;
}

}  // namespace mlcomply::compliance
