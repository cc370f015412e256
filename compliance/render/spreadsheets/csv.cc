#include "base/json/writer.h"
#include "base/text/printable.h"
#include "compliance/render/spreadsheets/spreadsheets.h"

namespace mlcomply::compliance {
namespace {

std::string PrintableLines(std::string_view text) {
  std::string printable;
  for (size_t end = 0; (end = text.find_first_of("\t\r\n")) != std::string_view::npos;
       text.remove_prefix(end + 1))
    printable += Printable(text.substr(0, end)) + text[end];
  return printable + Printable(text);
}

std::string CsvCell(const Worksheet::Cell& cell) {
  std::string text = TextOfCell(cell);
  if (!std::holds_alternative<std::string>(cell)) return text;
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && text != "-" &&
      std::string_view("=+-@").find(text[first]) != std::string_view::npos)
    text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string TextOfCell(const Worksheet::Cell& cell) {
  if (const auto* whole = std::get_if<int64_t>(&cell)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return FormatFloat(*real);
  return std::holds_alternative<std::string>(cell) ? PrintableLines(std::get<std::string>(cell)) : "";
}

std::string RenderCsv(const std::vector<Worksheet>& sheets) {
  std::string text;
  for (const Worksheet& sheet : sheets) {
    for (const Worksheet::Row& row : sheet.rows) {
      for (size_t i = 0; i < row.size(); ++i) text += (i == 0 ? "" : ",") + CsvCell(row[i]);
      text += '\n';
    }
  }
  return text;
}

}  // namespace mlcomply::compliance
