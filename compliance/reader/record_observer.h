#pragma once

#include <string_view>

#include "compliance/reader/place.h"
#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// Is shown each record that a check has read, so that it need not be parsed again for another purpose.
class RecordObserver {
 public:
  virtual ~RecordObserver() = default;

  // Of a record that nobody wants, only the key and the time can be relied on.
  virtual bool Wants(std::string_view key, std::string_view record) = 0;

  // `event` is null for a record that cannot be read.
  virtual void Accept(const Event* event, const Place& place, LineFormat format) = 0;
};

}  // namespace mlcomply::compliance
