// The files of a submission that only the user can fill in.
#pragma once

#include <string>

#include "compliance/inference/input/files.h"
#include "compliance/inference/rules/round_rules.h"
#include "compliance/submission/assembly.h"

namespace mlcomply::compliance::inference {

// Each has every field that the round asks for. Only what the folders tell is filled in.
std::string SystemForm(const RoundRules& rules, const std::string& organisation, const std::string& division);
std::string MeasurementsForm(const RoundRules& rules);

// Copies `source` to `path`, or writes the form there if `source` is empty. It replaces only a form that
// nobody has touched, and names a source that differs from any other file.
void PlaceDescription(const std::string& path, const std::string& source, const std::string& form,
                      Assembly& assembly);

// Lists those of the fields that the JSON file leaves empty.
void NoteUnfilled(const std::string& path, const Names& fields, Assembly& assembly);

// Leaves one finding for each form that the assembly lists, in place of one for each of its fields.
void MergeUnfilled(const Assembly& assembly, Findings& findings);

}  // namespace mlcomply::compliance::inference
