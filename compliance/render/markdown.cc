#include <fmt/format.h>

#include <algorithm>

#include "base/files/relative_path.h"
#include "base/text/printable.h"
#include "base/text/strings.h"
#include "compliance/findings/pages.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {
namespace {

// Makes any bytes one code span.
std::string MarkdownCode(std::string_view text) {
  if (text.empty()) return "";
  const std::string printable = EscapeMarkers(Printable(text));
  size_t longest = 0;
  size_t run = 0;
  for (const char c : printable) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
  const std::string fence(longest + 1, '`');
  // Markdown takes one space off each end.
  const char* padding = longest > 0 || printable.front() == ' ' ? " " : "";
  return fence + padding + printable + padding + fence;
}

// Whether Markdown and GitHub surely leave the text alone: figures, and words such as "too fast, waived".
bool IsPlain(std::string_view text, bool number) {
  const std::string_view allowed = number ? "0123456789.,-+% " : "abcdefghijklmnopqrstuvwxyzPASFIL, ";
  return text.find_first_not_of(allowed) == std::string_view::npos;
}

std::string TableCell(std::string_view text, bool number) {
  if (IsPlain(text, number)) return std::string(text);
  // A table is split at its bars before its code spans are read.
  std::string cell;
  for (const char c : MarkdownCode(text)) cell += c == '|' ? "\\x7c" : std::string(1, c);
  return cell;
}

std::string SectionOfRules(const Finding& finding) {
  const RuleInfo* rule = FindRuleInfo(finding.rule);
  if (rule == nullptr) return "";
  std::string source(PageOf(*rule).source);
  std::ranges::replace(source, '\n', ' ');
  return source.erase(source.find_last_not_of(' ') + 1);
}

std::string MarkdownCause(const FindingGroup& group, const Answer& answer) {
  const Finding& first = *group.front();
  std::string text = fmt::format("- **{}** {}: {}\n", SeverityName(first.severity), MarkdownCode(first.rule),
                                 MarkdownCode(first.message));
  for (const Finding* finding : group) {
    text += "  - At " + MarkdownCode(PlaceOf(*finding, answer.path, answer.root));
    text += finding->message == first.message ? "\n" : ": " + MarkdownCode(finding->message) + "\n";
  }
  if (!first.excerpt.empty())
    text +=
        (group.size() > 1 ? "  - First record: " : "  - Record: ") + MarkdownCode(ExcerptOf(first)) + "\n";
  for (const std::string& note : NotesOn(first)) text += "  - Note: " + MarkdownCode(note) + "\n";
  if (!first.help.empty()) text += "  - Help: " + MarkdownCode(first.help) + "\n";
  if (const std::string section = SectionOfRules(first); !section.empty())
    text += "  - Rules: " + section + "\n";
  return text;
}

std::string MarkdownBlock(const Block& block) {
  if (block.medium == Block::Medium::kPageOnly || block.empty()) return "";
  std::string text = block.title.empty() ? "" : "### " + TableCell(block.title, false) + "\n\n";
  if (const auto* table = std::get_if<Table>(&block.content)) return text + RenderMarkdown(*table);
  if (const auto* paragraph = std::get_if<Paragraph>(&block.content))
    return text + MarkdownCode(paragraph->text) + "\n\n";
  if (const auto* facts = std::get_if<Facts>(&block.content)) {
    for (const auto& [heading, sentence] : *facts)
      text += fmt::format("- {}: {}\n", TableCell(heading, false), MarkdownCode(sentence));
    return text + "\n";
  }
  const std::string lines = RenderText({.is_verdict = false, .blocks = {{"", block.content}}}, false);
  for (const std::string_view line : SplitLines(lines)) text += fmt::format("    {}\n", line);
  return text + "\n";
}

}  // namespace

std::string RenderMarkdown(const Table& table) {
  std::string titles = "|";
  std::string rule = "|";
  for (const Table::Column& column : table.columns) {
    titles += " " + TableCell(column.title, false) + " |";
    rule += column.numbers ? "--:|" : "---|";
  }
  std::string text = titles + "\n" + rule + "\n";
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) text += "| " + TableCell(row[i], table.columns[i].numbers) + " ";
    text += "|\n";
  }
  return text + "\n";
}

std::string RenderMarkdown(const Answer& answer) {
  const std::string name = answer.root == answer.path ? answer.path : PathFrom(answer.root, answer.path);
  std::string text = fmt::format("## {} {}\n\n{}\n\n", answer.passed ? "PASS" : "FAIL", MarkdownCode(name),
                                 MarkdownCode(Summarise(answer)));
  for (const Block& block : answer.blocks) text += MarkdownBlock(block);
  std::string causes;
  for (const FindingGroup& group : GroupByCause(answer.findings)) {
    if (!group.front()->hidden) causes += MarkdownCause(group, answer);
  }
  return causes.empty() ? text : text + causes + "\n";
}

}  // namespace mlcomply::compliance
