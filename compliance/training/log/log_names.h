#pragma once

#include <cstdint>
#include <string>

namespace mlcomply::compliance {

bool IsResultName(const std::string& name);

// "a.log" for "a.log.gz" or "a.log.xz".
std::string WithoutPackingSuffix(const std::string& name);

// kSurely is result_*.txt. kPerhaps is a name that jobs give their output: slurm-1.out, train.log.2, job.o17,
// stdout. Each may be in any letter case, and have the suffix of a compression.
enum class LogName : uint8_t { kNo, kPerhaps, kSurely };
LogName ClassifyLogName(std::string name);

// Whether a file of this name is a program or a document, which may quote records.
bool IsSourceName(const std::string& name);

// The official checkers write these, and quote in them the records that they object to.
bool IsOfficialOutput(const std::string& name);

// power/RUN/node_* or sw_*.
bool IsPowerLogPath(const std::string& path);

}  // namespace mlcomply::compliance
