#include "compliance/live/cluster/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "base/process/subprocess.h"
#include "base/text/pattern.h"
#include "base/text/strings.h"

namespace mlcomply::compliance {
namespace {

// A job's name may hold any printable character.
constexpr char kSeparator = '\x1f';
constexpr std::array<std::string_view, 15> kFields = {
    "JobID",     "ArrayJobID", "ArrayTaskID", "State",  "BatchFlag", "exit_code", "StartTime", "UserName",
    "BatchHost", "Name",       "WorkDir",     "STDOUT", "STDERR",    "EndTime",   "RestartCnt"};

using Fields = std::map<std::string_view, std::string>;

bool IsNumber(std::string_view text) { return !text.empty() && std::ranges::all_of(text, IsDigit); }

// It follows "filename pattern" in sbatch(1). Before Slurm 24.05, squeue gives the pattern and not the path.
std::optional<SlurmJob::Output> Expand(const std::string& pattern, Fields& fields) {
  const bool in_array = IsNumber(fields["ArrayTaskID"]);
  const std::string& host = fields["BatchHost"];
  const std::map<char, std::string> values = {{'A', fields[in_array ? "ArrayJobID" : "JobID"]},
                                              {'a', in_array ? fields["ArrayTaskID"] : "4294967294"},
                                              {'j', fields["JobID"]},
                                              {'J', fields["JobID"]},
                                              {'N', host == "n/a" ? "" : host.substr(0, host.find('.'))},
                                              {'n', "0"},
                                              {'t', "0"},
                                              {'s', "batch"},
                                              {'u', fields["UserName"]},
                                              {'x', fields["Name"]},
                                              {'%', "%"}};
  std::string path;
  for (size_t at = 0; at < pattern.size() && !Contains(pattern, "\\"); ++at) {
    const size_t letter =
        pattern[at] == '%' ? pattern.find_first_not_of("0123456789", at + 1) : std::string::npos;
    if (letter == std::string::npos || !values.contains(pattern[letter])) {
      path += pattern[at];
      continue;
    }
    const std::string& value = values.at(pattern[letter]);
    // A task of an array gets a number of its own only when it starts.
    if (value.empty() ||
        (in_array && fields["State"] == "PENDING" && LowerCase(pattern.substr(letter, 1)) == "j"))
      return std::nullopt;
    const int width =
        IsNumber(value) ? std::min(10, ParseNumber<int>(pattern.substr(at + 1, letter - at - 1)).value_or(0))
                        : 0;
    path += fmt::format("{:0>{}}", value, width);
    at = letter;
  }
  if (Contains(pattern, "\\")) path = ReplaceAll(pattern, "\\", "");
  const auto has = [&](std::string_view letters) {
    return Pattern(fmt::format(".*?(%\\d*[{}])", letters)).Capture(pattern).has_value();
  };
  return {{std::filesystem::path(fields["WorkDir"]) / path,
           !Contains(pattern, "\\") && (has("jJ") || (has("A") && (!in_array || has("a"))))}};
}

SlurmJob JobOf(Fields& fields) {
  constexpr std::array<std::string_view, 10> kEnds = {"BOOT_FAIL", "CANCELLED", "COMPLETED",     "DEADLINE",
                                                      "FAILED",    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
                                                      "REVOKED",   "TIMEOUT"};
  const bool in_array = IsNumber(fields["ArrayTaskID"]);
  const std::string& state = fields["State"];
  SlurmJob job{.id = in_array ? fields["ArrayJobID"] + "_" + fields["ArrayTaskID"] : fields["JobID"],
               .number = fields["JobID"],
               .start_ms = 1000 * ParseNumber<double>(fields["StartTime"]).value_or(0),
               .end_ms = 1000 * ParseNumber<double>(fields["EndTime"]).value_or(0),
               .requeued = ParseNumber<int>(fields["RestartCnt"]) > 0};
  job.state = std::ranges::count(kEnds, state) > 0 ? SlurmJob::State::kEnded
              : state == "PENDING" || state == "CONFIGURING" || state == "SUSPENDED" || state == "STOPPED" ||
                      state.starts_with("REQUEUE")
                  ? SlurmJob::State::kPending
                  : SlurmJob::State::kRunning;
  const int code = ParseNumber<int>(fields["exit_code"]).value_or(0) >> 8 & 0xFF;
  job.exit_status = state == "COMPLETED" || job.state != SlurmJob::State::kEnded ? 0 : code != 0 ? code : 1;
  std::string out = fields["STDOUT"];
  // Without --output, squeue gives a name that is wrong for an array.
  if (out.empty() || out == "N/A" ||
      out == fmt::format("{}/slurm-{}.out", fields["WorkDir"], fields["JobID"]))
    out = in_array ? "slurm-%A_%a.out" : "slurm-%j.out";
  const std::string& error = fields["STDERR"];
  for (const std::string& pattern : {out, error == fields["STDOUT"] || error == "N/A" ? "" : error}) {
    if (auto output = pattern.empty() || pattern == "/dev/null" ? std::nullopt : Expand(pattern, fields))
      job.outputs.push_back(std::move(*output));
  }
  return job;
}

}  // namespace

std::vector<SlurmJob> ParseQueue(std::string_view listing) {
  std::vector<SlurmJob> jobs;
  for (const std::string_view line : SplitLines(listing)) {
    const std::vector<std::string_view> values = Split(line, kSeparator);
    if (values.size() != kFields.size() + 1) continue;
    Fields fields;
    for (size_t i = 0; i < kFields.size(); ++i) fields[kFields[i]] = values[i];
    if (IsNumber(fields["JobID"]) && IsNumber(fields["ArrayJobID"]) && fields["BatchFlag"] != "0")
      jobs.push_back(JobOf(fields));
  }
  return jobs;
}

std::vector<SlurmJob> QuerySlurm(const std::vector<std::string>& ids) {
  std::string format = "--Format=";
  for (const std::string_view field : kFields) format += fmt::format("{}:{},", field, kSeparator);
  format.pop_back();
  // For a single id, squeue fails once the job is forgotten, just as it does when it cannot reach the
  // controller.
  const std::string which =
      ids.empty() ? "--me" : fmt::format("--jobs={},{}", fmt::join(ids, ","), ids.front());
  return ParseQueue(OutputOf({{"squeue", "--noheader", "--array", "--all", "--states=all", which, format},
                              {"SLURM_TIME_FORMAT=%s", "SQUEUE_FORMAT", "SQUEUE_USERS", "SQUEUE_PARTITION",
                               "SQUEUE_NAMES", "SQUEUE_ACCOUNT", "SQUEUE_QOS"}}));
}

std::optional<std::pair<std::string, std::string>> ParseSubmission(std::string_view output) {
  for (std::string_view line : SplitLines(output.substr(0, output.rfind('\n') + 1))) {
    constexpr std::string_view kPrefix = "Submitted batch job ";
    if (line.starts_with(kPrefix)) line.remove_prefix(kPrefix.size());
    const std::string parsable = ReplaceAll(std::string(line), " on cluster ", ";");
    const size_t end = std::min(parsable.find(';'), parsable.size());
    if (IsNumber(parsable.substr(0, end)))
      return {{parsable.substr(0, end), parsable.substr(std::min(end + 1, parsable.size()))}};
  }
  return std::nullopt;
}

}  // namespace mlcomply::compliance
