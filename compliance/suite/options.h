// The options that every suite has.
#pragma once

#include <array>

#include "base/parallel.h"
#include "base/status.h"
#include "compliance/suite/request.h"

namespace mlcomply::compliance::option {

using enum Option::Type;

inline constexpr std::string_view kReadingCommands = "check score audit plan show compare assemble pack";
inline constexpr std::string_view kRoundCommands =
    "check score audit plan show compare assemble pack rules tags run watch";
inline constexpr std::string_view kVerdictCommands = "check score audit";

inline constexpr Option kUsage{
    "usage", kText, kRoundCommands,
    "training, inference, hpc or demo; by default that of the logs or the benchmark", "NAME"};
inline constexpr Option kRuleset{
    "ruleset", kText, kRoundCommands,
    "A round such as 5.1.0; by default that of the logs, or the benchmark's newest", "ROUND"};
inline constexpr Option kLevel{"level",
                               kInteger,
                               "check score audit plan show compare assemble pack rules run watch",
                               "How thoroughly Training 0.5.0 is checked; by default 2",
                               "N",
                               "1 2"};
inline constexpr Option kJobs{"jobs", kInteger, kReadingCommands, "How many logs are read at once", "N"};
inline constexpr Option kWerror{"werror", kSwitch, kReadingCommands, "Fail on warnings"};
inline constexpr Option kStrict{"strict", kSwitch, kReadingCommands, "Fail on warnings and advice"};
inline constexpr Option kOnly{"only", kIds, "check score audit assemble pack", "Show only these findings",
                              "ID,..."};
inline constexpr Option kIgnore{"ignore", kIds, "check score audit assemble pack",
                                "Do not show these; they still count for the verdict", "ID,..."};
inline constexpr Option kQuiet{"quiet", kSwitch, kVerdictCommands,
                               "Show only the findings that fail, and no notices"};
inline constexpr Option kReport{"report", kText, kVerdictCommands, "Write a page with findings and plots",
                                "FILE.html"};
inline constexpr Option kPartial{"partial", kSwitch, "check",
                                 "Judge unfinished logs by what is certain so far"};
inline constexpr Option kFollow{"follow", kSwitch, "check",
                                "Read a growing log until its verdict is certain"};
inline constexpr Option kIdle{"idle", kNumber, "check",
                              "With --follow, judge the log once it is silent this long", "SECONDS"};
inline constexpr Option kDivision{"division",
                                  kText,
                                  "check show compare plan rules run watch",
                                  "By default that of the log's folder, or closed; for rules, all",
                                  "NAME",
                                  "closed open network"};
inline constexpr Option kCsv{"csv", kText, "audit",
                             "Write the official table; for Training also FILE_detailed.csv", "FILE.csv"};
inline constexpr Option kXlsx{"xlsx", kText, "audit", "Write the official tables to a workbook", "FILE.xlsx"};
inline constexpr Option kPrevious{"previous", kTexts, "audit",
                                  "An earlier round or submission, whose runs get advice; may be repeated",
                                  "FOLDER"};
inline constexpr Option kOut{
    "out", kText, "assemble plan",
    "The folder to write to; for assemble, the organisation's. Nothing in it is overwritten", "FOLDER"};
inline constexpr Option kSystem{"system", kText, "assemble",
                                "The system's name; by default from --system-json or the logs", "NAME"};
inline constexpr Option kSystemJson{
    "system-json", kText, "assemble",
    "The system's description; by default a log's :::SYSJSON line, or a form to fill in", "FILE"};
inline constexpr Option kOneSystem{"one-system", kSwitch, "assemble",
                                   "Take the runs for one machine's, although they seem to be of two"};
inline constexpr Option kOutDir{"out-dir", kText, "pack",
                                "Where the archive and its checksum go; by default the current folder",
                                "FOLDER"};
inline constexpr Option kForce{"force", kSwitch, "pack", "Pack it even if the audit fails"};
inline constexpr Option kOverwrite{"overwrite", kSwitch, "pack",
                                   "Replace an earlier archive and its checksum"};
inline constexpr Option kPublish{"publish", kTexts, "pack",
                                 "Pack this, although it looks private; may be repeated", "PATH"};

inline constexpr std::array kCommon = {
    kUsage,  kRuleset,    kLevel,     kJobs,   kWerror,   kStrict,    kOnly,   kIgnore,   kQuiet,
    kReport, kPartial,    kFollow,    kIdle,   kDivision, kCsv,       kXlsx,   kPrevious, kOut,
    kSystem, kSystemJson, kOneSystem, kOutDir, kForce,    kOverwrite, kPublish};

inline int JobsOf(const Request& request) {
  const std::optional<double> jobs = request.Number(kJobs);
  if (jobs && (*jobs < 1 || *jobs > 256)) throw Error("--jobs is out of range; give 1 to 256");
  return jobs ? static_cast<int>(*jobs) : DefaultJobs();
}

}  // namespace mlcomply::compliance::option
