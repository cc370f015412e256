#include "compliance/rules/formula.h"
#include "logger/status.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    const mlcomply::compliance::Formula formula({data, size});
    formula.Evaluate(std::vector<double>(formula.keys().size(), 2));
  } catch (const mlcomply::Error&) {
    // Refused with a message.
  }
  return 0;
}
