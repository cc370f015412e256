#pragma once

#include "compliance/rules/field_reader.h"

namespace mlcomply::compliance {

// value.NAME or metadata.NAME.
Path ReadMemberPath(YamlNode node);

// A number, {formula: TEXT} or {by: KEY, ...}.
Operand ReadOperand(YamlNode node);

// Takes the fields of a condition, which may stand among others. It may have no test.
Condition TakeCondition(Fields& fields);

Condition ReadCondition(YamlNode node);

}  // namespace mlcomply::compliance
