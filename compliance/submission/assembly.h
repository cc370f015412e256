// What `assemble` has done, in either suite.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mlcomply::compliance {

struct LeftOut {
  // The later a reason stands here, the nearer the run has come to being taken.
  enum class Reason : uint8_t {
    kNoLog,
    kUnreadable,
    kUnfinished,
    kDuplicate,
    kOtherBenchmark,
    kOtherSettings,
    kResumed,
    kFailed,
    kOutsideWindow,
    kFolderFull,
    kPrivate,
  };

  std::string path;
  Reason reason;
  std::string cause;  // It is a clause for people.
};

// Returns " (PATH: CAUSE)" for the one that came nearest to being taken, to end an error.
std::string QuoteLeftOut(const std::vector<LeftOut>& left_out);

struct PlacedLog {
  std::string source;
  std::string path;
  bool copied;  // It is false if the folder held the log before.
};

struct UnfilledFields {
  std::string file;
  std::vector<std::string> fields;
};

struct Assembly {
  std::vector<PlacedLog> logs{};
  std::vector<LeftOut> left_out{};
  std::vector<std::string> written{};  // These are the files besides logs.
  std::vector<UnfilledFields> to_fill_in{};
};

// Whether the official tools take it as the name of a folder and a file.
bool IsValidSystemName(const std::string& name);

// Throws an Error if `folder` cannot be an organisation's, or `system` is neither empty nor valid.
void ValidateDestination(const std::string& folder, const std::string& system);

// Copies a file, unpacked. Returns false if `to` exists, which is then left alone. Throws an Error.
bool CopyIfMissing(const std::string& from, const std::string& to);

}  // namespace mlcomply::compliance
