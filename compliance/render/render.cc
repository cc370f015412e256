#include "compliance/render/render.h"

#include "compliance/render/formats.h"

namespace mlcomply::compliance {

std::string RenderText(const Report& report, bool colour) { return RenderText(AnswerOf(report), colour); }
std::string RenderGithub(const Report& report) { return RenderGithub(AnswerOf(report)); }
std::string RenderJson(const Report& report) { return RenderJson(AnswerOf(report)); }

std::string RenderFinding(const Finding& finding, const std::string& path, bool colour) {
  return RenderText(FindingGroup{&finding}, path, colour);
}

}  // namespace mlcomply::compliance
