#include "logger/helpers.h"

#include <fmt/format.h>

#include <cmath>

#include "base/json/writer.h"
#include "logger/core/installed.h"
#include "logger/core/logger.h"

namespace mlcomply {
namespace {

constexpr int64_t kCocoTrainingImages = 118287;
constexpr double kMaxEpochs = 1e6;

// It is empty under the null logger and in later rounds.
std::string_view V05Benchmark() {
  std::string_view benchmark;
  if (!LoggingEnabled()) return benchmark;
  internal::WithLogger([&](internal::Logger& logger, internal::ThreadState&) {
    if (FormatOf(logger.ruleset()) == LineFormat::kV05) benchmark = logger.model().v05_benchmark;
    return Status();
  });
  return benchmark;
}

bool LogsLayers() { return V05Benchmark() == "resnet"; }

Status Refuse(CallSite site, std::string_view reason) {
  return internal::WithLogger([&](internal::Logger& logger, internal::ThreadState&) {
    return logger.Fail(fmt::format("{}:{}: {}", site.file, site.line, reason));
  });
}

std::string FormatShape(ImageShape shape) {
  return fmt::format("({}, {}, {})", shape.height, shape.width, shape.channels);
}

std::string FormatShape(ImageShape input, ImageShape output) {
  return FormatShape(input) + " -> " + FormatShape(output);
}

}  // namespace

Status LogConv2d(ImageShape input, ImageShape output, int64_t stride_height, int64_t stride_width,
                 int64_t filters, std::string_view initializer, bool use_bias, CallSite site) {
  if (!LogsLayers()) return {};
  if (stride_height != stride_width) {
    return Refuse(site,
                  fmt::format("a convolution has the strides {} and {}; 0.5.0 can only log equal strides",
                              stride_height, stride_width));
  }
  Status status = Log(tag::kModelHpConv2dFixedPadding, FormatShape(input, output), {}, site);
  status.Update(Log(tag::kModelHpConv2dFixedPadding,
                    {{"stride", stride_width},
                     {"filters", filters},
                     {"initializer", initializer.empty() ? std::string_view("glorot_uniform") : initializer},
                     {"use_bias", use_bias}},
                    {}, site));
  return status;
}

Status LogBatchNorm(ImageShape input, ImageShape output, NumberArgument momentum, NumberArgument epsilon,
                    bool center, bool scale, bool training, CallSite site) {
  if (!LogsLayers()) return {};
  if (input != output)
    return Refuse(site, "batch norm keeps its input's shape, but got " + FormatShape(input, output));
  return Log(tag::kModelHpBatchNorm,
             {{"shape", FormatShape(input)},
              {"momentum", momentum.ref},
              {"epsilon", epsilon.ref},
              {"center", center},
              {"scale", scale},
              {"training", training}},
             {}, site);
}

Status LogMaxPool(ImageShape input, ImageShape output, CallSite site) {
  return LogsLayers() ? Log(tag::kModelHpInitialMaxPool, FormatShape(input, output), {}, site) : Status();
}

Status LogBeginBlock(ImageShape input, std::string_view block_type, CallSite site) {
  if (!LogsLayers()) return {};
  Status status = Log(tag::kModelHpBeginBlock, {{"block_type", block_type}}, {}, site);
  status.Update(Log(tag::kModelHpResnetTopology, " Block Input: " + FormatShape(input), {}, site));
  return status;
}

Status LogEndBlock(ImageShape output, CallSite site) {
  return LogsLayers() ? Log(tag::kModelHpEndBlock, " Block Output: " + FormatShape(output), {}, site)
                      : Status();
}

Status LogProjection(ImageShape input, ImageShape output, CallSite site) {
  return LogsLayers() ? Log(tag::kModelHpProjectionShortcut, FormatShape(input, output), {}, site) : Status();
}

Status LogTrainEpochs(double num_epochs, CallSite site) {
  if (!LoggingEnabled()) return {};
  if (!(num_epochs >= 0 && num_epochs <= kMaxEpochs)) {
    return Refuse(site,
                  fmt::format("cannot log {} epochs; give a number from 0 to {}", num_epochs, kMaxEpochs));
  }
  Status status;
  const auto whole = static_cast<int64_t>(num_epochs);
  for (int64_t epoch = 0; epoch < whole; ++epoch) status.Update(Log(tag::kTrainEpoch, epoch, {}, site));
  if (const double rest = num_epochs - static_cast<double>(whole); rest > 0) {
    const std::string last = fmt::format("{}, but this epoch only has {}% of the examples of a normal epoch",
                                         whole, FormatFloat(100 * rest));
    status.Update(Log(tag::kTrainEpoch, last, {}, site));
  }
  return status;
}

Status LogInputResizeAspectPreserving(int64_t height, int64_t width, double scale_factor, CallSite site) {
  if (!LoggingEnabled()) return {};
  if (height != width) {
    return Refuse(site, fmt::format("an image is {} high and {} wide; only square images can be logged",
                                    height, width));
  }
  const double side = static_cast<double>(height) * scale_factor;
  if (!(side >= 0 && side < 1e15)) return Refuse(site, fmt::format("{} is no scale factor", scale_factor));
  return Log(tag::kInputResizeAspectPreserving, {{"min", static_cast<int64_t>(side)}}, {}, site);
}

Status LogEvalEpoch(const Tag<void>& tag, int64_t global_step, int64_t batch_size, int64_t examples_per_epoch,
                    CallSite site) {
  const int64_t samples = global_step * batch_size;
  if (V05Benchmark() == "ssd") return Log(tag, {{"epoch", samples / kCocoTrainingImages}}, site);
  if (examples_per_epoch < 1 || !V05Benchmark().empty()) return Log(tag, {{"samples_count", samples}}, site);
  return Log(tag, {{"epoch_num", samples / examples_per_epoch}, {"samples_count", samples}}, site);
}

Status LogEvalAccuracy(NumberArgument accuracy, int64_t global_step, int64_t batch_size,
                       int64_t examples_per_epoch, CallSite site) {
  if (!LoggingEnabled()) return {};
  if (examples_per_epoch < 1) return Refuse(site, "examples_per_epoch must be at least 1");
  const int64_t samples = global_step * batch_size;
  Status status = Log(tag::kEvalAccuracy, accuracy,
                      {{"epoch_num", samples / examples_per_epoch}, {"samples_count", samples}}, site);
  status.Update(
      Log(tag::kEvalIterationAccuracy, {{"iteration", global_step}, {"value", accuracy.ref}}, {}, site));
  return status;
}

}  // namespace mlcomply
