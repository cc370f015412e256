#include "compliance/render/pages/page_formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json/writer.h"
#include "compliance/findings/causes.h"

namespace mlcomply::compliance {
namespace {

// Blank lines stay blank.
std::string Indented(std::string_view lines, size_t spaces) {
  std::string text;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    text.append(line.empty() ? 0 : spaces, ' ').append(line).append("\n");
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
  }
  return text;
}

}  // namespace

std::string PageAsText(const Page& page) {
  std::string text =
      fmt::format("{}[{}]: {}\n", SeverityName(page.rule.severity), page.rule.name, page.summary);
  const auto add = [&](std::string_view heading, std::string_view lines) {
    text += fmt::format("\n{}\n{}", heading, Indented(lines, 2));
  };
  add("What it means", page.meaning);
  add("Why it exists", page.why);
  add("Source", page.source);
  add(fmt::format("Bad input, for `{}`", page.command), page.bad);
  add("Good input", page.good);
  add("Cure", page.cure);
  return text + "\nThe inputs show only what matters; the rest is as in a log or submission that passes.\n";
}

std::string PageAsMarkdown(const Page& page) {
  return fmt::format(
      "## {}\n\n`{}`: {}.\n\n{}\n**Why it exists.**\n{}\n**Source.**\n{}\n**Bad input**, for `{}`:\n\n{}\n"
      "**Good input:**\n\n{}\n**Cure.**\n{}",
      page.rule.name, SeverityName(page.rule.severity), page.summary, page.meaning, page.why, page.source,
      page.command, Indented(page.bad, 4), Indented(page.good, 4), page.cure);
}

std::string PageAsJson(const Page& page) {
  const Value::Object object = {
      {"rule", page.rule.name},  {"severity", SeverityName(page.rule.severity)},
      {"summary", page.summary}, {"meaning", page.meaning},
      {"why", page.why},         {"source", page.source},
      {"command", page.command}, {"bad", page.bad},
      {"good", page.good},       {"cure", page.cure},
  };
  return ToJson(object) + "\n";
}

std::string RuleListAsText() {
  size_t width = 0;
  for (const RuleInfo& rule : kRuleTable) width = std::max(width, rule.name.size());
  std::string text;
  for (const RuleInfo& rule : kRuleTable)
    text +=
        fmt::format("{:{}}  {:7}  {}\n", rule.name, width, SeverityName(rule.severity), PageOf(rule).summary);
  return text;
}

std::string AllPagesAsMarkdown() {
  std::string list = "| Rule id | Severity | Meaning |\n|---|---|---|\n";
  std::string pages;
  for (const RuleInfo& rule : kRuleTable) {
    const Page page = PageOf(rule);
    list +=
        fmt::format("| [`{0}`](#{0}) | {1} | {2} |\n", rule.name, SeverityName(rule.severity), page.summary);
    pages.append("\n").append(PageAsMarkdown(page));
  }
  return fmt::format("{}\n{}{}", PagesIntroduction(), list, pages);
}

}  // namespace mlcomply::compliance
