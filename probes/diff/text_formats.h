// The text formats of Paddle Lite's debugging tool. Readers throw an Error with the file and the line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probes/diff/dump.h"

namespace mlcomply {

inline constexpr size_t kLongestTensorLine = size_t{2} << 30;

// Reads lines of "name<TAB>{2,3}<TAB>1 2 3 4 5 6". It checks every line's number of values.
std::vector<DumpEntry> ListTensorText(const std::string& path);

// With `most` above 0, the line has only that many values.
std::string TensorTextLine(const std::string& name, const internal::Tensor& tensor, int64_t most);

// Reads numbers with blanks between them. Throws an Error at anything else.
std::vector<double> ParseNumbers(std::string_view text);

// Reads lines of "conv2d<TAB>(Input:x Filter:w#v)<TAB>(Output:y)". Returns one origin for each output, in
// execution order.
std::vector<TensorOrigin> ReadTopology(const std::string& path);

// Returns the parts that are not blank.
std::vector<std::string> SplitAt(std::string_view text, std::string_view separator);

}  // namespace mlcomply
