#include "compliance/inference/input/endpoints.h"

#include "compliance/inference/input/files.h"
#include "compliance/inference/input/python_values.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {
namespace {

// Follows a path such as "latency.percentiles.99.0". A member's name may have dots, and the longest one wins.
// "99.0" also finds "99".
const Value* FindPath(const Value& root, std::string_view path) {
  const Value* value = &root;
  while (!path.empty()) {
    if (value->As<Value::Object>() == nullptr)
      return path == "0" && value->As<Value::Array>() == nullptr && !value->is_null() ? value : nullptr;
    size_t size = path.size();
    while (size != std::string_view::npos && value->Find(path.substr(0, size)) == nullptr)
      size = path.rfind('.', size - 1);
    if (size == std::string_view::npos) return nullptr;
    value = value->Find(path.substr(0, size));
    path.remove_prefix(std::min(size + 1, path.size()));
  }
  const bool scalar = value->ToNumber() || value->As<std::string>() != nullptr;
  return scalar || IsTruthy(*value) ? value : nullptr;
}

void Add(DetailLog& log, std::string_view key, const Value& value) {
  if (log.first_records.try_emplace(std::string(key), Record{std::string(key), value}).second) ++log.records;
}

DetailLog Translate(const std::string& path, const Value& json, const Value& config,
                    const RoundRules& rules) {
  DetailLog log{.path = path, .endpoints = true};
  for (const EndpointsKey& wanted : rules.endpoints_keys) {
    for (const auto& [source, paths] :
         {std::pair(&json, &wanted.json_paths), {&config, &wanted.yaml_paths}}) {
      for (const std::string& each : *paths) {
        if (const Value* value = FindPath(*source, each)) Add(log, wanted.key, *value);
      }
    }
  }
  return log;
}

void AddThroughput(DetailLog& log) {
  const double count = log[tag::kGeneratedQueryCount.name].ToNumber().value_or(0);
  const double duration = log[tag::kGeneratedQueryDuration.name].ToNumber().value_or(0);
  if (count == 0 || duration == 0) return;
  const bool offline = ParseScenario(TextOf(&log[tag::kEffectiveScenario.name])) == Scenario::kOffline;
  Add(log, offline ? tag::kResultSamplesPerSecond.name : tag::kResultCompletedSamplesPerSec.name,
      count / (duration / 1e9));
}

// A model may be scored on several data sets, whose sizes add up.
void AddScores(const Value& results, DetailLog& log) {
  const auto malformed = [&] {
    return InputError(RuleId::kMalformedJson,
                      {.message = "accuracy_scores is not a list of objects with whole sample counts",
                       .help = "give the file as the endpoints client wrote it",
                       .file = log.path});
  };
  const Value* scores = results.Find("accuracy_scores");
  if (scores == nullptr) return;
  if (scores->As<Value::Array>() == nullptr) throw malformed();
  std::optional<double> samples;
  for (const Value& entry : *scores->As<Value::Array>()) {
    if (entry.As<Value::Object>() == nullptr) throw malformed();
    if (const Value* score = entry.Find("score"); score != nullptr && !score->is_null())
      Add(log, log.Find("accuracy_score") == nullptr ? "accuracy_score" : "further_accuracy_score", *score);
    if (const Value* type = FindPath(entry, "dataset_type"); type != nullptr && TextOf(type) != "accuracy")
      continue;
    const Value* count = FindPath(entry, "total_samples");
    if (count == nullptr) count = FindPath(entry, "response_counts.issued");
    if (count == nullptr) continue;
    if (!ToInteger(*count)) throw malformed();
    samples = samples.value_or(0) + static_cast<double>(*ToInteger(*count));
  }
  if (samples) Add(log, tag::kEffectiveAccuracySampleCount.name, ToInteger(*samples).value_or(-1));
}

Value ReadRequired(const std::string& path) {
  if (std::optional<Value> json = ReadJsonObject(path)) return std::move(*json);
  throw MissingFile(path, "add it, or LoadGen's logs in performance/run_1/ and accuracy/");
}

}  // namespace

EndpointsLogs ReadEndpoints(const std::string& folder, const RoundRules& rules) {
  std::optional<Value> config = ReadYaml(folder + "/config.yaml");
  if (!config) config = ReadYaml(folder + "/config.yml").value_or(Value());
  const std::string summary = folder + "/performance/result_summary.json";
  const std::string accuracy = folder + "/accuracy/accuracy_results.json";
  DetailLog performance = Translate(summary, ReadRequired(summary), *config, rules);
  AddThroughput(performance);
  const Value results = ReadRequired(accuracy);
  EndpointsLogs logs{std::move(performance), Translate(accuracy, results, *config, rules)};
  AddScores(results, logs.accuracy);
  return logs;
}

}  // namespace mlcomply::compliance::inference
