#include "compliance/commands/execute.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "base/files/file_reader.h"
#include "base/files/new_file.h"
#include "compliance/commands/command_table.h"
#include "compliance/commands/suite_choice.h"
#include "compliance/findings/selection.h"
#include "compliance/live/judge/following.h"
#include "compliance/render/formats.h"
#include "compliance/render/spreadsheets/spreadsheets.h"

namespace mlcomply::compliance {
namespace {

class Session : public Reply {
 public:
  Session(const Request& request, Output& output)
      : request_(request),
        output_(output),
        selection_{request.Texts(option::kOnly), request.Texts(option::kIgnore)},
        page_{std::string(InfoOfCommand(request.command).noun)} {}

  Outcome Run() && {
    Validate();
    if (request_.Has(option::kFollow)) {
      FollowFile();
      return std::move(outcome_);
    }
    const std::vector<SuiteRequest> chosen = ChooseSuites(request_, *this, output_.ShowsNotices());
    if (chosen.size() > 1 && (request_.Has(option::kCsv) || request_.Has(option::kXlsx)))
      throw Error(
          "the paths are of several suites, and one table cannot hold them; run the command for each");
    for (const auto& [suite, request] : chosen) {
      if (const Suite::Command command = suite->Find(request.command)) {
        command(request, *this);
      } else {
        ReportError(fmt::format("{}{} has no `{}`; `mlcomply check` and `mlcomply audit` give its verdicts",
                                request.operands.empty() ? "" : request.operands[0] + ": ",
                                suite->usages()[0], request.command));
      }
    }
    if (request_.Has(option::kReport)) {
      page_.errors = outcome_.errors;
      for (const SkippedPath& each : outcome_.skipped) page_.skipped.push_back(each.path + ": " + each.cause);
      ReplaceFile(request_.Text(option::kReport), RenderHtml(page_));
    }
    return std::move(outcome_);
  }

  void Give(Answer answer) override {
    if (!answer.inferred_from.empty() && announced_.insert(answer.usage + answer.round).second)
      Notify(fmt::format("checking against {} {}, going by {}; --ruleset chooses another", answer.usage,
                         answer.round, answer.inferred_from));
    for (const std::string& notice : answer.notices) Notify(notice);
    selection_.Apply(answer.findings);
    for (Answer& detail : answer.details) selection_.Apply(detail.findings);
    ++(answer.passed ? outcome_.passed : outcome_.failed);
    if (!answer.passed && answer.forced) ++outcome_.forced;
    if (request_.Has(option::kReport)) page_.answers.push_back(answer);
    const Strictness strictness{request_.Has(option::kWerror), request_.Has(option::kStrict)};
    if (request_.Has(option::kQuiet))
      std::erase_if(answer.findings, [&](const Finding& each) { return !Fails(each, strictness); });
    output_.Print(answer);
  }

  void ReportError(const std::string& message) override {
    output_.ReportError(outcome_.errors.emplace_back(message));
  }
  void Skip(const SkippedPath& skipped) override { outcome_.skipped.push_back(skipped); }
  void Notify(const std::string& message) override { output_.Notify(message); }
  void ShowProgress(size_t done, size_t all) override { output_.ShowProgress(done, all); }
  void AddDetail(Answer detail) override { page_.details.push_back(std::move(detail)); }

  void AddSpreadsheets(const Spreadsheets& spreadsheets) override {
    if (const std::string path = request_.Text(option::kCsv); !path.empty()) {
      for (const auto& [suffix, sheets] : spreadsheets.csv_files)
        ReplaceFile(std::string(path).insert(path.rfind('.'), suffix), RenderCsv(sheets));
    }
    if (request_.Has(option::kXlsx))
      ReplaceFile(request_.Text(option::kXlsx), RenderXlsx(spreadsheets.workbook));
  }

