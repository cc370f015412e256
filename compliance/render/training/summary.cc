#include "compliance/render/training/summary.h"

#include "compliance/render/formats.h"
#include "compliance/render/spreadsheets/spreadsheets.h"
#include "compliance/training/suite/answers.h"

namespace mlcomply::compliance {
namespace {

template <class Judged>
std::string RenderPage(const std::vector<Judged>& all, std::string noun) {
  ReportPage page{std::move(noun)};
  for (const Judged& each : all) page.answers.push_back(AnswerOf(each, /*for_page=*/true));
  return RenderHtml(page);
}

}  // namespace

std::string RenderText(const Result& result, bool colour) { return RenderText(AnswerOf(result), colour); }
std::string RenderText(const Audit& audit, bool colour) { return RenderText(AnswerOf(audit), colour); }
std::string RenderGithub(const Result& result) { return RenderGithub(AnswerOf(result)); }
std::string RenderGithub(const Audit& audit) { return RenderGithub(AnswerOf(audit)); }
std::string RenderJson(const Result& result) { return RenderJson(AnswerOf(result)); }
std::string RenderJson(const Audit& audit) { return RenderJson(AnswerOf(audit)); }
std::string RenderHtml(const std::vector<Result>& results) { return RenderPage(results, "result"); }
std::string RenderHtml(const std::vector<Audit>& audits) { return RenderPage(audits, "submission"); }

std::string RenderCsv(const std::vector<Audit>& audits) {
  return RenderCsv(TablesOf(audits).csv_files[0].second);
}

std::string RenderDetailedCsv(const std::vector<Audit>& audits) {
  return RenderCsv(TablesOf(audits).csv_files[1].second);
}

}  // namespace mlcomply::compliance
