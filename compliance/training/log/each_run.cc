#include "compliance/training/log/each_run.h"

#include "base/files/file_reader.h"
#include "base/status.h"
#include "compliance/training/log/log_check.h"
#include "compliance/training/log/run_splitter.h"

namespace mlcomply::compliance {

std::vector<RunInFile> CheckEachRun(const Checker& checker, const std::string& path,
                                    const std::function<RecordObserver&()>& next_observer) {
  constexpr size_t kMaxRuns = 10'000;
  std::vector<RunInFile> runs;
  std::optional<LogCheck> check;
  ByteRange range;
  const auto begin = [&] {
    if (runs.size() == kMaxRuns) throw Error(path + ": it holds more than 10,000 runs; split it");
    check.emplace(checker.book(), checker.candidates(), checker.options().level, LineObserver(),
                  &next_observer());
    range = {};
  };
  const auto end = [&] {
    Report& report = runs.emplace_back(RunInFile{check->Finish(), range}).report;
    report.path = path;
    report.passed = Passes(report.findings, checker.options());
  };
  RunSplitter splitter(
      [&](const MarkedLine& /*first*/) { end(), begin(); },
      [&](const MarkedLine& line) {
        range = {range.end == 0 ? line.offset : range.begin, line.offset + std::ssize(line.text)};
        check->Accept(line);
      });
  LineScanner scanner([&](const MarkedLine& line) { splitter.Accept(line); });
  begin();
  ReadPieces(path, [&](std::string_view piece) {
    scanner.Feed(piece);
    return scanner.oversized_line() == 0;
  });
  scanner.Finish();
  splitter.Finish();
  end();
  // The whole file's check says best why there is no record, or why one is refused.
  if (path != "-" && (range.end == 0 || scanner.oversized_line() != 0))
    runs.back().report = checker.CheckFile(path);
  return runs;
}

}  // namespace mlcomply::compliance
