#include "probes/diff/text_formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text/strings.h"
#include "probes/diff/text_lines.h"

namespace mlcomply {
namespace {

using internal::Tensor;

constexpr size_t kLongestTopologyLine = size_t{1} << 20;
constexpr size_t kMostTopologyEdges = 10'000'000;

bool IsBlank(char c) { return c == ' ' || c == '\t'; }

template <class Take>
void ForEachWord(std::string_view text, const Take& take) {
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t start = at;
    while (at < text.size() && !IsBlank(text[at])) ++at;
    if (at > start) take(text.substr(start, at - start));
  }
}

template <class Number>
Number RequireNumber(std::string_view word) {
  if (const std::optional<Number> number = ParseNumber<Number>(word)) return *number;
  throw Error(fmt::format("'{}' is no number that fits; correct it", word.substr(0, 40)));
}

struct TensorLine {
  std::string_view name;
  Shape shape;
  std::string_view values;
};

// Values have no braces, so the last pair is the shape even where a name has some.
TensorLine SplitTensorLine(std::string_view text) {
  const size_t close = text.rfind('}');
  const size_t open = text.substr(0, close).rfind('{');
  if (close == std::string_view::npos || open == std::string_view::npos || open == 0)
    throw Error("it is no tensor; write a name, a shape as in {2,3} and the values, with tabs between");
  TensorLine line{Strip(text.substr(0, open)), {}, text.substr(close + 1)};
  for (const std::string& extent :
       SplitAt(text.substr(open + 1, std::min<size_t>(close - open - 1, 4096)), ","))
    line.shape.push_back(RequireNumber<int64_t>(extent));
  return line;
}

TensorReader ReadValues(const std::string& path, int64_t offset, size_t length, const Shape& shape) {
  std::ifstream file = OpenInput(path);
  std::string text(length, ' ');
  file.seekg(offset).read(text.data(), std::ssize(text));
  const std::vector<double> values = ParseNumbers(text);
  if (std::ssize(values) != internal::CountElements(shape))
    throw Error(path + " has changed while it was read");
  return TensorReader(std::make_shared<Tensor>(internal::Fetch(TensorOf(values.data(), shape))), true);
}

std::vector<std::string> Arguments(std::string_view field) {
  std::vector<std::string> names;
  ForEachWord(field, [&](std::string_view word) {
    const size_t colon = word.find(':');
    if (colon == std::string_view::npos)
      throw Error(fmt::format("'{}' has no colon; write it as in Input:x", word.substr(0, 40)));
    for (std::string& name : SplitAt(word.substr(colon + 1), "#")) names.push_back(std::move(name));
  });
  return names;
}

}  // namespace

std::vector<std::string> SplitAt(std::string_view text, std::string_view separator) {
  if (separator.empty()) throw Error("the separator is empty");
  std::vector<std::string> parts;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find(separator, at), text.size());
    if (const std::string_view part = Strip(text.substr(at, end - at)); !part.empty())
      parts.emplace_back(part);
    at = end + separator.size();
  }
  return parts;
}

std::vector<double> ParseNumbers(std::string_view text) {
  std::vector<double> numbers;
  ForEachWord(text, [&](std::string_view word) { numbers.push_back(RequireNumber<double>(word)); });
  return numbers;
}

std::vector<DumpEntry> ListTensorText(const std::string& path) {
  std::vector<DumpEntry> entries;
  ForEachLine(path, kLongestTensorLine, [&](const TextLine& text) {
    const TensorLine line = SplitTensorLine(text.text);
    int64_t count = 0;
    ForEachWord(line.values, [&](std::string_view word) {
      RequireNumber<double>(word);
      ++count;
    });
    if (const int64_t needed = internal::CountElements(line.shape); count != needed) {
      throw Error(fmt::format("{} has {} values, but its shape {} takes {}; write the whole tensor",
                              line.name.substr(0, 200), count, ShowShape(line.shape), needed));
    }
    const int64_t offset = text.offset + (line.values.data() - text.text.data());
    entries.push_back({{std::string(line.name)},
                       std::nullopt,
                       [path, offset, length = line.values.size(), shape = line.shape] {
                         return ReadValues(path, offset, length, shape);
                       }});
  });
  return entries;
}

std::string TensorTextLine(const std::string& name, const Tensor& tensor, int64_t most) {
  std::vector<float> values = tensor.ToFloats();
  if (most > 0 && most < std::ssize(values)) values.resize(most);
  return fmt::format("{}\t{{{}}}\t{}\n", name, fmt::join(tensor.shape, ","), fmt::join(values, " "));
}

std::vector<TensorOrigin> ReadTopology(const std::string& path) {
  std::vector<TensorOrigin> origins;
  size_t edges = 0;
  ForEachLine(path, kLongestTopologyLine, [&](const TextLine& line) {
    const std::string_view text = line.text;
    const size_t first = text.find('(');
    const size_t middle = text.find(')');
    const size_t second = text.find('(', middle);
    if (first == 0 || first > middle || second == std::string_view::npos || !text.ends_with(')'))
      throw Error("it is no operator; write its type, (Input:x) and (Output:y), with tabs between");
    const std::string type(Strip(text.substr(0, first)));
    const std::vector<std::string> inputs = Arguments(text.substr(first + 1, middle - first - 1));
    for (std::string& output : Arguments(text.substr(second + 1, text.size() - second - 2))) {
      edges += inputs.size();
      if (edges > kMostTopologyEdges) throw Error("the network has over 10 million edges");
      origins.push_back({std::move(output), type, type, inputs});
    }
  });
  if (origins.empty()) throw Error(path + " has no operator with an output; name a topology file");
  return origins;
}

}  // namespace mlcomply
