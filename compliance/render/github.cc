#include <fmt/format.h>

#include <array>

#include "base/text/printable.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {
namespace {

std::string PercentEncoded(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : EscapeMarkers(Printable(text)))
    escaped += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return escaped;
}

}  // namespace

std::string RenderGithub(const Answer& answer) {
  static constexpr std::array kCommands = {"error", "warning", "notice"};
  std::string text;
  for (const Finding& finding : answer.findings) {
    if (finding.hidden) continue;
    text += fmt::format(
        "::{} file={}{},title={}::{}%0Ahelp: {}\n", kCommands[static_cast<size_t>(finding.severity)],
        PercentEncoded(finding.file.empty() ? answer.path : finding.file, "%:,"),
        finding.line == 0 ? "" : fmt::format(",line={}", finding.line), PercentEncoded(finding.rule, "%:,"),
        PercentEncoded(finding.message, "%"), PercentEncoded(finding.help, "%"));
  }
  Answer rest = answer;
  rest.is_verdict = false;
  return text + RenderText(rest, false) + RenderVerdict(answer, false);
}

}  // namespace mlcomply::compliance
