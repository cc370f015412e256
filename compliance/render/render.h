// The report on one log, in each format.
#pragma once

#include <string>

#include "compliance/findings/finding.h"

namespace mlcomply::compliance {

// The findings and a line with the verdict.
std::string RenderText(const Report& report, bool colour);
std::string RenderFinding(const Finding& finding, const std::string& path, bool colour);

// Workflow commands, which GitHub Actions shows as annotations, and the line with the verdict.
std::string RenderGithub(const Report& report);

// One object on one line.
std::string RenderJson(const Report& report);

}  // namespace mlcomply::compliance
