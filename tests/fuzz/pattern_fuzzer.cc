#include <cstdlib>

#include "base/status.h"
#include "base/text/pattern.h"

// The first line is the expression, and the rest is the text. What is captured must be a part of that.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view input(data, size);
  const size_t end = input.find('\n');
  if (end == std::string_view::npos) return 0;
  const std::string_view text = input.substr(end + 1);
  try {
    const auto captured = mlcomply::Pattern(std::string(input.substr(0, end))).Capture(text);
    if (captured && (captured->begin() < text.begin() || captured->end() > text.end())) std::abort();
  } catch (const mlcomply::Error&) {
    // It was refused with a message.
  }
  return 0;
}
