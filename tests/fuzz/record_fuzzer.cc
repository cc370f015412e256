// The quick way through a record must give what the JSON parser gives.
#include <cstdlib>
#include <string>

#include "base/json/writer.h"
#include "compliance/reader/record_parser.h"

namespace {

using namespace mlcomply;

std::string Describe(const std::string& record) {
  Event event;
  if (compliance::ParseRecord(record, LineFormat::kMllog, event)) return "";
  return ToJson(Value::Array{event.key, event.time_ms, event.value, event.metadata, event.file, event.line});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  // A second space after the marker bars the quick way.
  const std::string json(data, size);
  if (Describe(":::MLLOG " + json) != Describe(":::MLLOG  " + json)) std::abort();
  return 0;
}
