#include "base/text/strings.h"

#include <algorithm>

namespace mlcomply {
namespace {

char LowerCaseOf(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string_view Strip(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), LowerCaseOf);
  return lower;
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, LowerCaseOf, LowerCaseOf);
}

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t at = 0, feed = text.find('\n'), carriage = text.find('\r'); at < text.size();) {
    if (feed < at) feed = text.find('\n', at);
    if (carriage < at) carriage = text.find('\r', at);
    const size_t end = std::min({feed, carriage, text.size()});
    lines.push_back(text.substr(at, end - at));
    at = end + (end == carriage && end + 1 == feed ? 2 : 1);
  }
  return lines;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(16);
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
    parts.push_back(text.substr(0, end));
  parts.push_back(text);
  return parts;
}

std::string ReplaceAll(std::string text, std::string_view part, std::string_view replacement) {
  size_t at = text.find(part);
  if (at == std::string::npos) return text;
  std::string replaced;
  size_t done = 0;
  for (; at != std::string::npos; at = text.find(part, done = at + part.size()))
    replaced.append(text, done, at - done).append(replacement);
  return replaced.append(text, done);
}

}  // namespace mlcomply
