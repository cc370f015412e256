#pragma once

#include "runners/bench/convolution_job.h"

namespace mlcomply::runners {

// Random operands that a half holds exactly. The pass's output is all NaN, so that an element that
// a device leaves out shows.
ConvolutionData MakeConvolutionData(const ConvolutionConfig& config, uint64_t seed);

// Throws an Error unless every element of the result is finite, and up to 4,096 of them, the first
// and the last among them, agree with plain sums in doubles.
void VerifyConvolution(const ConvolutionConfig& config, const ConvolutionData& data,
                       const std::vector<float>& result);

}  // namespace mlcomply::runners
