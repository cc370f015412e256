#include <fmt/format.h>

#include "base/files/folder.h"
#include "base/files/relative_path.h"
#include "compliance/inference/audit/across_results.h"
#include "compliance/inference/check.h"
#include "compliance/inference/log/log_check.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/inference/suite/commands.h"
#include "compliance/submission/answers.h"

namespace mlcomply::compliance::inference {
namespace {

Names ListResultsAndLogs(const Request& request, Reply& reply) {
  Names all;
  for (const std::string& path : request.operands) {
    reply.Try([&] {
      Found found = FindResultsAndLogs(path);
      std::ranges::move(found.paths, std::back_inserter(all));
      for (const SkippedPath& each : found.skipped)
        each.reason == SkipReason::kUnreadable ? reply.ReportError(each.path + ": " + each.cause)
                                               : reply.Skip(each);
      for (const std::string& log : request.Has(option::kUsage) ? Names() : found.foreign_logs)
        reply.ReportError(log +
                          ": it is not LoadGen's, unlike other logs of its folder; name it apart, or give "
                          "--usage inference");
    });
  }
  return all;
}

ShownRun ReadShownRun(const std::string& path, const Options& options) {
  DetailLog log = ReadRunLog(path);
  Result result = IsResultFolder(path) ? Check(path, options) : CheckLog(log, options);
  return {std::move(log), std::move(result)};
}

Ranking RankResult(const std::string& path, const std::string& round, const Options& options) {
  const Result own = Check(path, options);
  if (PeerKey(own).empty())
    throw Error(
        path +
        ": it has no figure, or nothing names its accelerators; give a result's folder within a submission");
  const bool is_latency = IsStream(ParseScenario(own.scenario).value_or(Scenario::kOffline));
  Ranking ranking{fmt::format("{}, {}, {}, {}, among the results in {}", own.benchmark, own.scenario,
                              own.division, own.system->Text("accelerator_model_name"), round),
                  own.figure->unit,
                  is_latency,
                  !is_latency,
                  {{path, own.figure->value, own.system->accelerators(), true}}};
  for (const Result& other :
       AuditSubmission(round, {.jobs = options.jobs, .progress = options.progress}).results) {
    if (PeerKey(other) == PeerKey(own) && !IsWithin(other.path, path))
      ranking.results.push_back({other.name, other.figure->value, other.system->accelerators()});
  }
  return ranking;
}

}  // namespace

void RunCheck(const Request& request, Reply& reply) {
  const Options options = OptionsOf(request);
  const Names paths = ListResultsAndLogs(request, reply);
  reply.GiveEach(paths.size(), option::JobsOf(request), [&](size_t i) {
    const Result result = Check(paths[i], options);
    std::vector answers{AnswerOf(result)};
    if (options.ruleset.empty()) answers[0].inferred_from = "the seeds or the date of " + result.path;
    if (result.model_guessed)
      answers[0].notices = {
          fmt::format("{}: taking the model for {}, by the size of its data set; --model names another",
                      result.path, result.benchmark)};
    return answers;
  });
}

void RunAudit(const Request& request, Reply& reply) {
  const Options options = OptionsOf(request, &reply);
  std::vector<Audit> audits;
  for (const std::string& path : request.operands) {
    reply.Try([&] {
      Audit audit = AuditSubmission(path, options);
      Answer answer = AnswerOf(audit, request.Has(option::kReport));
      if (options.ruleset.empty()) answer.inferred_from = "the seeds in " + path;
      reply.Give(std::move(answer));
      if (request.Has(option::kCsv) || request.Has(option::kXlsx)) audits.push_back(std::move(audit));
    });
  }
  if (audits.empty()) return;
  const Worksheet summary = SummarySheet(audits);
  Spreadsheets spreadsheets{{{"", {summary}}}, {summary}};
  std::ranges::move(PublishedSheets(summary), std::back_inserter(spreadsheets.workbook));
  reply.AddSpreadsheets(spreadsheets);
}

void RunShow(const Request& request, Reply& reply) {
  const Options options = OptionsOf(request);
  const Names paths = ListResultsAndLogs(request, reply);
  reply.GiveEach(paths.size(), option::JobsOf(request),
                 [&](size_t i) { return std::vector{AnswerOf(ReadShownRun(paths[i], options))}; });
}

void RunCompare(const Request& request, Reply& reply) {
  const Options options = OptionsOf(request, &reply);
  const std::string& a = request.operands.at(0);
  const std::string& b = request.operands.at(1);
  const std::optional<Scope> scope = Locate(b);
  if (scope && scope->below.empty()) return reply.Give(compliance::AnswerOf(RankResult(a, b, options)));
  reply.Give(AnswerOfComparison(ReadShownRun(a, options), ReadShownRun(b, options)));
}

}  // namespace mlcomply::compliance::inference
