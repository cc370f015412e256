// Helpers for ASCII text. None depends on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mlcomply {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// These are the ASCII characters that Python's str.strip removes.
inline constexpr std::string_view kWhiteSpace = " \t\n\r\f\v\x1c\x1d\x1e\x1f";

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view Strip(std::string_view text);
std::string LowerCase(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);
std::string ReplaceAll(std::string text, std::string_view part, std::string_view replacement);

// The lines come without their ends, which are LF, CRLF or CR.
std::vector<std::string_view> SplitLines(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);

// Reads a text that is one number. It may have a plus sign, and white space around it.
template <class T>
std::optional<T> ParseNumber(std::string_view text) {
  text = Strip(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace mlcomply
