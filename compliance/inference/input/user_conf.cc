#include "compliance/inference/input/user_conf.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/text/near_miss.h"

namespace mlcomply::compliance::inference {
namespace {

const std::vector<std::string>& KnownKeys() {
  static const std::vector<std::string> kKeys = {"accuracy_log_rng_seed",
                                                 "accuracy_log_sampling_target",
                                                 "accuracy_sample_count_override",
                                                 "coalesce_queries",
                                                 "infer_token_latencies",
                                                 "max_async_queries",
                                                 "max_duration",
                                                 "max_query_count",
                                                 "min_duration",
                                                 "min_query_count",
                                                 "mode",
                                                 "performance_issue_same",
                                                 "performance_issue_same_index",
                                                 "performance_issue_unique",
                                                 "performance_sample_count_override",
                                                 "print_timestamps",
                                                 "sample_concatenate_permutation",
                                                 "samples_per_query",
                                                 "target_latency",
                                                 "target_latency_percentile",
                                                 "target_qps",
                                                 "token_latency_scaling_factor",
                                                 "tpot_latency",
                                                 "ttft_latency",
                                                 "use_token_latencies"};
  return kKeys;
}

// LoadGen reads all but the rates and the percentiles as whole numbers, of which 6e5 gives 6.
std::optional<double> ReadValue(const std::string& word, std::string_view name) {
  char* end = nullptr;
  const auto whole = static_cast<double>(std::strtoull(word.c_str(), &end, 0));
  const std::optional<double> real = ParseNumber<double>(word);
  if (!real && end != word.data() + word.size()) return std::nullopt;
  const bool is_real =
      name.ends_with("target_qps") || name.ends_with("percentile") || name.ends_with("Stream.target_latency");
  return is_real && real ? *real : whole;
}

// Returns the cause and the cure, or nothing for a name that LoadGen looks up.
std::optional<std::pair<std::string, std::string>> FaultOfName(const std::string& name) {
  const size_t last = name.rfind('.');
  const size_t first = last == std::string::npos || last == 0 ? std::string::npos : name.rfind('.', last - 1);
  if (name.starts_with(kByteOrderMark))
    return {{"it begins with a byte order mark", "save the file without one"}};
  if (first == std::string::npos)
    return {{"its name lacks a part", "write MODEL.SCENARIO.KEY, with * for any model or scenario"}};
  const std::string scenario = name.substr(first + 1, last - first - 1);
  const std::string key = name.substr(last + 1, 100);
  if (const auto known = ParseScenario(scenario);
      scenario != "*" && (!known || ScenarioName(LoadGenScenario(*known)) != scenario))
    return {{"LoadGen has no such scenario",
             "write Offline, Server, SingleStream or MultiStream; Interactive is Server"}};
  if (std::ranges::count(KnownKeys(), key) > 0) return std::nullopt;
  const std::string* meant =
      FindNearMiss(key, KnownKeys(), [](const std::string& each) { return std::string_view(each); });
  if (meant == nullptr && key.size() > 8 && NearestName(key, KnownKeys()).starts_with(key.substr(0, 8)))
    meant = &NearestName(key, KnownKeys());
  return {{"LoadGen reads no such key from this file",
           meant != nullptr ? "correct it; the nearest key is " + *meant : "remove the line"}};
}

}  // namespace

const UserConf::Setting* UserConf::Find(std::string_view model, Scenario scenario,
                                        std::string_view key) const {
  for (const std::string_view scenario_part :
       {ScenarioName(LoadGenScenario(scenario)), std::string_view("*")}) {
    for (const std::string_view model_part : {model, std::string_view("*")}) {
      const auto found = settings.find(fmt::format("{}.{}.{}", model_part, scenario_part, key));
      if (found != settings.end()) return &found->second;
    }
  }
  return nullptr;
}

UserConf ParseUserConf(std::string_view text) {
  constexpr size_t kMaxDropped = 20;
  UserConf conf;
  int64_t number = 0;
  bool spoilt = false;
  for (const std::string_view line : Split(text, '\n')) {
    ++number;
    const auto drop = [&](std::string cause, std::string cure, bool spoils_file) {
      spoilt = spoilt || spoils_file;
      if (conf.dropped.size() < kMaxDropped)
        conf.dropped.push_back({number, std::string(Strip(line).substr(0, 200)), std::move(cause),
                                std::move(cure), spoils_file});
    };
    std::istringstream words{std::string(line)};
    std::string name;
    std::string equals;
    if (!(words >> name) || name == "#") continue;
    words >> equals;
    if (!equals.empty() && equals != "#" && equals != "=") {
      drop("its second word is not =",
           name.starts_with(kByteOrderMark) ? "save the file without a byte order mark"
                                            : "put spaces around = and after #",
           true);
      continue;
    }
    std::optional<double> value;
    bool numbers = true;
    for (std::string word; equals == "=" && numbers && words >> word;)
      numbers = (value = ReadValue(word, name)).has_value();
    if (!numbers) {
      drop("something other than a number follows the =",
           "give only the number, and put a comment on a line of its own", true);
    } else if (!value) {
      if (!name.starts_with('#'))
        drop("it has no value", "write NAME = VALUE, with spaces around the =", false);
    } else if (auto fault = FaultOfName(name)) {
      if (!name.starts_with('#')) drop(std::move(fault->first), std::move(fault->second), false);
    } else {
      conf.settings.insert_or_assign(name, UserConf::Setting{*value, number});
    }
  }
  if (spoilt) conf.settings.clear();
  return conf;
}

}  // namespace mlcomply::compliance::inference
