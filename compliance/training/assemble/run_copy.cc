#include "compliance/training/assemble/run_copy.h"

#include <cmath>
#include <filesystem>
#include <limits>
#include <set>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/text/strings.h"
#include "compliance/reader/line_splitter.h"
#include "compliance/reader/record_parser.h"
#include "compliance/training/score/energy.h"

namespace mlcomply::compliance {
namespace {

// Two trials open with the same words and other numbers.
std::string WithoutDigits(std::string_view line) {
  std::string words(Strip(line));
  std::erase_if(words, IsDigit);
  return words;
}

// A log without records says nothing against the run.
bool IsOfAnotherTime(const std::string& power_log, const Run& run) {
  double first_ms = INFINITY;
  double last_ms = -INFINITY;
  Event event;
  LineScanner scanner([&](const MarkedLine& line) {
    if (ParseRecord(FindRecord(line.text, LineFormat::kMllog), LineFormat::kMllog, event)) return;
    first_ms = std::min(first_ms, event.time_ms);
    last_ms = std::max(last_ms, event.time_ms);
  });
  RequireRegularFile(power_log);
  ReadPieces(power_log, [&](std::string_view piece) { return scanner.Feed(piece), true; });
  scanner.Finish();
  return first_ms <= last_ms && (last_ms < *run.start_ms || first_ms > run.stop_ms.value_or(run.latest_ms));
}

}  // namespace

std::vector<int64_t> FindCuts(const std::string& path, const std::vector<ByteRange>& runs) {
  constexpr size_t kMaxOpeningLines = 1000;
  constexpr size_t kComparedBytes = 200;
  constexpr size_t kLeastBytes = 8;
  std::vector<int64_t> cuts(runs.size());
  std::set<std::string> opening;
  size_t next = 1;
  bool matched = false;
  LineSplitter lines(kComparedBytes, [&](const LineSplitter::Line& line) {
    for (; next < runs.size() && line.offset > runs[next].begin; ++next) matched = false;
    if (line.offset < runs[0].begin && opening.size() < kMaxOpeningLines && !Contains(line.text, ":::ML"))
      opening.insert(WithoutDigits(line.text));
    if (next == runs.size() || line.offset < runs[next - 1].end || matched) return;
    cuts[next] = line.offset;
    const std::string words = WithoutDigits(line.text);
    matched = words.size() >= kLeastBytes && opening.contains(words);
  });
  ReadPieces(path, [&](std::string_view piece) { return lines.Feed(piece), next < runs.size(); });
  lines.Finish();
  // Where only carriage returns lie between two runs, the next begins with its first record.
  for (size_t i = 1; i < runs.size(); ++i) cuts[i] = cuts[i] == 0 ? runs[i].begin : cuts[i];
  cuts.push_back(std::numeric_limits<int64_t>::max());
  return cuts;
}

void CopyBytes(const std::string& from, ByteRange bytes, const std::string& to) {
  RequireRegularFile(from);
  NewFile file(to);
  int64_t offset = 0;
  ReadPieces(from, [&](std::string_view piece) {
    const auto within = [&](int64_t at) { return std::clamp<int64_t>(at - offset, 0, std::ssize(piece)); };
    file.Write(piece.substr(within(bytes.begin), within(bytes.end) - within(bytes.begin)));
    return (offset += std::ssize(piece)) < bytes.end;
  });
  file.Publish();
}

void CopyPowerLogs(const Run& run, const std::string& submitted_log, Assembly& assembly) {
  std::vector<std::string> logs = run.copies;
  logs.insert(logs.begin(), run.report.path);
  const auto has_power =
      std::ranges::find_if(logs, [](const std::string& log) { return IsFolder(PowerFolderOf(log)); });
  if (has_power == logs.end()) return;
  const std::filesystem::path folder = PowerFolderOf(*has_power);
  for (const std::string& name : ListFolder(folder)) {
    const std::string to = std::filesystem::path(PowerFolderOf(submitted_log)) / name;
    if (PathExists(to)) continue;
    if (IsOfAnotherTime(folder / name, run)) {
      assembly.left_out.push_back({folder / name, LeftOut::Reason::kOtherSettings,
                                   "its readings are not of the time of " + run.source()});
    } else if (CopyIfMissing(folder / name, to)) {
      assembly.written.push_back(to);
    }
  }
}

}  // namespace mlcomply::compliance
