#include <cstdlib>

#include "compliance/checker.h"
#include "compliance/report/render.h"
#include "logger/status.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace mlcomply::compliance;
  static const Checker checker;
  try {
    const Report report = checker.CheckText({data, size});
    if ((RenderText(report, false) + RenderJson(report)).find('\x1b') != std::string::npos) std::abort();
  } catch (const mlcomply::Error&) {
    // A round without rules.
  }
  return 0;
}
