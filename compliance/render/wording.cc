#include <fmt/format.h>

#include "base/files/relative_path.h"
#include "base/text/figures.h"
#include "base/text/strings.h"
#include "compliance/render/formats.h"

namespace mlcomply::compliance {

std::string EscapeMarkers(std::string text) {
  text = ReplaceAll(ReplaceAll(std::move(text), ":::ML", ":::\\x4dL"), "##[", "\\x23#[");
  text = ReplaceAll(std::move(text), "##vso[", "\\x23#vso[");
  for (size_t at = 0; (at = text.find("::", at)) != std::string::npos; at += 2) {
    const size_t before = at == 0 ? std::string::npos : text.find_last_not_of(' ', at - 1);
    // A runner trims a line of all that Unicode calls white space, which ends in a byte above ASCII.
    if (before == std::string::npos || text[before] == '\n' ||
        static_cast<unsigned char>(text[before]) >= 0x80)
      text.replace(at, 1, "\\x3a");
  }
  return text;
}

std::string Summarise(const Answer& answer) {
  std::string text = answer.usage + " " + answer.round;
  if (!answer.summary.empty()) text += ", " + answer.summary;
  const auto [counts, hidden] = CountCauses(answer.findings);
  if (counts[0] > 0) text += ", " + Counted(counts[0], "error");
  if (counts[1] > 0) text += ", " + Counted(counts[1], "warning");
  if (counts[2] > 0) text += ", " + Counted(counts[2], "piece") + " of advice";
  return hidden > 0 ? fmt::format("{} ({} not shown)", text, hidden) : text;
}

Table IndexOf(const std::vector<Answer>& answers, const std::string& noun) {
  Table table{
      {{"verdict"}, {noun}, {"round"}, {"holds"}, {"errors", true}, {"warnings", true}, {"advice", true}}};
  const auto as_first = [&](auto member) {
    return std::ranges::all_of(answers,
                               [&](const Answer& each) { return each.*member == answers[0].*member; });
  };
  const bool one_round = as_first(&Answer::round) && as_first(&Answer::usage);
  const bool one_root = as_first(&Answer::root);
  for (const Answer& answer : answers) {
    table.links.push_back(answer.path);
    table.rows.push_back({answer.passed ? "PASS" : "FAIL", PathFrom(one_root ? answer.root : "", answer.path),
                          one_round ? "" : answer.usage + " " + answer.round, answer.summary});
    for (const int64_t count : CountCauses(answer.findings).by_severity)
      table.rows.back().push_back(count == 0 ? "" : std::to_string(count));
  }
  return std::move(table).WithoutEmptyColumns();
}

std::string PlaceOf(const Finding& finding, const std::string& path, const std::string& root) {
  const std::string file = PathFrom(root, finding.file.empty() ? path : finding.file);
  return finding.line == 0 ? file : fmt::format("{}:{}", file, finding.line);
}

std::string_view ExcerptOf(const Finding& finding) {
  const std::string_view record = finding.excerpt;
  const size_t end = record.starts_with(":::ML") ? record.find_first_of(" {") : std::string_view::npos;
  return end == std::string_view::npos ? record : Strip(record.substr(end));
}

std::vector<std::string> NotesOn(const Finding& finding) {
  std::vector<std::string> notes;
  if (!Contains(finding.message, finding.expected) && !finding.Is(RuleId::kMissingKey))
    notes.push_back(fmt::format("expected {}, found {}", finding.expected, finding.found));
  if (finding.repeats > 0)
    notes.push_back("the same goes for " +
                    Counted(finding.repeats, finding.line != 0 ? "later record" : "later one"));
  return notes;
}

std::string ExplainHint(const Finding& finding) {
  if (finding.hidden || FindRuleInfo(finding.rule) == nullptr) return "";
  return fmt::format("for more on a finding, give its id to explain: mlcomply explain {}", finding.rule);
}

}  // namespace mlcomply::compliance
