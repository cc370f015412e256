// Makes a system's name, description and private id from what its logs say.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compliance/training/audit/system_description.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// A valid name. `logged` is the object of the log's :::SYSJSON line, or null.
std::string SystemNameOf(const Run& run, const Value& logged);

// The text of systems/NAME.json. It has the members of `logged`, and every required field: what the run or
// the two names say, or else an empty string.
std::string DraftSystemFile(const Run& run, const Value& logged, const std::string& organisation,
                            const std::string& name, const SubmissionRules& rules);

// The required fields that are absent, empty or a placeholder.
std::vector<std::string> FieldsToFillIn(const System& system, const SubmissionRules& rules);

// The id that the official summarizer's --generate_private_ids gives. The system's name goes into it only
// where it would otherwise be `taken`.
std::string PrivateIdOf(const System& system, const std::set<std::string>& taken);

}  // namespace mlcomply::compliance
