#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace mlcomply::internal {

// Steps are written as in "0,10-12,100-". No text, or "all", is every step.
class StepSet {
 public:
  // Throws an Error.
  explicit StepSet(std::string text) {
    const std::string given = text;
    if (text.empty() || text == "all") text.assign(1, '0').push_back('-');
    const char* at = text.data();
    const char* const end = at + text.size();
    const auto skip = [&](char mark) {
      while (at != end && *at == ' ') ++at;
      if (at == end || *at != mark) return false;
      ++at;
      return true;
    };
    const auto number = [&](int64_t& value) {
      if (skip('-')) return false;
      const auto [next, error] = std::from_chars(at, end, value);
      if (error == std::errc()) at = next;
      return error == std::errc();
    };
    bool valid = true;
    do {
      Range range{};
      valid = number(range.first);
      range.last = range.first;
      if (skip('-')) {
        range.last = std::numeric_limits<int64_t>::max();
        valid = valid && (at == end || *at == ',' || number(range.last));
      }
      valid = valid && range.first <= range.last;
      ranges_.push_back(range);
    } while (valid && skip(','));
    if (!valid || at != end) throw Error("'" + given + "' is no list of steps; write it as in 0,10-12,100-");
  }

  bool Has(int64_t step) const {
    return std::ranges::any_of(ranges_,
                               [=](Range range) { return step >= range.first && step <= range.last; });
  }

 private:
  struct Range {
    int64_t first;
    int64_t last;
  };

  std::vector<Range> ranges_;
};

}  // namespace mlcomply::internal
