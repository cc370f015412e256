#include "runners/bench/convolution_config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/json/writer.h"
#include "base/status.h"

namespace mlcomply::runners {
namespace {

using Sizes = ConvolutionShape::Sizes;

constexpr size_t kMaxTextBytes = 65536;
constexpr int kMaxElements = 1 << 29;
constexpr double kMaxMultiplications = 1e14;
constexpr int kFloat = 0;  // The numbers are those of cudnnDataType_t.
constexpr int kHalf = 2;

constexpr std::array<std::string_view, 3> kFunctions = {
    "cudnnConvolutionForward", "cudnnConvolutionBackwardData", "cudnnConvolutionBackwardFilter"};
constexpr std::array<std::string_view, 15> kFields = {
    "name",       "algo",          "inputDims", "inputStride", "inputType",
    "outputDims", "outputStride",  "convType",  "tensorOp",    "arrayLength",
    "padA",       "filterStrideA", "dilationA", "filterDims",  "mode"};

[[noreturn]] void Fail(std::string_view field, std::string_view mistake) {
  throw Error(fmt::format("in the configuration, {} {}", field, mistake));
}

double ProductOf(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies<>());
}

class ConfigReader {
 public:
  explicit ConfigReader(const YAML::Node& root) {
    if (!root.IsMap())
      throw Error("the configuration must be a mapping, as in {name: cudnnConvolutionForward, ...}");
    for (const auto& entry : root) {
      const std::string name = entry.first.Scalar();
      if (std::ranges::count(kFields, name) == 0)
        Fail(ToJson(name.substr(0, 50)), fmt::format("is no field; they are: {}", fmt::join(kFields, ", ")));
      if (!fields_.emplace(name, entry.second).second) Fail(name, "is given twice");
      order_.push_back(name);
    }
    std::vector<std::string_view> missing;
    std::ranges::copy_if(kFields, std::back_inserter(missing),
                         [&](std::string_view name) { return !fields_.contains(name); });
    if (!missing.empty()) throw Error(fmt::format("the configuration lacks {}", fmt::join(missing, ", ")));
  }

  ConvolutionConfig Read() {
    ConvolutionConfig config{.pass = ReadPass(),
                             .algorithm = ReadInteger("algo", 0, 100),
                             .half_data = ReadIsHalf("inputType"),
                             .half_sums = ReadIsHalf("convType"),
                             .tensor_op = ReadFlag("tensorOp")};
    const int spatial = ReadInteger("arrayLength", 2, 3);
    // SuperBench calls what a function reads "input": for backward data that is y's gradient.
    const bool swapped = config.pass == ConvolutionPass::kBackwardData;
    const std::string x = swapped ? "output" : "input";
    const std::string y = swapped ? "input" : "output";
    ConvolutionShape& shape = config.shape;
    ReadTensor(x, spatial + 2, shape.x_dims, shape.x_strides);
    ReadTensor(y, spatial + 2, shape.y_dims, shape.y_strides);
    shape.w_dims = ReadDims("filterDims", spatial + 2);
    shape.padding = ReadSizes("padA", spatial, 0, 65536);
    shape.window_strides = ReadSizes("filterStrideA", spatial, 1, 65536);
    shape.dilation = ReadSizes("dilationA", spatial, 1, 65536);
    shape.flips_filter = ReadInteger("mode", 0, 1) == 0;
    RequireConsistent(shape, x + "Dims", y + "Dims");
    std::vector<std::string> members;
    members.reserve(order_.size());
    for (const std::string& name : order_) members.push_back(fmt::format("\"{}\":{}", name, spelt_.at(name)));
    config.text = fmt::format("{{{}}}", fmt::join(members, ","));
    return config;
  }

 private:
  ConvolutionPass ReadPass() {
    const auto* const known = std::find(kFunctions.begin(), kFunctions.end(), fields_.at("name").Scalar());
    if (known == kFunctions.end())
      Fail("name", fmt::format("must be one of: {}", fmt::join(kFunctions, ", ")));
    spelt_["name"] = ToJson(*known);
    return static_cast<ConvolutionPass>(known - kFunctions.begin());
  }

