// The responses of an accuracy log must not depend on where its bytes are cut into pieces.
#include "compliance/inference/input/accuracy_log.h"

#include <cstdlib>

#include "compliance/inference/input/files.h"

namespace {

using namespace mlcomply::compliance::inference;

std::optional<std::string> Read(std::string_view log, size_t cut) {
  std::string seen;
  ResponseReader reader(
      "log", [&](const Response& each) { seen += std::to_string(each.index) + DecodeHex(each.data, "log"); });
  try {
    reader.Feed(log.substr(0, cut));
    reader.Feed(log.substr(cut));
    reader.Finish();
  } catch (const InputError&) {
    return std::nullopt;
  }
  return seen;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::optional<std::string> in_pieces = Read({data, size}, size / 2);
  // Only in pieces is a brace inside a text refused.
  if (in_pieces && in_pieces != Read({data, size}, size)) std::abort();
  return 0;
}
