#pragma once

#include "base/json/value.h"
#include "compliance/training/score/result.h"

namespace mlcomply::compliance {

// These are the members of a result's JSON, besides those that every verdict has.
Value::Object FieldsOf(const Result& result);

}  // namespace mlcomply::compliance
