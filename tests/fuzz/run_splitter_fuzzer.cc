#include <cstdlib>
#include <deque>

#include "compliance/training/log/run_splitter.h"

// The input is a job's output. Each marked line must be passed on once and in order, and no run may be empty.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace mlcomply::compliance;
  std::deque<std::string> waiting;
  bool has_line = false;
  RunSplitter splitter(
      [&](const MarkedLine& first) {
        if (!std::exchange(has_line, false) || waiting.empty() || first.text != waiting.front()) std::abort();
      },
      [&](const MarkedLine& line) {
        if (waiting.empty() || line.text != waiting.front()) std::abort();
        waiting.pop_front();
        has_line = true;
      });
  LineScanner scanner([&](const MarkedLine& line) {
    waiting.emplace_back(line.text);
    splitter.Accept(line);
  });
  scanner.Feed({data, size});
  scanner.Finish();
  splitter.Finish();
  if (!waiting.empty()) std::abort();
  return 0;
}
