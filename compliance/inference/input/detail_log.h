// LoadGen's mlperf_log_detail.txt, read as strictly as the official checker reads it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/json/value.h"
#include "compliance/reader/line_splitter.h"

namespace mlcomply::compliance::inference {

struct Record {
  std::string key{};
  Value
      value{};  // Null for the long values that no rule reads: the list of samples, and LoadGen's checksums.
  int64_t line = 0;
};

// LoadGen's errors have no code, so they are told apart by their text.
enum class LoadGenError : uint8_t { kOther, kSeveralConfigs, kUncommittedChanges, kMissingTokens };

struct DetailLog {
  // The first record of that key, or null.
  const Record* Find(std::string_view key) const;
  // Its value; null if there is none.
  const Value& operator[](std::string_view key) const;

  // It is the same for each copy of a finished run, and empty for a log that does not say when it ran.
  std::string Fingerprint() const;

  // It is the time at which the run began, in milliseconds since 1970.
  std::optional<double> StartMs() const;

  struct KeyHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  struct Errors {
    Record first{};
    int64_t count = 0;
  };

  std::string path{};
  int64_t records = 0;
  std::unordered_map<std::string, Record, KeyHash, std::equal_to<>> first_records{};
  std::array<Errors, 4> errors{};            // By LoadGenError.
  std::optional<Record> audit_config{};      // LoadGen's warning that it has found such a file.
  std::optional<Record> without_metadata{};  // The first that does not say whether it is an error.
  bool endpoints = false;                    // It stands for the files of an endpoints result.
};

// Takes a log's bytes in any pieces. Throws an InputError at a line on which the official checker crashes, at
// one of more than 64 MiB, and at more than 100,000 keys.
class DetailLogReader {
 public:
  explicit DetailLogReader(std::string path);
  DetailLogReader(const DetailLogReader&) = delete;
  DetailLogReader& operator=(const DetailLogReader&) = delete;

  void Feed(std::string_view bytes);
  void Finish() { splitter_.Finish(); }

  // This serves a caller that has split the lines itself.
  void ReadLine(std::string_view line, int64_t number);

  DetailLog& log() { return log_; }
  const DetailLog& log() const { return log_; }

 private:
  bool ReadUsualRecord(std::string_view line);
  void ReadAnyLine(std::string_view line);
  void Add(std::string_view key, Value value, bool is_error, bool is_warning);

  DetailLog log_;
  LineSplitter splitter_;
  std::string_view marker_;
  int64_t line_ = 0;
};

// Nothing if there is no such file.
std::optional<DetailLog> ReadDetailLog(const std::string& path);

// Whether a file that begins with these bytes is LoadGen's, even if other output has got into it.
bool LooksLikeDetailLog(std::string_view beginning);

}  // namespace mlcomply::compliance::inference
