#include "models/ssd.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "logger/log.h"
#include "models/resnet.h"

namespace mlcomply::models {
namespace {

constexpr int64_t kSide = 300;
constexpr int64_t kClasses = 81;
constexpr size_t kLevels = 6;
// These are the distance between two cells of a level and the side of its smallest box, in pixels.
constexpr std::array<int64_t, kLevels> kSteps = {8, 16, 32, 64, 100, 300};
constexpr std::array<int64_t, kLevels + 1> kScales = {21, 45, 99, 153, 207, 261, 315};

std::vector<int64_t> AspectRatios(size_t level) {
  return level >= 1 && level <= 3 ? std::vector<int64_t>{2, 3} : std::vector<int64_t>{2};
}

struct Size {
  double width;
  double height;
};

std::vector<Size> SizesOfCell(size_t level) {
  const auto side = static_cast<double>(kScales[level]);
  const double between = std::sqrt(side * static_cast<double>(kScales[level + 1]));
  std::vector<Size> sizes = {{side, side}, {between, between}};
  for (const int64_t ratio : AspectRatios(level)) {
    const double stretch = std::sqrt(ratio);
    sizes.insert(sizes.end(), {{side * stretch, side / stretch}, {side / stretch, side * stretch}});
  }
  return sizes;
}

void AppendDefaultBoxes(size_t level, int64_t cells, std::vector<Box>& boxes) {
  const auto share = [](double pixels) { return static_cast<float>(std::min(pixels / kSide, 1.0)); };
  const auto centre = [&](int64_t cell) {
    return share(static_cast<double>((2 * cell + 1) * kSteps[level]) / 2);
  };
  const std::vector<Size> sizes = SizesOfCell(level);
  for (int64_t cell = 0; cell < cells * cells; ++cell) {
    for (const Size size : sizes)
      boxes.push_back(
          Box::Around(centre(cell % cells), centre(cell / cells), share(size.width), share(size.height)));
  }
}

std::vector<NodeId> AddFeatures(Graph& graph) {
  struct Extra {
    int64_t narrow;
    int64_t filters;
    Window window;
  };
  constexpr Window kHalving{3, 2, 1};
  constexpr Window kShrinking{3, 1, 0};
  std::vector<NodeId> features = {AddResNet34Backbone(graph)};
  for (const Extra extra : {Extra{256, 512, kHalving},
                            {256, 512, kHalving},
                            {128, 256, kHalving},
                            {128, 256, kShrinking},
                            {128, 256, kShrinking}}) {
    const std::string name = "extras." + std::to_string(features.size() - 1);
    NodeId node = graph.AddBiasedConvolution(name + ".0", features.back(), extra.narrow, {});
    node = graph.AddBiasedConvolution(name + ".2", graph.AddRelu(name + ".1", node), extra.filters,
                                      extra.window);
    features.push_back(graph.AddRelu(name + ".3", node));
  }
  return features;
}

}  // namespace

Graph Ssd300() {
  Graph graph({kSide, kSide, 3});
  const std::vector<NodeId> features = AddFeatures(graph);
  std::vector<NodeId> heads;
  std::vector<Box> boxes;
  Value::Array cells;
  Value::Array channels;
  Value::Array per_cell;
  Value::Array ratios;
  for (size_t level = 0; level < kLevels; ++level) {
    const ImageShape shape = graph.shape(features[level]);
    const int64_t count = std::ssize(SizesOfCell(level));
    heads.push_back(graph.AddBiasedConvolution("heads." + std::to_string(level), features[level],
                                               count * (kBoxOffsets + kClasses), {3, 1, 1}));
    AppendDefaultBoxes(level, shape.width, boxes);
    cells.emplace_back(shape.width);
    channels.emplace_back(shape.channels);
    per_cell.emplace_back(count);
    const std::vector<int64_t> own = AspectRatios(level);
    ratios.emplace_back(Value::Array(own.begin(), own.end()));
  }
  Log(tag::kBackbone, "resnet34");
  Log(tag::kInputSize, kSide);
  Log(tag::kFeatureSizes, cells);
  Log(tag::kSteps, kSteps);
  Log(tag::kScales, kScales);
  Log(tag::kAspectRatios, ratios);
  Log(tag::kNumDefaultsPerCell, per_cell);
  Log(tag::kLocConfOutChannels, channels);
  Log(tag::kNumDefaultBoxes, std::ssize(boxes));
  graph.Detect(std::move(heads), kClasses, std::move(boxes));
  return graph;
}

bool InSsdBackbone(const Parameter& parameter) {
  return !parameter.name.starts_with("extras.") && !parameter.name.starts_with("heads.");
}

}  // namespace mlcomply::models
