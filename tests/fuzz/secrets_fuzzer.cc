#include <cstdlib>

#include "compliance/submission/secrets.h"

// The first byte is the size of the pieces. The rest must give the same secret in those as in one.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  if (size == 0) return 0;
  const std::string_view bytes(data + 1, size - 1);
  const auto scan = [&](size_t piece) {
    mlcomply::compliance::SecretScanner scanner;
    for (size_t at = 0; at < bytes.size(); at += piece) scanner.Feed(bytes.substr(at, piece));
    const auto secret = scanner.Finish();
    return secret ? std::pair(secret->kind, secret->line) : std::pair<std::string_view, int64_t>();
  };
  if (scan(size) != scan(1 + static_cast<unsigned char>(data[0]))) std::abort();
  return 0;
}
