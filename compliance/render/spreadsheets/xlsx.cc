#include <xlsxwriter.h>

#include <cstdlib>
#include <memory>

#include "base/status.h"
#include "base/text/strings.h"
#include "compliance/render/spreadsheets/spreadsheets.h"

namespace mlcomply::compliance {
namespace {

// A cell takes 32,767 characters. XML cannot hold U+FFFE and U+FFFF, and a spreadsheet reads _x0041_ as "A".
std::string StorableText(const Worksheet::Cell& cell) {
  std::string text = ReplaceAll(ReplaceAll(TextOfCell(cell), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
  for (size_t at = 0; (at = text.find("_x", at)) != std::string::npos; ++at) {
    if (at + 6 < text.size() && text[at + 6] == '_') text.insert(at + 1, "x005F_"), at += 6;
  }
  size_t size = std::min<size_t>(text.size(), 32'767);
  while ((text[size] & 0xC0) == 0x80) --size;
  return text.substr(0, size);
}

// Returns the end of the heading that begins in this column.
size_t EndOfHeading(const Worksheet& sheet, size_t row, size_t column) {
  const auto continues = [&](size_t next) {
    for (size_t above = 0; above <= row; ++above) {
      if (next >= sheet.rows[above].size() || sheet.rows[above][next] != sheet.rows[above][column])
        return false;
    }
    return row + 1 < sheet.title_rows;
  };
  size_t end = column + 1;
  while (continues(end)) ++end;
  return end;
}

void Fill(lxw_worksheet* tab, const Worksheet& sheet, lxw_format* title_format, lxw_format* text_format) {
  constexpr size_t kMaxWidth = 50;
  std::vector<size_t> widths;
  for (lxw_row_t row = 0; row < sheet.rows.size(); ++row) {
    const auto columns = static_cast<lxw_col_t>(sheet.rows[row].size());
    widths.resize(std::max<size_t>(widths.size(), columns));
    for (lxw_col_t column = 0; column < columns; ++column) {
      const Worksheet::Cell& cell = sheet.rows[row][column];
      const std::string text = StorableText(cell);
      if (text.empty()) continue;
      if (const size_t end = row < sheet.title_rows ? EndOfHeading(sheet, row, column) : 0;
          end > column + 1U) {
        const auto last = static_cast<lxw_col_t>(end - 1);
        worksheet_merge_range(tab, row, column, row, last, text.c_str(), title_format);
        column = last;
        continue;
      }
      widths[column] = std::max(widths[column], std::min(text.size(), kMaxWidth));
      if (const auto* whole = std::get_if<int64_t>(&cell)) {
        worksheet_write_number(tab, row, column, static_cast<double>(*whole), nullptr);
      } else if (const auto* real = std::get_if<double>(&cell)) {
        worksheet_write_number(tab, row, column, *real, nullptr);
      } else {
        worksheet_write_string(tab, row, column, text.c_str(),
                               row < sheet.title_rows ? title_format : text_format);
      }
    }
  }
  for (lxw_col_t column = 0; column < static_cast<lxw_col_t>(widths.size()); ++column)
    worksheet_set_column(tab, column, column, static_cast<double>(widths[column] + 3), nullptr);
  worksheet_freeze_panes(tab, static_cast<lxw_row_t>(sheet.title_rows), 0);
}

}  // namespace

std::string RenderXlsx(const std::vector<Worksheet>& sheets) {
  const char* bytes = nullptr;
  size_t size = 0;
  lxw_workbook_options options{};
  options.output_buffer = &bytes;
  options.output_buffer_size = &size;
  lxw_workbook* book = workbook_new_opt(nullptr, &options);
  if (book == nullptr) throw std::bad_alloc();
  lxw_format* title_format = workbook_add_format(book);
  format_set_bold(title_format);
  // With a quote prefix, a text cell stays text even after someone edits it.
  lxw_format* text_format = workbook_add_format(book);
  format_set_quote_prefix(text_format);
  for (const Worksheet& sheet : sheets) {
    if (lxw_worksheet* tab = workbook_add_worksheet(book, sheet.name.c_str()))
      Fill(tab, sheet, title_format, text_format);
  }
  const lxw_error error = workbook_close(book);
  const std::unique_ptr<char, void (*)(void*)> owner(const_cast<char*>(bytes), std::free);
  if (error != LXW_NO_ERROR)
    throw Error(std::string("cannot make the workbook: ") + lxw_strerror(error) + " Free some space in /tmp");
  return {bytes, size};
}

}  // namespace mlcomply::compliance
