// log_samples helpers|values: logs what compare_test.py also logs with the official packages.
#include <bit>
#include <cmath>
#include <random>

#include "logger/helpers.h"
#include "logger/scoped_logger.h"

namespace mlcomply {
namespace {

void LogHelpers() {
  const ScopedLogger guard(true, "resnet50_v1.5");
  const ImageShape large{112, 112, 64};
  const ImageShape small{56, 56, 256};
  LogConv2d(large, small, 2, 2, 256, "truncated_normal", false);
  LogBatchNorm(small, small, 0.9, 1e-5, true, false, true);
  LogMaxPool(large, small);
  LogBeginBlock(large, "bottleneck_block");
  LogProjection(large, small);
  LogEndBlock(small);
}

void LogValues() {
  static constexpr Tag<Any> kSample{"sample"};
  const ScopedLogger guard(true, "bert");
  std::mt19937_64 bits(1);
  for (int i = 0; i < 20000; ++i) {
    Log(kSample, std::bit_cast<double>(bits()));
    Log(kSample, static_cast<double>(bits() % 1000) * std::pow(10.0, i % 50 - 25));
  }
  for (char c = 0; c < 127; ++c)
    Log(kSample, std::string{c, '\x7f'} + "é€😀", {{"nested", Value(Value::Array{nullptr, 1.0, INFINITY})}});
}

}  // namespace
}  // namespace mlcomply

int main(int argc, char** argv) {
  argc == 2 && std::string_view(argv[1]) == "helpers" ? mlcomply::LogHelpers() : mlcomply::LogValues();
}