 private:
  void Validate() const {
    for (const auto& [each, ending] :
         {std::pair(option::kReport, ".html"), {option::kCsv, ".csv"}, {option::kXlsx, ".xlsx"}}) {
      const std::string path = request_.Text(each);
      if (request_.Has(each) && !path.ends_with(ending) &&
          !(each.name == option::kReport.name && path.ends_with(".htm")))
        throw Error(fmt::format("{}: give --{} a name that ends in {}", path, each.name, ending));
    }
    RefuseToOverwriteLog(request_.Text(option::kReport), "--report");
    if (request_.command == "assemble" && !request_.Has(option::kOut))
      throw Error("give --out the organisation's folder, new or not");
    if (request_.Has(option::kIdle) && !(request_.Has(option::kFollow) && request_.Number(option::kIdle) > 0))
      throw Error("--idle goes with --follow, and takes a positive number of seconds");
    if (selection_.empty()) return;
    std::vector<std::string> ids;
    for (const Suite* suite : AllSuites())
      std::ranges::move(suite->OwnFindingIds(request_), std::back_inserter(ids));
    selection_.Validate(std::move(ids));
  }

  void FollowFile() {
    if (request_.operands.size() != 1) throw Error("--follow takes one log; `mlcomply watch` takes many");
    if (request_.Has(option::kPartial) || request_.Has(option::kReport))
      throw Error("--follow goes with neither --partial nor --report; leave one out");
    const LiveCheckers checkers = MakeLiveCheckers(request_);
    const auto notify = [this](const std::string& notice) { Notify(notice); };
    const auto on_finding = [this](const Finding& finding, const std::string& /*source*/) {
      Notify(fmt::format("{}[{}]: {}", SeverityName(finding.severity), finding.rule, finding.message));
    };
    LiveJob job(checkers, {}, {on_finding, notify, [](const Answer& /*verdict*/) {}});
    Source& source = job.Add({request_.operands[0], request_.operands[0]});
    const bool doomed = Follow(job, source, {.idle_seconds = request_.Number(option::kIdle)}, notify);
    std::vector<std::string> unchecked;
    for (SeenRun& run : source.runs()) {
      if (run.overwritten && &run != &source.runs().back()) continue;
      Answer answer = job.Judge(source, run, !doomed || run.superseded || run.status().stopped);
      if (!request_.Has(option::kRuleset) && answer.usage != "demo")
        answer.inferred_from = "the records of " + source.origin().name;
      unchecked.push_back(answer.unchecked);
      Give(std::move(answer));
    }
    // A rule file need not be for each run.
    if (!unchecked.empty() && std::ranges::count(unchecked, "") == 0) ReportError(unchecked[0]);
  }

  const Request& request_;
  Output& output_;
  const FindingSelection selection_;
  ReportPage page_;
  Outcome outcome_;
  std::set<std::string> announced_;
};

}  // namespace

Outcome Execute(const Request& request, Output& output) { return Session(request, output).Run(); }

void RefuseToOverwriteLog(const std::string& path, std::string_view flag) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  // Our own output and the official tools' quote records, but begin in their own ways.
  const std::string beginning = ReadBeginning(path, 16);
  for (const char* own :
       {"mlcomply", "error[", "warning[", "advice[", "PASS ", "FAIL ", "{\"path\"", "::error", "::warning",
        "::notice", "INFO - ", "  run ", "  verdict ", "<!DOCTYPE"}) {
    if (beginning.starts_with(own)) return;
  }
  if (beginning.starts_with("{") || beginning.starts_with("#!"))
    throw Error(
        fmt::format("{}: it holds JSON or a script, so it is not changed; give {} another path", path, flag));
  bool marked = false;
  LineScanner scanner([&](const MarkedLine& /*line*/) { marked = true; });
  ReadPieces(path, [&](std::string_view piece) {
    scanner.Feed(piece);
    return !marked;
  });
  scanner.Finish();
  if (marked)
    throw Error(fmt::format("{}: it holds MLPerf records, so it is not overwritten; give {} another path",
                            path, flag));
}

}  // namespace mlcomply::compliance
