// In both formats, text is never taken for a formula.
#pragma once

#include <string>
#include <vector>

#include "compliance/suite/blocks.h"

namespace mlcomply::compliance {

// Text that begins like a formula gets an apostrophe before it.
std::string RenderCsv(const std::vector<Worksheet>& sheets);

// Returns the bytes of an .xlsx workbook. Text is stored as it is, in cells of the type text.
std::string RenderXlsx(const std::vector<Worksheet>& sheets);

// Control characters are spelt out, but for tabs and line ends.
std::string TextOfCell(const Worksheet::Cell& cell);

}  // namespace mlcomply::compliance
