#pragma once

#include <string>

#include "compliance/findings/pages.h"

namespace mlcomply::compliance {

std::string PageAsText(const Page& page);
std::string PageAsMarkdown(const Page& page);

// One object on one line.
std::string PageAsJson(const Page& page);

// One line for each rule.
std::string RuleListAsText();

// The whole of docs/findings.md.
std::string AllPagesAsMarkdown();

}  // namespace mlcomply::compliance
