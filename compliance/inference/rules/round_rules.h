// The contents of data/, for one round.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json/value.h"
#include "base/text/pattern.h"
#include "compliance/inference/rules/scenario.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance::inference {

inline constexpr double kNanosecondsPerMillisecond = 1e6;

using Names = std::vector<std::string>;
using LimitsByScenario = std::map<Scenario, double>;  // In nanoseconds.

struct Metric {
  std::string name;
  Pattern pattern;  // It captures the number in a line of accuracy.txt.
  std::optional<double> min{};
  std::optional<double> max{};
  double test01_percent = 1;  // By how much TEST01's two accuracies may differ.
};

struct ScenarioSet {
  std::vector<Scenario> required{};
  bool server_or_interactive = false;  // One of the two is needed, and both are allowed.
};

// Keys of user.conf or audit.config, with their values as they are written there.
using Settings = std::map<std::string, std::string, std::less<>>;

// It is 0 for a key that is not set.
double NumberOf(const Settings& settings, std::string_view key);

struct Model {
  std::string name{};
  std::string loadgen_name{};  // It stands for the model in mlperf.conf and user.conf.
  Names aliases{};
  std::map<std::string, ScenarioSet, std::less<>> scenarios{};  // By system type, for the closed division.

  int64_t dataset = 0;
  int64_t performance_samples = 0;
  int64_t accuracy_samples = 0;
  std::optional<int64_t> interactive_accuracy_samples{};
  std::optional<int64_t> offline_samples{};  // A model without them has no Offline results.
  int64_t offline_queries = 1;
  int64_t min_duration_ms = 0;
  bool equal_issue = false;

  LimitsByScenario latency{};
  std::optional<double>
      written_latency{};  // Server's limit in the written rules, where the checker's differs.
  double single_stream_percentile = 0.9;
  bool token_latencies = false;
  LimitsByScenario first_token{};
  LimitsByScenario output_token{};

  std::vector<Scenario> counts_tokens{};
  std::string single_stream_key{};
  std::string offline_label{};
  bool latency_in_seconds = false;

  std::vector<Metric> accuracy{};
  std::vector<Metric> interactive_accuracy{};
  std::map<std::string, Names> samples_shown{};  // Folders of accuracy/, with the stems of their files.
  Names tests{};
  std::map<std::string, Settings> test_settings{};  // It has each of those tests.
  std::vector<int64_t> eos_tokens{};
  bool endpoints = false;
  bool endpoints_score_is_tested = false;

  const std::vector<Metric>& MetricsOf(Scenario scenario) const {
    return scenario == Scenario::kInteractive && !interactive_accuracy.empty() ? interactive_accuracy
                                                                               : accuracy;
  }
};

struct Seed {
  std::string setting;  // As in user.conf: "qsl_rng_seed".
  uint64_t value;
};

struct EndpointsKey {
  std::string key;
  Names json_paths;
  Names yaml_paths;
};

struct RoundRules {
  Ruleset ruleset{};
  std::vector<Seed> seeds{};
  std::string published{};  // "2025-09"; empty for a round that is still open.
  double oldest_loadgen = 0;
  int64_t min_duration_ms = 0;
  int64_t max_accuracy_log_bytes = 0;
  bool separate_trees = false;
  std::string source_folder{};
  bool nameplate_power = false;
  bool interactive_logs = false;

  std::vector<Model> models{};
  std::vector<std::pair<std::string, std::string>> name_parts{};

  Names statuses{};
  Names system_fields{};
  Names system_fields_may_be_empty{};
  Names network_fields{};
  Names power_fields{};
  Names measurement_fields{};

  std::map<std::string, std::string> endpoints_audits{};
  std::array<double, 2> endpoints_output_tokens{};
  std::vector<EndpointsKey> endpoints_keys{};

  Names daemon_versions{};
  std::map<std::string, int64_t, std::less<>> meters{};
  int64_t two_channel_meter = 0;
  Names ranging_errors{};
  Value power_tool_sources{};

  Names id_adjectives{};
  Names id_nouns{};

  // Gives "results", or in a round with separate trees that one's name.
  const char* TreeOf(const char* part) const { return separate_trees ? part : "results"; }

  // The model that a results folder stands for, or null. `mapping` is an open submission's
  // model_mapping.json.
  const Model* FindModel(std::string_view folder, const Value& mapping = {}) const;
  Names ModelNames() const;
};

// The oldest first.
const std::vector<RoundRules>& AllRounds();

// Reads "6.0", "6.0.0" and "v6.0"; the newest round if `round` is empty. Throws an Error that lists the
// rounds.
const RoundRules& RulesOf(std::string_view round);

}  // namespace mlcomply::compliance::inference
