#include "base/text/printable.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/utf8.h"

namespace mlcomply {
namespace {

bool IsControl(unsigned code) {
  const bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text;
}

}  // namespace

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = DecodeUtf8(text);
    const bool plain = bytes > 0 && !IsControl(code);
    safe += plain ? std::string(text.substr(0, bytes))
                  : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(plain ? bytes : 1);
  }
  return safe;
}

}  // namespace mlcomply
