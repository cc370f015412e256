#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <span>

#include "compliance/inference/input/accuracy_log.h"
#include "compliance/inference/input/files.h"
#include "compliance/inference/verify/conclusion.h"

namespace mlcomply::compliance::inference {
namespace {

using Floats = std::span<const float>;

// A response begins with a time's index and a query's, which pair it with the other run's.
constexpr size_t kIndices = 2;

InputError Misshapen(const std::string& path) {
  return {RuleId::kAccuracyLog,
          {.message = "a response does not have the indices and the predictions that TEST08 compares",
           .help = "give LoadGen the responses in the reference implementation's layout",
           .file = path}};
}

std::vector<float> DecodeFloats(std::string_view hex, const std::string& path) {
  const std::string bytes = DecodeHex(hex, path);
  std::vector<float> numbers(bytes.size() / sizeof(float));
  if (numbers.size() < kIndices || bytes.size() % sizeof(float) != 0) throw Misshapen(path);
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  if (!std::isfinite(numbers[0]) || !std::isfinite(numbers[1])) throw Misshapen(path);
  return numbers;
}

std::pair<float, float> KeyOf(std::string_view hex, const std::string& path) {
  const std::vector<float> indices = DecodeFloats(hex.substr(0, 2 * sizeof(float) * kIndices), path);
  return {std::trunc(indices[0]), std::trunc(indices[1])};
}

double NormalisedEntropy(Floats predictions, Floats labels, Floats weights) {
  const auto clip = [](double p) {
    return static_cast<double>(std::clamp(static_cast<float>(p), 1e-7F, static_cast<float>(1 - 1e-7)));
  };
  const auto entropy = [](double y, double p) { return -(y * std::log(p) + (1 - y) * std::log(1 - p)); };
  double total = 0;
  double cross = 0;
  double positive = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    total += weights[i];
    cross += weights[i] * entropy(clip(labels[i]), clip(predictions[i]));
    positive += weights[i] * clip(labels[i]);
  }
  return total == 0 ? 0 : cross / (total * entropy(clip(positive / total), clip(positive / total)));
}

}  // namespace

Verification VerifyEntropy(const std::string& accuracy_log, const std::string& test_log) {
  constexpr double kTolerance = 0.001;
  struct Query {
    std::vector<std::vector<float>> tested;
    std::vector<double> changes;  // It stays empty unless the accuracy run has the query.
  };
  std::map<std::pair<float, float>, Query> queries;
  int64_t tested = 0;
  int64_t entries = 0;
  ReadResponses(test_log, [&](const Response& response) {
    ++tested;
    queries[KeyOf(response.data, test_log)].tested.push_back(DecodeFloats(response.data, test_log));
  });
  ReadResponses(accuracy_log, [&](const Response& response) {
    ++entries;
    const auto query = queries.find(KeyOf(response.data, accuracy_log));
    if (query == queries.end()) return;
    const std::vector<float> numbers = DecodeFloats(response.data, accuracy_log);
    const size_t count = (numbers.size() - kIndices) / 3;
    if (numbers.size() != kIndices + 3 * count + 1 || numbers.back() != static_cast<float>(count))
      throw Misshapen(accuracy_log);
    const auto part = [&](size_t i) { return Floats(numbers).subspan(kIndices + i * count, count); };
    const double expected = NormalisedEntropy(part(0), part(1), part(2));
    query->second.changes.clear();
    for (const std::vector<float>& predictions : query->second.tested) {
      if (predictions.size() != kIndices + count) throw Misshapen(test_log);
      const double found = NormalisedEntropy(Floats(predictions).subspan(kIndices), part(1), part(2));
      query->second.changes.push_back(found == expected ? 0 : std::abs((found - expected) / expected));
    }
  });
  int64_t paired = 0;
  int64_t differing = 0;
  int64_t undefined = 0;
  for (const auto& [key, query] : queries) {
    paired += std::ssize(query.changes);
    differing += std::ranges::count_if(query.changes, [](double change) { return change > kTolerance; });
    undefined += std::ranges::count_if(query.changes, [](double change) { return std::isnan(change); });
  }
  std::string failure = tested == 0 ? "its log has no response" : "";
  if (paired < tested)
    failure =
        fmt::format("{} of its {} responses are to no query of the accuracy run", tested - paired, tested);
  if (differing > 0)
    failure = fmt::format("the entropy of {} of its {} responses is over 0.1% from the accuracy run's",
                          differing, tested);
  Verification verification =
      Conclude(fmt::format("num_acc_log_entries = {}\nnum_perf_log_entries = {}\nnum_matched = "
                           "{}\nnum_unmatched = {}\nnum_ne_mismatch = {}\n",
                           entries, tested, paired, tested - paired, differing),
               std::move(failure));
  if (undefined > 0)
    verification.advice =
        fmt::format("{} of its {} responses hold NaN, which the official script passes", undefined, tested);
  return verification;
}

}  // namespace mlcomply::compliance::inference
