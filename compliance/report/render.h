#pragma once

#include <string>
#include <string_view>

#include "compliance/finding.h"

namespace mlcomply::compliance {

// The findings and a line with the verdict.
std::string RenderText(const Report& report, bool colour);

std::string RenderVerdict(const Report& report, bool colour);

// Workflow commands, which GitHub Actions shows as annotations, and the line with the verdict.
std::string RenderGithub(const Report& report);
std::string RenderAnnotation(const Finding& finding, const std::string& path);

// One object on one line.
std::string RenderJson(const Report& report);

std::string_view SeverityName(Severity severity);

// Spells control characters and stray bytes as \xNN, so that text from a log cannot steer a terminal.
std::string Printable(std::string_view text);

}  // namespace mlcomply::compliance
