#include <fmt/format.h>

#include <array>

#include "base/text/figures.h"
#include "base/text/printable.h"
#include "base/text/strings.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {
namespace {

constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::array<std::string_view, 3> kSeverityColours = {kRed, "1;33", "1;36"};

std::string Paint(std::string_view text, std::string_view code, bool colour) {
  return colour ? fmt::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

std::string RenderText(const Facts& facts) {
  size_t width = 14;
  for (const auto& [heading, sentence] : facts) width = std::max(width, Printable(heading).size());
  std::string text;
  for (const auto& [heading, sentence] : facts) {
    text += fmt::format("  {:<{}}  {}", Printable(heading), width, Printable(sentence));
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string RenderText(const Paragraph& paragraph) {
  constexpr size_t kWidth = 100;
  std::string lines;
  for (std::string_view text = paragraph.text; !text.empty();) {
    size_t end = text.size() <= kWidth ? text.size() : text.rfind(' ', kWidth);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    lines += "  " + Printable(text.substr(0, end)) + "\n";
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string RenderText(const Preformatted& listing) {
  std::string text;
  for (const std::string_view line : SplitLines(listing.text)) text += Printable(line) + "\n";
  return text;
}

// Puts a blank line between the text so far and each block.
void AppendBlocks(const std::vector<Block>& blocks, std::string& text) {
  for (const Block& block : blocks) {
    if (block.medium == Block::Medium::kPageOnly || block.empty()) continue;
    if (!text.empty()) text += "\n";
    if (!block.title.empty()) text += Printable(block.title) + "\n";
    text += std::visit([](const auto& content) { return RenderText(content); }, block.content);
  }
}

}  // namespace

std::string RenderText(const Table& table) {
  std::vector<std::vector<std::string>> rows(1);
  for (const Table::Column& column : table.columns) rows[0].push_back(column.title);
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<size_t> widths(table.columns.size());
  for (auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], (row[i] = Printable(row[i])).size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      text += table.columns[i].numbers ? fmt::format("  {:>{}}", row[i], widths[i])
                                       : fmt::format("  {:<{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return EscapeMarkers(std::move(text));
}

std::string RenderText(const FindingGroup& group, const std::string& path, bool colour) {
  const Finding& first = *group.front();
  if (first.hidden) return "";
  const std::string label = fmt::format("{}[{}]", SeverityName(first.severity), Printable(first.rule));
  std::string text =
      fmt::format("{}: {}\n", Paint(label, kSeverityColours[static_cast<size_t>(first.severity)], colour),
                  Printable(first.message));
  const auto add = [&](std::string_view heading, std::string_view part) {
    if (!part.empty()) text += fmt::format("  {} {}\n", heading, Printable(part));
  };
  add("-->", PlaceOf(first, path));
  add(" | ", ExcerptOf(first));
  // Each error must be mended, so more of their places are listed.
  const size_t listed = std::min<size_t>(group.size(), first.severity == Severity::kError ? 50 : 4);
  for (size_t i = 1; i < listed; ++i)
    add("-->",
        PlaceOf(*group[i], path) + (group[i]->message == first.message ? "" : ": " + group[i]->message));
  if (listed < group.size())
    add("note:", fmt::format("and in {}, which --report and --format json list",
                             Counted(static_cast<int64_t>(group.size() - listed), "more place")));
  for (const std::string& note : NotesOn(first)) add("note:", note);
  add("help:", first.help);
  return EscapeMarkers(text + "\n");
}

std::string RenderVerdict(const Answer& answer, bool colour) {
  return EscapeMarkers(
      fmt::format("{} {}: {}\n", answer.passed ? Paint("PASS", kGreen, colour) : Paint("FAIL", kRed, colour),
                  Printable(answer.path), Printable(Summarise(answer))));
}

std::string RenderText(const Answer& answer, bool colour) {
  std::string text = RenderText(Preformatted{answer.headline});
  AppendBlocks(answer.blocks, text);
  if (answer.is_verdict) {
    if (!text.empty()) text += "\n";
    for (const FindingGroup& group : GroupByCause(answer.findings))
      text += RenderText(group, answer.path, colour);
    text += RenderVerdict(answer, colour);
  }
  AppendBlocks(answer.closing, text);
  return EscapeMarkers(std::move(text));
}

}  // namespace mlcomply::compliance
