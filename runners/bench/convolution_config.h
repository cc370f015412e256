// The configurations of SuperBench's cudnn-function benchmark. docs/benchmarks.md lists their fields.
#pragma once

#include <string_view>
#include <vector>

#include "runners/bench/convolution_job.h"

namespace mlcomply::runners {

// Reads YAML, of which JSON is a part. Throws an Error that names the field at fault.
ConvolutionConfig ParseConvolutionConfig(std::string yaml);

// SuperBench's 18: three passes of three layers, in floats and in halves.
std::vector<ConvolutionConfig> DefaultConvolutionConfigs();

// The elements that a tensor of these dims and strides spans.
int64_t StorageSize(const ConvolutionShape::Sizes& dims, const ConvolutionShape::Sizes& strides);

ConvolutionShape::Sizes DenseStrides(const ConvolutionShape::Sizes& dims);

double CountMultiplications(const ConvolutionShape& shape);

std::string_view FunctionName(ConvolutionPass pass);

}  // namespace mlcomply::runners
