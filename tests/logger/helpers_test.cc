#include "logger/helpers.h"

#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

constexpr ImageShape kLarge{112, 112, 64};
constexpr ImageShape kSmall{56, 56, 64};

void LogLayers() {
  LogConv2d(kLarge, kSmall, 2, 2, 64, "", false);
  LogBatchNorm(kSmall, kSmall, 0.9F, 1e-5F, true, true, false);
  LogMaxPool(kLarge, kSmall);
  LogBeginBlock(kLarge, "bottleneck_block");
  LogProjection(kLarge, kSmall);
  LogEndBlock(kSmall);
}

BOOST_AUTO_TEST_SUITE(helpers_test)

BOOST_AUTO_TEST_CASE(LayersOfAResNet) {
  const Recording log("resnet50_v1.5");
  LogLayers();
  BOOST_TEST(log.tails() == R"log(model_hp_conv2d_fixed_padding: "(112, 112, 64) -> (56, 56, 64)"
model_hp_conv2d_fixed_padding: {"stride": 2, "filters": 64, "initializer": "glorot_uniform", "use_bias": false}
model_hp_batch_norm: {"shape": "(56, 56, 64)", "momentum": 0.9, "epsilon": 1e-05, "center": true, "scale": true, "training": false}
model_hp_initial_max_pool: "(112, 112, 64) -> (56, 56, 64)"
model_hp_begin_block: {"block_type": "bottleneck_block"}
model_hp_resnet_topology: " Block Input: (112, 112, 64)"
model_hp_projection_shortcut: "(112, 112, 64) -> (56, 56, 64)"
model_hp_end_block: " Block Output: (56, 56, 64)"
)log");
  for (const Event& event : log.sink->events()) BOOST_TEST(event.file == __FILE__);
}

BOOST_AUTO_TEST_CASE(OtherModelsAndRoundsLogNoLayers) {
  for (const auto& [model, round] : {std::pair("ssd300", "0.5.0"), {"resnet50_v1.5", "4.0.0"}}) {
    const Recording log(model, round);
    LogLayers();
    BOOST_TEST(log.keys() == "");
  }
}

BOOST_AUTO_TEST_CASE(EpochsAndResize) {
  const Recording log("resnet50_v1.5");
  LogTrainEpochs(1);
  LogTrainEpochs(1.5);
  LogInputResizeAspectPreserving(224, 224, 1.145);
  BOOST_TEST(log.tails() == R"(train_epoch: 0
train_epoch: 0
train_epoch: "1, but this epoch only has 50.0% of the examples of a normal epoch"
input_resize_aspect_preserving: {"min": 256}
)");
}

BOOST_AUTO_TEST_CASE(Evaluations) {
  const auto evaluate = [] {
    LogEvalEpoch(tag::kEvalStart, 8000, 32, 100000);
    LogEvalAccuracy(0.25, 8000, 32, 100000);
  };
  const Recording ssd("ssd300");
  evaluate();
  BOOST_TEST(ssd.tails() == R"(eval_start: 2
eval_accuracy: {"epoch": 2, "value": 0.25}
eval_iteration_accuracy: {"iteration": 8000, "value": 0.25}
)");
  const Recording resnet("resnet50_v1.5");
  evaluate();
  BOOST_TEST(resnet.tails() == "eval_start\neval_accuracy: {\"epoch\": 2, \"value\": 0.25}\n");
  const Recording later("bert");
  evaluate();
  BOOST_TEST(later.keys() == "eval_start eval_accuracy");
  for (const Event& event : later.sink->events())
    BOOST_TEST(ToJson(event.metadata) == R"({"epoch_num": 2, "samples_count": 256000})");
}

BOOST_AUTO_TEST_CASE(WhatTheFormatCannotSayIsAnError) {
  BOOST_TEST(LogConv2d(kLarge, kSmall, 1, 2, 64, "", false).ok());
  Recording log("resnet50_v1.5");
  EXPECT_CONTAINS(LogConv2d(kLarge, kSmall, 1, 2, 64, "", false).message(), "strides 1 and 2");
  EXPECT_CONTAINS(LogInputResizeAspectPreserving(224, 200, 1).message(), "square");
  EXPECT_CONTAINS(LogBatchNorm(kLarge, kSmall, 0.9, 1e-5, true, true, true).message(), "shape");
  EXPECT_CONTAINS(LogTrainEpochs(-1).message(), "epochs");
  EXPECT_CONTAINS(LogEvalAccuracy(0.5, 1, 1, 0).message(), "examples_per_epoch");
  BOOST_TEST(log.keys() == "");
  BOOST_TEST(!log.guard.Close().ok());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