  static int IntegerIn(const YAML::Node& node, const std::string& field, int least, int most) {
    int64_t number = 0;
    if (!YAML::convert<int64_t>::decode(node, number) || number < least || number > most) {
      Fail(field, fmt::format("has {} where a whole number from {} to {} is needed",
                              ToJson(node.Scalar().substr(0, 50)), least, most));
    }
    return static_cast<int>(number);
  }

  int ReadInteger(const std::string& field, int least, int most) {
    const int number = IntegerIn(fields_.at(field), field, least, most);
    spelt_[field] = std::to_string(number);
    return number;
  }

  bool ReadIsHalf(const std::string& field) {
    const int type = ReadInteger(field, 0, 100);
    if (type != kFloat && type != kHalf) Fail(field, "must be 0 (float) or 2 (half)");
    return type == kHalf;
  }

  bool ReadFlag(const std::string& field) {
    bool flag = false;
    if (!YAML::convert<bool>::decode(fields_.at(field), flag)) Fail(field, "must be true or false");
    spelt_[field] = ToJson(flag);
    return flag;
  }

  Sizes ReadSizes(const std::string& field, size_t count, int least, int most) {
    const YAML::Node& list = fields_.at(field);
    if (!list.IsSequence() || list.size() != count)
      Fail(field, fmt::format("must be a list of {} numbers, to go with arrayLength", count));
    Sizes sizes;
    for (const YAML::Node& element : list) sizes.push_back(IntegerIn(element, field, least, most));
    spelt_[field] = fmt::format("[{}]", fmt::join(sizes, ","));
    return sizes;
  }

  Sizes ReadDims(const std::string& field, size_t rank) {
    Sizes dims = ReadSizes(field, rank, 1, kMaxElements);
    if (ProductOf(dims) > kMaxElements)
      Fail(field, fmt::format("makes a tensor of more than {} elements", kMaxElements));
    return dims;
  }

  void ReadTensor(const std::string& side, size_t rank, Sizes& dims, Sizes& strides) {
    dims = ReadDims(side + "Dims", rank);
    strides = ReadSizes(side + "Stride", rank, 1, kMaxElements);
    std::multimap<int64_t, int> by_stride;
    for (size_t axis = 0; axis < rank; ++axis) {
      if (dims[axis] > 1) by_stride.emplace(strides[axis], dims[axis]);
    }
    int64_t span = 1;
    for (const auto& [stride, extent] : by_stride) {
      if (stride < span)
        Fail(side + "Stride", fmt::format("makes the elements of {}Dims overlap; dense strides are [{}]",
                                          side, fmt::join(DenseStrides(dims), ", ")));
      span += stride * (extent - 1);
    }
    if (span > kMaxElements)
      Fail(side + "Stride", fmt::format("spreads a tensor over more than {} elements", kMaxElements));
  }

  static void RequireConsistent(const ConvolutionShape& shape, const std::string& x_field,
                                const std::string& y_field) {
    if (shape.w_dims[1] != shape.x_dims[1]) {
      Fail("filterDims",
           fmt::format("has {} input channels, but {} has {}", shape.w_dims[1], x_field, shape.x_dims[1]));
    }
    Sizes expected = {shape.x_dims[0], shape.w_dims[0]};
    for (size_t axis = 0; axis < shape.padding.size(); ++axis) {
      const int64_t reach = int64_t{shape.dilation[axis]} * (shape.w_dims[axis + 2] - 1) + 1;
      const int64_t spare = shape.x_dims[axis + 2] + 2 * shape.padding[axis] - reach;
      if (spare < 0) Fail("filterDims", "with dilationA reaches further than " + x_field + " with padA");
      expected.push_back(static_cast<int>(spare / shape.window_strides[axis] + 1));
    }
    if (shape.y_dims != expected) {
      Fail(y_field, fmt::format("must be [{}] to fit {}, filterDims, padA, filterStrideA and dilationA",
                                fmt::join(expected, ", "), x_field));
    }
    if (CountMultiplications(shape) > kMaxMultiplications)
      Fail("filterDims", "and " + y_field + " ask for more than 10^14 multiplications a call");
  }

