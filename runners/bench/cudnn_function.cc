#include "runners/bench/cudnn_function.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

#include "base/json/writer.h"
#include "runners/bench/convolution_config.h"
#include "runners/bench/convolution_reference.h"

namespace mlcomply::runners {
namespace {

constexpr double kLongSeconds = 120;

struct Measurement {
  const ConvolutionConfig& config;
  std::string status{};  // It is "ok", "skipped" or "failed".
  std::string cause{};
  std::string engine{};
  std::vector<double> times_ms{};  // Each is the time of one call in a step.

  double median_ms() const {
    std::vector<double> sorted = times_ms;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
  }

  // This is the standard deviation over the mean.
  double noise() const {
    const auto count = static_cast<double>(times_ms.size());
    const double mean = std::reduce(times_ms.begin(), times_ms.end()) / count;
    double squares = 0;
    for (const double time : times_ms) squares += (time - mean) * (time - mean);
    return std::sqrt(squares / std::max(count - 1, 1.0)) / mean;
  }

  double tflops() const { return 2 * CountMultiplications(config.shape) / median_ms() / 1e9; }
};

Measurement Measure(const ConvolutionConfig& config, const CudnnFunctionOptions& options,
                    const ConvolutionDevice& device, std::ostream& notices) {
  if (!device.has_halves && (config.half_data || config.half_sums)) {
    return {config, "skipped", "half precision is not supported on this device"};
  }
  try {
    const ConvolutionData data = MakeConvolutionData(config, options.seed);
    const std::unique_ptr<ConvolutionJob> job = device.make_job(config, data);
    job->Run(1);
    VerifyConvolution(config, data, job->Result());
    const auto calls = static_cast<double>(options.calls_in_step);
    if (const double seconds =
            job->Run(1) * calls * static_cast<double>(options.warmup_steps + options.steps);
        seconds > kLongSeconds) {
      notices << fmt::format(
          "this configuration will take about {:.0f} minutes; lower --num_steps or --num_in_step for less\n",
          seconds / 60);
    }
    for (int64_t step = 0; step < options.warmup_steps; ++step) job->Run(options.calls_in_step);
    Measurement measurement{.config = config, .status = "ok", .engine = job->EngineName()};
    for (int64_t step = 0; step < options.steps; ++step)
      measurement.times_ms.push_back(1e3 * job->Run(options.calls_in_step) / calls);
    return measurement;
  } catch (const std::exception& error) {
    return {config, "failed", error.what()};
  }
}

// The parser drops what follows the last comma, and takes any line with "Error" for a failure.
std::string ForSuperBench(const Measurement& each) {
  if (each.status == "skipped") return fmt::format("[skipped]: {}: {}\n", each.config.text, each.cause);
  const std::string heading = "[function config]: " + each.config.text + "\n";
  if (each.status == "failed") return heading + "Error: " + each.cause + "\n";
  const std::string engine = each.engine.empty() ? "" : "[engine]: " + each.engine + "\n";
  return heading + fmt::format("[raw_data]: {:.6g},\n", fmt::join(each.times_ms, ",")) + engine;
}

std::string AsJson(const Measurement& each, const std::string& device) {
  const bool ok = each.status == "ok";
  const Value::Object fields = {
      {"device", device},
      {"status", each.status},
      {"cause", ok ? Value() : Value(each.cause)},
      {"median_ms", ok ? each.median_ms() : Value()},
      {"noise", ok ? each.noise() : Value()},
      {"tflops", ok ? each.tflops() : Value()},
      {"raw_data", Value::Array(each.times_ms.begin(), each.times_ms.end())},
      {"engine", each.engine.empty() ? Value() : Value(each.engine)},
  };
  return "{\"config\": " + each.config.text + ", " + ToJson(fields).substr(1) + "\n";
}

std::string AsTable(const std::vector<Measurement>& all, const std::string& device) {
  constexpr auto kRow = "{:<16}{:<16}{:<16}{:<7}{:>11}{:>8}{:>10}\n";
  std::string table = "\nOn " + device + ", each result verified before it was timed:\n";
  table += fmt::format(kRow, "pass", "x", "filter", "type", "median ms", "noise", "TFLOP/s");
  for (const Measurement& each : all) {
    const ConvolutionConfig& config = each.config;
    const bool ok = each.status == "ok";
    table += fmt::format(kRow, FunctionName(config.pass).substr(std::string_view("cudnnConvolution").size()),
                         fmt::format("{} ", fmt::join(config.shape.x_dims, "x")),
                         fmt::format("{} ", fmt::join(config.shape.w_dims, "x")),
                         config.half_data ? "half" : "float",
                         ok ? fmt::format("{:.4g}", each.median_ms()) : each.status,
                         ok ? fmt::format("{:.1f}%", 100 * each.noise()) : "-",
                         ok ? fmt::format("{:.3g}", each.tflops()) : "-");
  }
  return table;
}

}  // namespace

bool RunCudnnFunction(const std::vector<ConvolutionConfig>& configs, const CudnnFunctionOptions& options,
                      const ConvolutionDevice& device, std::ostream& out, std::ostream& notices) {
  std::vector<Measurement> all;
  for (const ConvolutionConfig& config : configs) {
    all.push_back(Measure(config, options, device, notices));
    out << (options.json ? AsJson(all.back(), device.name) : ForSuperBench(all.back())) << std::flush;
  }
  if (!options.json) out << AsTable(all, device.name);
  return std::ranges::count(all, "failed", &Measurement::status) == 0;
}

}  // namespace mlcomply::runners
