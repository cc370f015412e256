// The records of a TensorBoard event file. `time` is in seconds since 1970.
#pragma once

#include <string>
#include <string_view>

#include "probes/tensor/tensor.h"

namespace mlcomply::internal {

struct SummaryHead {
  double time;
  int64_t step;
  std::string tag;
};

std::string VersionRecord(double time);
std::string ScalarRecord(const SummaryHead& head, double value);
// The histogram has 30 buckets of equal width. NaN and infinity are left out.
std::string HistogramRecord(const SummaryHead& head, const Tensor& values);
std::string TextRecord(const SummaryHead& head, std::string_view text);

}  // namespace mlcomply::internal
