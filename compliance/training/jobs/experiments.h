// A result is the runs of one experiment: one set of hyperparameters, on one machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// Returns the division, the platform, the hyperparameters, and the hardware of the log's :::SYSJSON line.
Value::Object SettingsOf(const Run& run, const Benchmark& benchmark);

// Returns a clause on the first setting in which the two differ. A key that one lacks is a fault of that run,
// which does not excuse it from counting.
std::optional<std::string> DescribeConflict(const Value::Object& run, const Value::Object& result);

// Returns the settings that most runs agree with, and of several such the latest. Speed plays no part.
Value::Object CommonestSettings(const std::vector<Run>& runs, const Benchmark& benchmark);

// Throws an Error that shows the groups if the runs' speeds point to two machines. That takes a gap between
// runs whose code lay in different places or, among more runs than a result has, a wide and sharp gap.
void RefuseTwoMachines(const std::vector<Run>& runs, const Benchmark& benchmark);

}  // namespace mlcomply::compliance
