// LoadGen's mlperf_log_accuracy.json, which can have gigabytes and is therefore read in pieces.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace mlcomply::compliance::inference {

// The texts are valid only during the call that gets them. Data are in hexadecimal.
struct Response {
  std::string_view text{};  // It is the whole entry, with its braces.
  int64_t index = -1;       // It is the sample's place in the data set.
  std::string_view data{};
  std::optional<std::string_view> first_token{};
  std::optional<int64_t> token_count{};
};

// Takes a list of entries, or one entry to a line, in any pieces. Throws an InputError for anything else, for
// a list that does not end, and for an entry of more than 1 GiB.
class ResponseReader {
 public:
  ResponseReader(std::string path, std::function<void(const Response&)> on_response)
      : path_(std::move(path)), on_response_(std::move(on_response)) {}

  void Feed(std::string_view bytes);
  void Finish() const;

 private:
  bool ReadEntry(std::string_view& text);
  [[noreturn]] void Fail(std::string_view cause) const;

  const std::string path_;
  const std::function<void(const Response&)> on_response_;
  std::string carried_;
  int64_t entries_ = 0;
  char last_bracket_ = 0;
};

void ReadResponses(const std::string& path, const std::function<void(const Response&)>& on_response);

// Throws an InputError, which names the log, unless the text is pairs of hexadecimal digits.
std::string DecodeHex(std::string_view hex, const std::string& path);

// What a submission holds in place of a whole log. Both parts are those of MLCommons'
// truncate_accuracy_log.py.
struct TruncatedLog {
  std::string bytes;
  std::string sha256;  // It is that of the whole log, and empty if the file is truncated already.
};

// Throws an InputError for a log that is cut off.
TruncatedLog Truncate(const std::string& path);

}  // namespace mlcomply::compliance::inference
