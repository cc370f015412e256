// An answer in each format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compliance/findings/causes.h"
#include "compliance/suite/answer.h"

namespace mlcomply::compliance {

// The blocks, each cause with its places, and a line with the verdict.
std::string RenderText(const Answer& answer, bool colour);
std::string RenderText(const Table& table);
std::string RenderText(const Plot& plot);
// Like every renderer, it gives nothing for hidden findings.
std::string RenderText(const FindingGroup& group, const std::string& path, bool colour);
std::string RenderVerdict(const Answer& answer, bool colour);

// This is for a review issue. Text from a submission stands in code spans, where it makes no link, image,
// HTML or mention.
std::string RenderMarkdown(const Answer& answer);
std::string RenderMarkdown(const Table& table);

// Workflow commands, which GitHub Actions shows as annotations, and the line with the verdict.
std::string RenderGithub(const Answer& answer);

// One object on one line.
std::string RenderJson(const Answer& answer);
std::string RenderJsonLine(Value::Object object);
Value::Object ToJsonObject(const Answer& answer);
Value FindingsToJson(const std::vector<Finding>& findings, const std::string& path);

struct ReportPage {
  std::string noun{};  // Each answer is on one of these, as in "log".
  std::vector<Answer> answers{};
  std::vector<Answer> details{};
  std::vector<std::string> errors{};  // They name what could not be checked.
  std::vector<std::string> skipped{};
};

// The page needs no other file, and has no script.
std::string RenderHtml(const ReportPage& page);
std::string RenderSvg(const Plot& plot, std::string_view description);

// The rest is what the formats share.

// Keeps a checker from finding a record in a text, and a CI runner from finding a command.
std::string EscapeMarkers(std::string text);

// "training 5.1.0, rgat, 120 records, 1 error".
std::string Summarise(const Answer& answer);

// It has a row for each answer, with the counts of its causes, or of those that are known already.
Table IndexOf(const std::vector<Answer>& answers, const std::string& noun);

// "run.log:12", from `root` on.
std::string PlaceOf(const Finding& finding, const std::string& path, const std::string& root = "");

// The record without its marker.
std::string_view ExcerptOf(const Finding& finding);

// These stand between a finding's excerpt and its help.
std::vector<std::string> NotesOn(const Finding& finding);

// Names the command that prints the finding's page. It is empty for advice of a user's rule file.
std::string ExplainHint(const Finding& finding);

}  // namespace mlcomply::compliance
