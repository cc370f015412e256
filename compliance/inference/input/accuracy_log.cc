#include "compliance/inference/input/accuracy_log.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash/digest.h"
#include "base/text/strings.h"
#include "compliance/inference/input/files.h"

namespace mlcomply::compliance::inference {
namespace {

constexpr const char* kGiveWholeLog = "give the whole log as LoadGen wrote it";

void SkipSeparators(std::string_view& text) {
  while (!text.empty() &&
         (text[0] == ',' || text[0] == ':' || text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')))
    text.remove_prefix(1);
}

// Returns a string without its quotes, or a number. It returns nothing if the text ends first.
std::optional<std::string_view> TakeToken(std::string_view& text) {
  SkipSeparators(text);
  const size_t quotes = text.starts_with('"') ? 1 : 0;
  const size_t end = quotes == 1 ? text.find('"', 1) : text.find_first_of(",} \t\r\n");
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view token = text.substr(quotes, end - quotes);
  text.remove_prefix(end + quotes);
  return token;
}

}  // namespace

void ResponseReader::Feed(std::string_view bytes) {
  constexpr size_t kMaxEntryBytes = size_t{1} << 30;
  if (!carried_.empty()) {
    const size_t end = bytes.find('}');
    carried_ += bytes.substr(0, end == std::string_view::npos ? end : end + 1);
    if (carried_.size() > kMaxEntryBytes) Fail("an entry is larger than 1 GiB");
    if (end == std::string_view::npos) return;
    if (std::string_view whole = carried_; !ReadEntry(whole)) Fail("an entry has a brace inside a text");
    carried_.clear();
    bytes.remove_prefix(end + 1);
  }
  for (SkipSeparators(bytes); !bytes.empty(); SkipSeparators(bytes)) {
    if (bytes[0] == (last_bracket_ == 0 && entries_ == 0 ? '[' : ']') && last_bracket_ != ']') {
      last_bracket_ = bytes[0];
      bytes.remove_prefix(1);
    } else if (bytes[0] != '{' || last_bracket_ == ']') {
      Fail("something other than an entry follows");
    } else if (!ReadEntry(bytes)) {
      carried_ = bytes;
      return;
    }
  }
}

// Takes the entry off the text, or returns false if the text ends inside it.
bool ResponseReader::ReadEntry(std::string_view& text) {
  Response response;
  bool has_data = false;
  std::string_view rest = text.substr(1);
  for (SkipSeparators(rest); !rest.starts_with('}'); SkipSeparators(rest)) {
    const std::optional<std::string_view> name = TakeToken(rest);
    const std::optional<std::string_view> value = name ? TakeToken(rest) : std::nullopt;
    if (!value) return false;
    if (name == "qsl_idx") response.index = ParseNumber<int64_t>(*value).value_or(-1);
    if (name == "token_count") response.token_count = ParseNumber<int64_t>(*value);
    if (name == "token_data") response.first_token = value;
    if (name == "data") response.data = *value, has_data = true;
  }
  if (response.index < 0 || !has_data) Fail("an entry lacks qsl_idx or data");
  response.text = text.substr(0, text.size() - rest.size() + 1);
  text = rest.substr(1);
  ++entries_;
  on_response_(response);
  return true;
}

void ResponseReader::Finish() const {
  if (!carried_.empty() || last_bracket_ == '[' || (last_bracket_ == 0 && entries_ == 0))
    Fail("the file ends too soon");
}

void ResponseReader::Fail(std::string_view cause) const {
  throw InputError(RuleId::kAccuracyLog, {.message = fmt::format("after {} responses, {}", entries_, cause),
                                          .help = kGiveWholeLog,
                                          .file = path_});
}

void ReadResponses(const std::string& path, const std::function<void(const Response&)>& on_response) {
  ResponseReader reader(path, on_response);
  if (!ReadInPieces(path, [&](std::string_view piece) { return reader.Feed(piece), true; }))
    throw MissingFile(path, kGiveWholeLog);
  reader.Finish();
}

std::string DecodeHex(std::string_view hex, const std::string& path) {
  const auto is_digit = [](char c) { return IsDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); };
  const auto value = [](char c) { return (c & 0xF) + (c >> 6) * 9; };
  if (hex.size() % 2 != 0 || std::ranges::count_if(hex, is_digit) != std::ssize(hex))
    throw InputError(RuleId::kAccuracyLog,
                     {.message = "a response is not in hexadecimal", .help = kGiveWholeLog, .file = path});
  std::string bytes(hex.size() / 2, 0);
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<char>(value(hex[2 * i]) << 4 | value(hex[2 * i + 1]));
  return bytes;
}

TruncatedLog Truncate(const std::string& path) {
  constexpr size_t kKept = 4096;
  // On Windows the official script writes other line ends, so only its line of dots shows its work.
  if (FileSize(path) < int64_t{3 * kKept}) {
    std::string bytes = ReadBytes(path).value_or("");
    if (Contains(bytes, "\n...\n") || Contains(bytes, "\n...\r\n")) return {std::move(bytes), ""};
  }
  std::string head;
  std::string tail;
  std::string sha256 = Sha256Of([&](const auto& add) {
    const auto take = [&](std::string_view piece) {
      add(piece);
      head += piece.substr(0, kKept - head.size());
      tail += piece.substr(piece.size() - std::min(piece.size(), kKept));
      tail.erase(0, tail.size() - std::min(tail.size(), kKept));
      return true;
    };
    if (!ReadInPieces(path, take)) throw MissingFile(path, kGiveWholeLog);
  });
  if (!Strip(tail).ends_with(Strip(head).starts_with('{') ? '}' : ']'))
    throw InputError(RuleId::kAccuracyLog,
                     {.message = "the accuracy log ends too soon", .help = kGiveWholeLog, .file = path});
  return {head.size() < kKept ? head : head + "\n\n...\n\n" + tail, std::move(sha256)};
}

}  // namespace mlcomply::compliance::inference
