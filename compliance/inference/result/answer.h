#pragma once

#include "compliance/inference/result/result.h"
#include "compliance/suite/answer.h"

namespace mlcomply::compliance::inference {

Answer AnswerOf(const Result& result);

// These are the members that a result has in JSON, alone or within an audit.
Value::Object FieldsOf(const Result& result);

}  // namespace mlcomply::compliance::inference
