#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "base/files/folder.h"
#include "compliance/training/audit/repository.h"
#include "compliance/training/log/log_finder.h"
#include "compliance/training/log/unused_rules.h"
#include "compliance/training/round/round.h"
#include "compliance/training/score/scaling_file.h"
#include "compliance/training/score/scorer.h"
#include "compliance/training/suite/answers.h"
#include "compliance/training/suite/commands.h"

namespace mlcomply::compliance::training {
namespace {

// A rule file that has applied to no log is skipped. If all are so, that is an error.
void ReportUnusedRules(const UnusedRuleFiles& unused, const Request& request, Reply& reply) {
  const std::vector<std::string> given = request.Texts(option::kRules);
  for (const Finding& each : unused.findings()) {
    if (unused.findings().size() == std::set(given.begin(), given.end()).size()) {
      reply.ReportError(fmt::format("--rules applied to no log: {}; {}", each.message, each.help));
    } else {
      reply.Skip({each.found, SkipReason::kNotApplied, "it applied to no log; " + each.help});
    }
  }
}

// The logs of one folder and benchmark share their plots.
void PlotLogs(std::vector<Run> logs, const RuleBook& book, Reply& reply) {
  std::map<std::tuple<std::string, std::string, std::string>, Result> groups;
  for (Run& log : logs) {
    const Report& report = log.report;
    if (report.records == 0) continue;
    const std::string folder = std::filesystem::path(report.path).parent_path();
    Result& group = groups[{folder, report.benchmark, ToString(report.ruleset)}];
    if (group.runs.empty()) {
      group = {.path = folder.empty() ? "." : folder,
               .ruleset = report.ruleset,
               .benchmark = DescribeBenchmark(book, report.ruleset, report.benchmark),
               .division = report.division};
    }
    const Fate fate = report.passed ? Fate::kKept : Fate::kNotCompliant;
    group.runs.push_back({std::move(log), fate});
  }
  for (const auto& [key, group] : groups)
    reply.AddDetail({.path = group.path + "/" + group.benchmark.name,
                     .summary = ToString(group.ruleset) + ", " + group.benchmark.name,
                     .is_verdict = false,
                     .headline = group.path,
                     .blocks = PlotsOf(group)});
}

// These parts of the audit are official tools of their own.
Answer AuditPart(const Checker& checker, const std::string& part, const std::string& path) {
  Report report{.path = path, .ruleset = checker.candidates().back()};
  if (part == "repository") {
    if (!IsFolder(path)) throw Error(path + ": there is no such folder; give the organisation's");
    report.findings = CheckRepository(path);
  } else {
    SubmissionRules rules = SubmissionRulesOf(report.ruleset, checker.book());
    // The official tool for one file asks for the fields in every round.
    rules.checks_systems_and_seeds = true;
    if (ReadSystemFile(path, rules, false, report.findings).description.is_null())
      throw Error(path + ": " + report.findings.at(0).message + "; " + report.findings.at(0).help);
  }
  report.passed = Passes(report.findings, Strictness{.strict = part == "repository"});
  return VerdictOf(std::move(report), "");
}

}  // namespace

std::vector<std::string> ListLogs(const Request& request, bool skip_copies, Reply& reply) {
  std::vector<std::string> logs;
  for (const std::string& path : request.operands) {
    reply.Try([&] {
      if (path == "-" && std::ranges::count(logs, path) > 0)
        throw Error("-: standard input can be read only once");
      if (!IsFolder(path)) return logs.push_back(path);
      FoundLogs found = FindLogs(path, {.skip_copies = skip_copies, .jobs = option::JobsOf(request)});
      for (const SkippedPath& each : found.skipped) reply.Skip(each);
      for (const SkippedPath& each : found.unreadable) reply.ReportError(each.path + ": " + each.cause);
      if (found.logs.empty() && found.unreadable.empty())
        throw Error(path + ": the folder holds no file with MLPerf records; name the log itself");
      std::ranges::move(found.logs, std::back_inserter(logs));
    });
  }
  return logs;
}

void RunCheck(const Request& request, Reply& reply) {
  const Checker checker(CheckOptionsOf(request));
  const std::vector<std::string> logs = ListLogs(request, /*skip_copies=*/false, reply);
  std::vector<Run> plotted(request.Has(option::kReport) ? logs.size() : 0);
  std::mutex mutex;
  UnusedRuleFiles unused;
  reply.GiveEach(logs.size(), option::JobsOf(request), [&](size_t i) {
    if (const std::string file = logs[i].substr(0, logs[i].rfind('#'));
        !PathExists(logs[i]) && PathExists(file))
      throw Error(logs[i] + ": only whole files are checked; `mlcomply assemble` writes each run of " + file +
                  " as a log");
    Report report =
        plotted.empty() ? checker.CheckFile(logs[i]) : (plotted[i] = ReadRun(checker, logs[i])).report;
    if (report.records == 0 && Passes(report.findings))
      throw Error(report.path +
                  ": it has no whole MLPerf record yet, so nothing was checked; try again later");
    if (const std::lock_guard lock(mutex); report.records > 0) unused.Note(report.findings);
    // Among several logs, a rule file need not be for each.
    if (logs.size() > 1) EraseUnusedRules(report.findings);
    report.passed = Passes(report.findings, checker.options());
    std::string grounds =
        report.dated ? "the format, benchmark and date of " : "the format and benchmark of the undated ";
    grounds = report.records > 0 ? grounds + report.path : "";
    std::vector<Answer> answers;
    answers.push_back(InferredFrom(std::move(grounds), request, AnswerOf(std::move(report))));
    return answers;
  });
  PlotLogs(std::move(plotted), checker.book(), reply);
  ReportUnusedRules(unused, request, reply);
}

void RunScore(const Request& request, Reply& reply) {
  const Checker checker(CheckOptionsOf(request));
  const AuditOptions shared = AuditOptionsOf(request, reply);
  const ScoreOptions options{shared.rcp, shared.reading, request.Has(option::kWeakScaling),
                             request.Has(option::kAsClosed)};
  UnusedRuleFiles unused;
  for (const std::string& path : request.operands) {
    reply.Try([&] {
      Result result = ScoreFolder(checker, path, options);
      for (const SkippedPath& skipped : result.skipped) reply.Skip(skipped);
      if (request.Has(option::kWriteScaling) && WriteScalingFile(result)) {
        reply.Notify("wrote scaling.json in " + path);
        std::erase_if(result.findings,
                      [](const Finding& finding) { return finding.Is(RuleId::kStaleScaling); });
        result.passed = (result.window ? result.window->passed : result.minutes.has_value()) &&
                        ResultPasses(result.findings, checker.options());
      }
      unused.Note(result.findings);
      reply.Give(
          InferredFrom("the logs of " + path, request, AnswerOf(result, request.Has(option::kReport))));
    });
  }
  ReportUnusedRules(unused, request, reply);
}

void RunAudit(const Request& request, Reply& reply) {
  const Checker checker(CheckOptionsOf(request));
  const std::vector<std::string>& paths = request.operands;
  if (request.Has(option::kPart))
    return reply.Give(AuditPart(checker, request.Text(option::kPart), paths.at(0)));
  RoundAudit round =
      AuditRound(checker, paths, {AuditOptionsOf(request, reply), request.Texts(option::kPrevious)});
  for (const SkippedPath& skipped : round.skipped) reply.Skip(skipped);
  for (const std::string& error : round.unchecked) reply.ReportError(error);
  UnusedRuleFiles unused;
  for (Audit& audit : round.audits) {
    for (Result& result : audit.results) {
      if (request.Has(option::kStoredScaling)) result.scaling = StoredScaling(result);
    }
    unused.Note(audit.findings);
    reply.Give(InferredFrom("the logs of " + (paths.size() == 1 ? paths[0] : audit.path), request,
                            AnswerOf(audit, request.Has(option::kReport))));
  }
  if (!round.audits.empty() && (request.Has(option::kCsv) || request.Has(option::kXlsx)))
    reply.AddSpreadsheets(TablesOf(round.audits));
  ReportUnusedRules(unused, request, reply);
}

}  // namespace mlcomply::compliance::training
