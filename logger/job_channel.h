// How a program tells the live check of its job what that cannot see in the output.
//
// The variable names a file, to which each process appends lines. A line is a JSON object with any of "file",
// "size" (the bytes that it held before), "usage", "ruleset", "rules" and "abort". Where the check does not
// read the job's output, the second variable is set too, and printed records are appended as well.
#pragma once

#include <string>

#include "base/json/value.h"

namespace mlcomply {

inline constexpr const char* kJobVariable = "MLCOMPLY_JOB";
inline constexpr const char* kJobCopyVariable = "MLCOMPLY_JOB_COPY";

// Returns false if there is no such job, or its file is out of reach, as in a container.
bool TellJob(const Value::Object& message);

// Names a file to which this process is about to write records, unless it is no regular one.
void TellJobOfFile(const std::string& path);

}  // namespace mlcomply
