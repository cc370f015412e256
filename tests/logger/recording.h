#pragma once

#include <memory>
#include <string>

#include "logger/scoped_logger.h"
#include "logger/sinks/recording_sink.h"
#include "tests/support/support.h"

namespace mlcomply::testing {

// A guard with a recording sink.
struct Recording {
  explicit Recording(std::string_view model = "fashion_resnet", const std::string& ruleset = "")
      : guard(true, model, {.ruleset = ruleset, .sinks = {sink}}) {}

  std::string keys() const {
    FlushLog();
    return Joined(sink->keys());
  }

  // What follows the call site in each 0.5.0 line.
  std::string tails() const {
    FlushLog();
    std::string text;
    for (const std::string& line : sink->lines()) text += line.substr(line.find(") ") + 2) + "\n";
    return text;
  }

  std::shared_ptr<RecordingSink> sink = std::make_shared<RecordingSink>();
  ScopedLogger guard;
};

}  // namespace mlcomply::testing
