#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "compliance/inference/input/accuracy_log.h"
#include "compliance/inference/verify/conclusion.h"

namespace mlcomply::compliance::inference {
namespace {

// The official script never looks at the first token here.
bool EndsTwiceIn(std::string_view data, size_t width, int64_t token) {
  std::string ending(2 * width, 0);
  std::memcpy(ending.data(), &token, width);
  std::memcpy(ending.data() + width, &token, width);
  return data.size() >= 3 * width && data.ends_with(ending);
}

}  // namespace

Verification VerifyTokens(const std::string& test_log, const Model& model, bool offline, size_t size) {
  constexpr int64_t kOfficialEos = 2;
  int64_t responses = 0;
  int64_t wrong_first = 0;
  int64_t padded = 0;
  int64_t padded_with_own = 0;
  int64_t miscounted = 0;
  ReadResponses(test_log, [&](const Response& response) {
    const std::string data = DecodeHex(response.data, test_log);
    const auto count = static_cast<size_t>(response.token_count.value_or(-1));
    const std::string first = DecodeHex(response.first_token.value_or(""), test_log);
    ++responses;
    if (!offline && (!response.first_token || first.size() % size != 0 ||
                     !(data.starts_with(first) || first.starts_with(data))))
      ++wrong_first;
    if (EndsTwiceIn(data, size, kOfficialEos)) ++padded;
    if (std::ranges::any_of(model.eos_tokens, [&](int64_t token) { return EndsTwiceIn(data, size, token); }))
      ++padded_with_own;
    if (!response.token_count || data.size() != count * size) ++miscounted;
  });
  const auto of_all = [&](int64_t count, std::string_view fault) {
    return count == 0 ? "" : fmt::format("{} of its {} responses {}", count, responses, fault);
  };
  const auto word = [](int64_t faults) { return faults == 0 ? "True" : "False"; };
  Verification verification{
      .advice = responses == 0 ? "its log has no response, so nothing was checked"
                               : of_all(padded_with_own, "end in two or more of the model's own EOS tokens")};
  for (const std::string& failure :
       {of_all(padded, "end in two or more EOS tokens"),
        of_all(miscounted,
               fmt::format("have another length than their token_count, at {} bits a token", 8 * size)),
        of_all(wrong_first, "do not begin with the token that was reported as the first")}) {
    if (!failure.empty()) verification.failure = failure;
  }
  verification.text = fmt::format(
      "First token check pass: {}\nEOS check pass: {}\nSample length check pass: {}\nTEST06 verification "
      "{}\n",
      offline ? "Skipped" : word(wrong_first), word(padded), word(miscounted),
      verification.passed() ? "complete" : "failed");
  return verification;
}

Verification VerifyScore(const std::string& output, const Model& model) {
  const Metric& metric = model.accuracy.front();
  const double threshold = NumberOf(model.test_settings.at("TEST07"), "test07_accuracy_threshold");
  for (const std::string_view line : SplitLines(output)) {
    const std::optional<double> score = ParseNumber<double>(metric.pattern.Capture(line).value_or(""));
    if (!score) continue;
    return Conclude(fmt::format("{}\nscore = {}\nthreshold = {}\n", output, *score, threshold),
                    *score >= threshold ? ""
                                        : fmt::format("its {} is {}, and must be at least {}", metric.name,
                                                      *score, threshold));
  }
  return Conclude("", "its accuracy.txt gives no " + metric.name);
}

Verification VerifyLength(const std::string& test_log, const Model& model) {
  constexpr size_t kDigitsPerToken = 8;
  const Settings& settings = model.test_settings.at("TEST09");
  const double least = NumberOf(settings, "test09_min_output_tokens");
  const double most = NumberOf(settings, "test09_max_output_tokens");
  std::vector<double> lengths;
  ReadResponses(test_log, [&](const Response& response) {
    const size_t tokens = response.data.size() / kDigitsPerToken;
    lengths.push_back(static_cast<double>(tokens));
  });
  if (lengths.empty()) return Conclude("", "its log has no response");
  const auto count = static_cast<double>(lengths.size());
  double mean = 0;
  double variance = 0;
  for (const double length : lengths) mean += length;
  mean /= count;
  for (const double length : lengths) variance += (length - mean) * (length - mean) / count;
  return Conclude(fmt::format("responses = {}\nmean tokens = {:.2f}\nfewest tokens = {}\nmost tokens = "
                              "{}\ndeviation = {:.2f}\nallowed mean = {} to {}\n",
                              count, mean, std::ranges::min(lengths), std::ranges::max(lengths),
                              std::sqrt(variance), least, most),
                  least <= mean && mean <= most
                      ? ""
                      : fmt::format("its responses have {:.2f} tokens on average, and must have {} to {}",
                                    mean, least, most));
}

}  // namespace mlcomply::compliance::inference
