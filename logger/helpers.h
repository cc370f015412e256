// The records that describe a model and its evaluation, as mlperf-compliance 0.0.10 writes them.
// Under the null logger they do nothing and check nothing.
#pragma once

#include <cstdint>
#include <string_view>

#include "logger/log.h"

namespace mlcomply {

// One example's dimensions, without the batch.
struct ImageShape {
  int64_t height = 1;
  int64_t width = 1;
  int64_t channels = 1;

  int64_t size() const { return height * width * channels; }
  bool operator==(const ImageShape&) const = default;
};

// The layers of a ResNet. Only 0.5.0 has these records, and only for that benchmark.

// Fails, and logs nothing, if the strides differ. An empty initializer means "glorot_uniform".
Status LogConv2d(ImageShape input, ImageShape output, int64_t stride_height, int64_t stride_width,
                 int64_t filters, std::string_view initializer, bool use_bias,
                 CallSite site = CallSite::Here());

// Fails, and logs nothing, if the shapes differ.
Status LogBatchNorm(ImageShape input, ImageShape output, NumberArgument momentum, NumberArgument epsilon,
                    bool center, bool scale, bool training, CallSite site = CallSite::Here());

Status LogMaxPool(ImageShape input, ImageShape output, CallSite site = CallSite::Here());
Status LogBeginBlock(ImageShape input, std::string_view block_type, CallSite site = CallSite::Here());
Status LogEndBlock(ImageShape output, CallSite site = CallSite::Here());
Status LogProjection(ImageShape input, ImageShape output, CallSite site = CallSite::Here());

// 0.5.0 lets a run log all its epochs at once. A fractional last one says how much of it is trained.
Status LogTrainEpochs(double num_epochs, CallSite site = CallSite::Here());

// Fails, and logs nothing, unless the image is square.
Status LogInputResizeAspectPreserving(int64_t height, int64_t width, double scale_factor,
                                      CallSite site = CallSite::Here());

// Logs tag::kEvalStart or tag::kEvalStop. In 0.5.0, SSD's has the epoch of COCO's 118,287 images and
// the others have no value. Later rounds get the metadata "samples_count" and, given the examples
// of an epoch, "epoch_num", which the rounds before 4.0.0 require.
Status LogEvalEpoch(const Tag<void>& tag, int64_t global_step, int64_t batch_size,
                    int64_t examples_per_epoch = 0, CallSite site = CallSite::Here());

// Logs the accuracy with the number of whole epochs done; in 0.5.0 also with the step.
Status LogEvalAccuracy(NumberArgument accuracy, int64_t global_step, int64_t batch_size,
                       int64_t examples_per_epoch, CallSite site = CallSite::Here());

}  // namespace mlcomply
