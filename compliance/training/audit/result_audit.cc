#include "compliance/training/audit/result_audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/status.h"
#include "base/text/strings.h"
#include "compliance/reader/line_splitter.h"
#include "compliance/training/audit/across_runs.h"
#include "compliance/training/audit/power_files.h"
#include "compliance/training/audit/seeds.h"
#include "compliance/training/log/log_names.h"
#include "compliance/training/score/scorer.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

void CheckRunCount(Result& result, const ResultFolder& folder) {
  const int needed = result.benchmark.runs;
  const auto count = std::ssize(result.runs);
  if (needed == 0 ? count > 0 : count == needed || (result.weak_scaling && count > needed)) return;
  const std::string expected =
      fmt::format("{}{}", result.weak_scaling || needed == 0 ? "at least " : "", std::max(needed, 1));
  const auto misnamed = std::ranges::find_if(
      folder.others, [](const std::string& name) { return ClassifyLogName(name) != LogName::kNo; });
  Finding finding =
      MakeFinding(RuleId::kWrongRunCount,
                  {.message = fmt::format("the folder has {} result_*.txt, expected {}", count, expected),
                   .expected = expected,
                   .found = std::to_string(count),
                   .help = count > needed ? "keep the runs that `mlcomply score` names as the window"
                                          : "add the missing runs",
                   .file = result.path});
  if (count < needed && misnamed != folder.others.end())
    finding.help += fmt::format("; if {} is one, name it result_N.txt, unpacked", *misnamed);
  result.findings.push_back(std::move(finding));
}

// The official tools do not unpack, so to them such a log has no records. Their convergence test crashes on
// that.
void CheckForGzip(Result& result, Run& run, bool tests_convergence) {
  try {
    if (!IsGzip(ReadRawBeginning(run.report.path, 2))) return;
  } catch (const Error&) {
    return;  // The run has a finding that says so.
  }
  (tests_convergence ? result.findings : run.report.findings)
      .push_back(MakeFinding(
          tests_convergence ? RuleId::kOfficialCrash : RuleId::kNoRecords,
          {.message =
               std::string("the file is packed with gzip, so the official checker finds no record in it") +
               (tests_convergence ? ", and crashes" : ""),
           .help = "put the unpacked log there; `gzip -dc` prints it",
           .file = run.report.path}));
}

// It reads only up to the first line that is not a record.
void AdviseOnOutput(Result& result, const Run& run) {
  bool has_other_line = false;
  LineSplitter splitter(1024, [&](const LineSplitter::Line& line) {
    has_other_line = has_other_line || (!Strip(line.text).empty() && !Contains(line.text, ":::"));
  });
  try {
    ReadPieces(run.report.path,
               [&](std::string_view piece) { return splitter.Feed(piece), !has_other_line; });
  } catch (const Error&) {
    return;  // The run has a finding that says so.
  }
  splitter.Finish();
  if (!has_other_line)
    result.findings.push_back(
        MakeFinding(RuleId::kRecordsOnly,
                    {.message = "the log has only records, and none of the framework's output",
                     .help = "submit the job's whole output; it may be cut only where it is over 100 MiB",
                     .file = run.report.path}));
}

// The package checker tolerates a run that fails, but not one that its log checker crashes on.
void CheckForCrash(Result& result, const Run& run) {
  const auto crashes = [&](const Finding& finding) {
    const bool selects_rules =
        finding.Is(RuleId::kWrongValue) && finding.key == tag::kSubmissionDivision.name;
    const bool lacks_member =
        FormatOf(result.ruleset) == LineFormat::kMllog && finding.cause == Cause::kMissingMember;
    return selects_rules || lacks_member || finding.Is(RuleId::kUnknownBenchmark) ||
           (finding.Is(RuleId::kWrongType) && finding.key == result.benchmark.quality_key);
  };
  const std::vector<Finding>& findings = run.report.folded.empty() ? run.report.findings : run.report.folded;
  const auto cause = std::ranges::find_if(findings, crashes);
  if (cause == findings.end()) return;
  result.findings.push_back(MakeFinding(
      RuleId::kOfficialCrash,
      {.key = cause->key,
       .line = cause->line,
       .message = "the official checker crashes on this log, so it cannot be the run that is dropped",
       .help = cause->help,
       .excerpt = cause->excerpt,
       .file = run.report.path}));
}

}  // namespace

void AuditResult(Result& result, const ResultFolder& folder, ResultFlags flags, const SubmissionRules& rules,
                 const RuleBook& book) {
  CheckRunCount(result, folder);
  for (Run& run : result.runs)
    CheckForGzip(result, run, rules.checks_systems_and_seeds && result.division == "closed");
  flags.rcp.waived = flags.rcp_bypass;
  Score(result, book, flags.rcp);
  if (std::ranges::count(result.runs, Fate::kNotCompliant, &ScoredRun::fate) <= result.benchmark.trimmed) {
    for (const Run& run : result.runs) CheckForCrash(result, run);
  }
  CheckPowerFiles(result);
  if (rules.checks_systems_and_seeds && result.division == "closed" && !flags.seed_checker_bypass)
    CheckSeeds(result);
  for (const Run& run : result.runs) {
    if (rules.wants_whole_output) AdviseOnOutput(result, run);
  }
  AdviseOnWeakSeeds(result);
  AdviseOnHyperparameters(result);
  if (folder.others.empty()) return;
  const auto named = std::span(folder.others).first(std::min<size_t>(folder.others.size(), 3));
  result.findings.push_back(
      MakeFinding(RuleId::kStrayFile,
                  {.message = fmt::format("the folder holds more than a result: {}{}", fmt::join(named, ", "),
                                          named.size() < folder.others.size() ? ", ..." : ""),
                   .help = "name each log result_N.txt, and move the rest",
                   .file = result.path}));
}

}  // namespace mlcomply::compliance
