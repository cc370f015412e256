#include "models/resnet.h"

#include "logger/scoped_logger.h"
#include "logger/sinks/recording_sink.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

BOOST_AUTO_TEST_SUITE(resnet_test)

BOOST_AUTO_TEST_CASE(TheModelsHaveTheirKnownSizes) {
  BOOST_TEST(models::ResNet50V15().CountTrainedValues() == 25557032);
  BOOST_TEST(models::FashionResNet().CountTrainedValues() == 77754);
}

BOOST_AUTO_TEST_CASE(InV15TheThreeByThreeConvolutionHasTheStride) {
  const models::Graph graph = models::ResNet50V15();
  Strings strided;
  for (const models::Node& node : graph.nodes()) {
    const auto* convolution = std::get_if<models::Convolution>(&node.op);
    if (convolution != nullptr && convolution->window.stride == 2 && node.name.starts_with("layer2"))
      strided.push_back(node.name);
  }
  BOOST_TEST(Joined(strided) == "layer2.0.downsample.0 layer2.0.conv2");
}

BOOST_AUTO_TEST_CASE(BuildingAModelLogsItsLayers) {
  const auto sink = std::make_shared<RecordingSink>();
  const ScopedLogger guard(true, "resnet50_v1.5", {.sinks = {sink}});
  models::ResNet50V15();
  const std::string keys = Joined(sink->keys());
  BOOST_TEST(CountOf(keys, "model_hp_conv2d_fixed_padding") == 2 * 53U);
  BOOST_TEST(CountOf(keys, "model_hp_batch_norm") == 53U);
  BOOST_TEST(CountOf(keys, "model_hp_begin_block") == 16U);
  BOOST_TEST(CountOf(keys, "model_hp_projection_shortcut") == 4U);
}

BOOST_AUTO_TEST_CASE(ALayerThatDoesNotFitIsAnError) {
  models::Graph graph({4, 4, 1});
  EXPECT_CONTAINS(ErrorOf([&] { graph.AddConvolution("wide", 0, 8, {5, 1, 0}); }), "layer wide");
  EXPECT_CONTAINS(ErrorOf([&] { graph.AddSum("sum", 0, graph.AddConvolution("conv", 0, 8, {})); }),
                  "differ in shape");
  EXPECT_CONTAINS(ErrorOf([&] { graph.AddDense("fc", 0, 8); }), "pooled");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
