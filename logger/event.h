#pragma once

#include <cstdint>
#include <string>

#include "base/json/value.h"

namespace mlcomply {

enum class Kind : uint8_t { kPoint, kIntervalStart, kIntervalEnd };

// One record, on its way to a log or read from one.
struct Event {
  std::string key{};
  Kind kind = Kind::kPoint;
  double time_ms = 0;  // It counts from 1970.
  Value value{};
  // It is an object, except in a faulty log. When read from a log it holds "file" and "lineno" too.
  Value metadata = Value::Object();
  std::string file{};  // The record was logged from this file and line.
  int64_t line = 0;
  std::string benchmark{};  // Only the lines of 0.5.0 name it.
  bool deferred = false;
  std::string name_space{};  // It is written from 0.7.0 on, and never read.
};

}  // namespace mlcomply