  std::map<std::string, YAML::Node, std::less<>> fields_;
  std::vector<std::string> order_;
  std::map<std::string, std::string> spelt_;
};

ConvolutionConfig DefaultConfig(ConvolutionPass pass, int inputs, int outputs, int window, bool half,
                                int algorithm) {
  Sizes read = {32, inputs, 14, 14};
  Sizes written = {32, outputs, 14, 14};
  if (pass == ConvolutionPass::kBackwardData) std::swap(read, written);
  const auto list = [](const Sizes& sizes) { return fmt::format("[{}]", fmt::join(sizes, ", ")); };
  return ParseConvolutionConfig(
      fmt::format("{{name: {}, algo: {}, inputDims: {}, inputStride: {}, inputType: {}, outputDims: {}, "
                  "outputStride: {}, convType: 0, "
                  "tensorOp: {}, arrayLength: 2, padA: {}, filterStrideA: [1, 1], dilationA: [1, 1], "
                  "filterDims: {}, mode: 1}}",
                  FunctionName(pass), algorithm, list(read), list(DenseStrides(read)), half ? kHalf : kFloat,
                  list(written), list(DenseStrides(written)), half, list({window / 2, window / 2}),
                  list({outputs, inputs, window, window})));
}

}  // namespace

ConvolutionConfig ParseConvolutionConfig(std::string yaml) {
  if (yaml.size() > kMaxTextBytes) throw Error("the configuration is longer than 64 KiB");
  std::ranges::replace(yaml, '\r', '\n');  // yaml-cpp does not take a bare CR for a line end.
  try {
    return ConfigReader(YAML::Load(yaml)).Read();
  } catch (const YAML::Exception& error) {
    throw Error(fmt::format("the configuration is neither JSON nor YAML: {} at character {}",
                            ToJson(error.msg), error.mark.pos + 1));
  }
}

std::vector<ConvolutionConfig> DefaultConvolutionConfigs() {
  // Algorithm 1 everywhere, but for the first layer in floats.
  constexpr std::array<std::pair<ConvolutionPass, int>, 3> kPasses = {{{ConvolutionPass::kBackwardFilter, 0},
                                                                       {ConvolutionPass::kBackwardData, 4},
                                                                       {ConvolutionPass::kForward, 6}}};
  std::vector<ConvolutionConfig> configs;
  for (const auto& [pass, first_algorithm] : kPasses) {
    for (const auto& [inputs, outputs, window] : {std::array{128, 32, 3}, {256, 1024, 1}, {512, 512, 3}}) {
      configs.push_back(
          DefaultConfig(pass, inputs, outputs, window, false, inputs == 128 ? first_algorithm : 1));
      configs.push_back(DefaultConfig(pass, inputs, outputs, window, true, 1));
    }
  }
  return configs;
}

int64_t StorageSize(const Sizes& dims, const Sizes& strides) {
  int64_t size = 1;
  for (size_t axis = 0; axis < dims.size(); ++axis) size += int64_t{strides[axis]} * (dims[axis] - 1);
  return size;
}

Sizes DenseStrides(const Sizes& dims) {
  Sizes strides(dims.size());
  std::exclusive_scan(dims.rbegin(), dims.rend(), strides.rbegin(), 1, std::multiplies<>());
  return strides;
}

double CountMultiplications(const ConvolutionShape& shape) {
  return ProductOf(shape.y_dims) * ProductOf(shape.w_dims) / shape.w_dims[0];
}

std::string_view FunctionName(ConvolutionPass pass) { return kFunctions[static_cast<size_t>(pass)]; }

}  // namespace mlcomply::runners
