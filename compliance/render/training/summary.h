// Scores and audits, in each format.
#pragma once

#include <string>
#include <vector>

#include "compliance/render/render.h"
#include "compliance/training/audit/audit.h"

namespace mlcomply::compliance {

std::string RenderText(const Result& result, bool colour);
std::string RenderText(const Audit& audit, bool colour);

std::string RenderGithub(const Result& result);
std::string RenderGithub(const Audit& audit);

// One object on one line.
std::string RenderJson(const Result& result);
std::string RenderJson(const Audit& audit);

// The official summarizer's two tables, for audits of one ruleset. Text that a spreadsheet would take for
// a formula gets an apostrophe before it.
std::string RenderCsv(const std::vector<Audit>& audits);
std::string RenderDetailedCsv(const std::vector<Audit>& audits);

// A page that needs no other file, and has no script.
std::string RenderHtml(const std::vector<Audit>& audits);
std::string RenderHtml(const std::vector<Result>& results);

}  // namespace mlcomply::compliance
