// The parts of an answer that are for people. Nothing in them is escaped yet.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace mlcomply::compliance {

struct Table {
  struct Column {
    std::string title;
    bool numbers = false;
  };

  // Returns the table without the columns in which every cell is empty.
  Table WithoutEmptyColumns() && {
    for (auto i = std::ssize(columns); i-- > 0;) {
      if (!std::ranges::all_of(rows, [&](const auto& row) { return row[i].empty(); })) continue;
      columns.erase(columns.begin() + i);
      for (auto& row : rows) row.erase(row.begin() + i);
    }
    return std::move(*this);
  }

  // A row that begins with PASS or FAIL is a verdict, and its second cell is a name.
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows{};
  // If it is not empty, it has for each row the path of the answer to which a page links that name.
  std::vector<std::string> links{};
};

// Each heading has a sentence.
using Facts = std::vector<std::pair<std::string, std::string>>;

struct Paragraph {
  std::string text;
};

// Its lines are laid out already.
struct Preformatted {
  std::string text;
};

// The marks are in the units of the data, and the axes follow from them.
struct Plot {
  struct Point {
    double x;
    double y;
  };

  // A level runs across the whole plot, at the height of its one point.
  enum class Shape : uint8_t { kLine, kDot, kLevel };

  struct Mark {
    Shape shape;
    std::vector<Point> points;
    std::string style{};  // These are classes of render/style_sheet.h.
    std::string tip{};    // A page shows it under the pointer.
  };

  void Line(std::vector<Point> points, std::string style, std::string tip) {
    marks.push_back({Shape::kLine, std::move(points), std::move(style), std::move(tip)});
  }
  void Dot(Point point, std::string style, std::string tip) {
    marks.push_back({Shape::kDot, {point}, std::move(style), std::move(tip)});
  }
  void Level(double y, std::string style, std::string tip) {
    marks.push_back({Shape::kLevel, {{1, y}}, std::move(style), std::move(tip)});
  }

  std::string x_title{};
  std::string y_title{};
  bool log_x = false;               // The axis is in powers of two, and every x is positive.
  std::vector<std::string> rows{};  // If there are any, y is an index into them, from the top.
  std::vector<Mark> marks{};
  Facts legend{};  // It says what each style means.
};

// A block without content is left out, with its title.
struct Block {
  enum class Medium : uint8_t { kAll, kPageOnly, kAllButPage };

  std::string title;
  std::variant<Table, Facts, Paragraph, Preformatted, Plot> content;
  Medium medium = Medium::kAll;

  bool empty() const {
    if (const auto* table = std::get_if<Table>(&content)) return table->rows.empty();
    if (const auto* facts = std::get_if<Facts>(&content)) return facts->empty();
    const auto* paragraph = std::get_if<Paragraph>(&content);
    return paragraph != nullptr && paragraph->text.empty();
  }
};

// A table for programs and spreadsheets.
struct Worksheet {
  // An empty cell sorts last. A double is finite.
  using Cell = std::variant<std::string, int64_t, double, std::monostate>;
  using Row = std::vector<Cell>;

  std::string name{};  // It names the tab of a workbook, in up to 31 characters.
  std::vector<Row> rows{};
  // The first rows hold titles. Equal neighbours under the same titles make one heading.
  size_t title_rows = 1;
};

struct Spreadsheets {
  // Each file has the tables one after the other, and a text that follows the stem of the user's name for it.
  std::vector<std::pair<std::string, std::vector<Worksheet>>> csv_files{};
  std::vector<Worksheet> workbook{};
};

}  // namespace mlcomply::compliance
