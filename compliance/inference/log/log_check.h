#pragma once

#include <string>

#include "compliance/inference/result/result.h"

namespace mlcomply::compliance::inference {

// How much of a run a verdict is on.
enum class Stage : uint8_t {
  kStarted,       // Its settings. Those that spoil it are errors.
  kWatchedToEnd,  // The whole log, with the settings judged as at its start.
  kRecorded,      // The whole log, as the official checker judges it.
};

// Whether LoadGen has logged all the settings that it uses, and the outcome of a performance run.
bool HasSettings(const DetailLog& log);
bool HasOutcome(const DetailLog& log);

// The verdict on one run, as far as its log goes. Throws an Error for a model that the round lacks.
Result CheckLog(const DetailLog& log, const Options& options, Stage stage = Stage::kRecorded);

// The verdict on a log that has a line on which the official checker crashes. `log` is what came before.
Result FailLog(const DetailLog& log, const InputError& fault, const Options& options);

// "-" is standard input, and gzip is unpacked. Throws an Error if the file cannot be read, and an InputError
// if it is broken.
void ReadLogFile(const std::string& path, DetailLogReader& reader);

// Reads a log, the log in a run's folder, or the performance run of a result's folder, which may be an
// endpoints result. Throws as ReadLogFile does.
DetailLog ReadRunLog(const std::string& path);

Result CheckLogFile(const std::string& path, const Options& options);

}  // namespace mlcomply::compliance::inference
