#include "compliance/inference/rules/round_rules.h"

#include <algorithm>
#include <span>

#include "base/status.h"
#include "base/yaml/yaml_node.h"

namespace mlcomply::compliance {

// data/models.yaml and data/rounds.yaml, which the build puts into the program.
std::span<const YamlTable> EmbeddedInferenceFiles();

namespace inference {
namespace {

// "5.1", "..6.0", "6.1..".
bool Includes(YamlNode range, Round round) {
  const std::string_view text = range.text();
  const size_t dots = text.find("..");
  const std::string_view first = text.substr(0, dots);
  const std::string_view last = dots == std::string_view::npos ? text : text.substr(dots + 2);
  return (first.empty() || ParseRuleset(Usage::kInference, first).round <= round) &&
         (last.empty() || round <= ParseRuleset(Usage::kInference, last).round);
}

bool IsByRound(YamlNode node) {
  return node.is_map() && node.size() > 0 &&
         node.name(0).text().find_first_not_of("0123456789.") == std::string_view::npos;
}

// A number, or a product of two such as "76.46 * 0.99", which is rounded as the official checker's is.
double ReadNumber(YamlNode node) {
  const std::string_view text = node.text();
  const size_t star = text.find('*');
  const auto left = ParseNumber<double>(text.substr(0, star));
  const auto right = star == std::string_view::npos ? 1 : ParseNumber<double>(text.substr(star + 1));
  if (!left || !right) throw Error(node.where() + ": a number is needed here");
  return *left * *right;
}

Names ReadNames(YamlNode node) {
  Names names;
  if (node.is_scalar()) names.emplace_back(node.text());
  for (size_t i = 0; node.is_list() && i < node.size(); ++i) names.emplace_back(node.element(i).text());
  return names;
}

// The fields of a mapping in one round. Those that it lacks come from `base`.
class Fields {
 public:
  Fields(YamlNode own, Round round, std::optional<YamlNode> base = {})
      : own_(own), base_(base), round_(round) {}

  std::optional<YamlNode> Find(std::string_view name) const {
    std::optional<YamlNode> node = own_.Find(name);
    if (!node && base_) node = base_->Find(name);
    if (!node || !IsByRound(*node)) return node;
    for (size_t i = 0; i < node->size(); ++i) {
      if (Includes(node->name(i), round_)) return node->value(i);
    }
    return std::nullopt;
  }

  std::string Text(std::string_view name) const { return Find(name) ? std::string(Find(name)->text()) : ""; }
  bool Flag(std::string_view name) const { return Text(name) == "true"; }
  Names List(std::string_view name) const { return Find(name) ? ReadNames(*Find(name)) : Names(); }

  std::optional<double> Number(std::string_view name) const {
    if (const auto node = Find(name)) return ReadNumber(*node);
    return std::nullopt;
  }
  int64_t Count(std::string_view name, int64_t otherwise = 0) const {
    return Find(name) ? static_cast<int64_t>(*Number(name)) : otherwise;
  }

  std::vector<std::pair<std::string, YamlNode>> Members(std::string_view name) const {
    std::vector<std::pair<std::string, YamlNode>> members;
    const auto node = Find(name);
    for (size_t i = 0; node && i < node->size(); ++i)
      members.emplace_back(node->name(i).text(), node->value(i));
    return members;
  }

  Round round() const { return round_; }

 private:
  YamlNode own_;
  std::optional<YamlNode> base_;
  Round round_;
};

LimitsByScenario ReadLimits(const Fields& fields, std::string_view name) {
  LimitsByScenario limits;
  for (const auto& [scenario, limit] : fields.Members(name))
    limits[ParseScenario(scenario).value()] = ReadNumber(limit) * kNanosecondsPerMillisecond;
  return limits;
}

std::vector<Metric> ReadMetrics(const Fields& fields, std::string_view name, YamlNode patterns) {
  std::vector<Metric> metrics;
  for (const auto& [metric, node] : fields.Members(name)) {
    const Fields limits(node, fields.round());
    metrics.push_back({metric, Pattern(std::string(patterns.Find(metric).value().text())),
                       limits.Number("min"), limits.Number("max"),
                       limits.Number("test01_percent").value_or(1)});
  }
  return metrics;
}

Model ReadModel(std::string_view name, const Fields& fields, const Fields& common) {
  Model model{.name = std::string(name), .aliases = fields.List("aliases")};
  for (const char* type : {"datacenter", "edge", "datacenter,edge"}) {
    for (const std::string& scenario : fields.List(type)) {
      ScenarioSet& set = model.scenarios[type];
      if (scenario == "Server or Interactive") {
        set.server_or_interactive = true;
      } else {
        set.required.push_back(ParseScenario(scenario).value());
      }
    }
  }
  model.dataset = fields.Count("dataset");
  model.performance_samples = fields.Count("performance_samples", model.dataset);
  model.accuracy_samples = fields.Count("accuracy_samples", model.dataset);
  if (const int64_t count = fields.Count("interactive_accuracy_samples"))
    model.interactive_accuracy_samples = count;
  if (fields.Text("offline_samples") != "none")
    model.offline_samples = fields.Count("offline_samples", model.dataset);
  model.offline_queries = fields.Count("offline_queries", 1);
  model.min_duration_ms = fields.Count("min_duration_ms", common.Count("min_duration_ms"));
  model.equal_issue = fields.Flag("equal_issue");

  model.latency = ReadLimits(fields, "latency_ms");
  if (const auto written = fields.Number("written_latency_ms"))
    model.written_latency = *written * kNanosecondsPerMillisecond;
  model.single_stream_percentile =
      fields.Number("single_stream_percentile").value_or(model.single_stream_percentile);
  model.token_latencies = fields.Flag("token_latencies");
  model.first_token = ReadLimits(fields, "first_token_ms");
  model.output_token = ReadLimits(fields, "output_token_ms");

  for (const std::string& scenario : fields.List("counts_tokens"))
    model.counts_tokens.push_back(ParseScenario(scenario).value());
  model.single_stream_key = fields.Text("single_stream_key");
  model.offline_label = fields.Text("offline_label");
  model.latency_in_seconds = fields.Flag("latency_in_seconds");

  model.accuracy = ReadMetrics(fields, "accuracy", common.Find("metrics").value());
  model.interactive_accuracy = ReadMetrics(fields, "interactive_accuracy", common.Find("metrics").value());
  for (const auto& [folder, stems] : fields.Members("samples_shown"))
    model.samples_shown[folder] = ReadNames(stems);
  model.loadgen_name = fields.Find("loadgen_name") ? fields.Text("loadgen_name") : model.name;
  for (const std::string& token : fields.List("eos_tokens")) model.eos_tokens.push_back(std::stoll(token));
  model.tests = fields.List("tests");
  for (const Fields* source : {&common, &fields}) {
    for (const auto& [test, settings] : source->Members("test_settings")) {
      for (size_t i = 0; i < settings.size() && std::ranges::count(model.tests, test) > 0; ++i)
        model.test_settings[test][std::string(settings.name(i).text())] = settings.value(i).text();
    }
  }
  model.endpoints = fields.Flag("endpoints");
  model.endpoints_score_is_tested = fields.Flag("endpoints_score_is_tested");
  return model;
}

void ReadEndpointsAndPower(const Fields& common, RoundRules& rules) {
  for (const auto& [test, name] : common.Members("endpoints_audits"))
    rules.endpoints_audits[test] = name.text();
  const YamlNode tokens = common.Find("endpoints_output_tokens").value();
  rules.endpoints_output_tokens = {ReadNumber(tokens.element(0)), ReadNumber(tokens.element(1))};
  for (const auto& [key, node] : common.Members("endpoints_keys")) {
    const Fields paths(node, common.round());
    rules.endpoints_keys.push_back({key, paths.List("json"), paths.List("yaml")});
  }
  rules.daemon_versions = common.List("daemon_versions");
  for (const auto& [meter, number] : common.Members("meters"))
    rules.meters[meter] = static_cast<int64_t>(ReadNumber(number));
  rules.two_channel_meter = common.Count("two_channel_meter");
  rules.ranging_errors = common.List("ranging_errors");
  Value::Object sources;
  for (const auto& [file, digest] : common.Members("power_tool_sources"))
    sources.emplace_back(file, digest.text());
  rules.power_tool_sources = std::move(sources);
}

RoundRules ReadRound(Round round) {
  const YamlNode models(EmbeddedInferenceFiles()[0]);
  const Fields common{YamlNode(EmbeddedInferenceFiles()[1]), round};
  RoundRules rules{.ruleset = {Usage::kInference, round},
                   .published = common.Text("published"),
                   .oldest_loadgen = common.Number("oldest_loadgen").value_or(0),
                   .min_duration_ms = common.Count("min_duration_ms"),
                   .max_accuracy_log_bytes = common.Count("max_accuracy_log_bytes"),
                   .separate_trees = common.Flag("separate_trees"),
                   .source_folder = common.Text("source_folder"),
                   .nameplate_power = common.Flag("nameplate_power"),
                   .interactive_logs = common.Flag("interactive_logs"),
                   .statuses = common.List("statuses"),
                   .system_fields = common.List("system_fields"),
                   .system_fields_may_be_empty = common.List("system_fields_may_be_empty"),
                   .network_fields = common.List("network_fields"),
                   .power_fields = common.List("power_fields"),
                   .measurement_fields = common.List("measurement_fields"),
                   .id_adjectives = common.List("id_adjectives"),
                   .id_nouns = common.List("id_nouns")};
  for (const auto& [name, seed] : common.Members("seeds"))
    rules.seeds.push_back({name + "_rng_seed", std::stoull(std::string(seed.text()))});
  if (rules.seeds.empty()) throw Error("rounds.yaml: " + ToString(rules.ruleset) + " has no seeds");
  for (const auto& [part, model] : common.Members("name_parts"))
    rules.name_parts.emplace_back(part, model.text());
  for (size_t i = 0; i < models.size(); ++i) {
    const auto like = models.value(i).Find("like");
    const Fields fields(models.value(i), round, like ? models.Find(like->text()) : std::nullopt);
    if (const auto rounds = fields.Find("rounds"); !rounds || Includes(*rounds, round))
      rules.models.push_back(ReadModel(models.name(i).text(), fields, common));
  }
  ReadEndpointsAndPower(common, rules);
  return rules;
}

}  // namespace

double NumberOf(const Settings& settings, std::string_view key) {
  const auto found = settings.find(key);
  return found == settings.end() ? 0 : ParseNumber<double>(found->second).value_or(0);
}

const Model* RoundRules::FindModel(std::string_view folder, const Value& mapping) const {
  const auto named = [&](std::string_view name) -> const Model* {
    const auto model = std::ranges::find(models, name, &Model::name);
    return model == models.end() ? nullptr : &*model;
  };
  for (const Model& model : models) {
    if (model.name == folder || std::ranges::count(model.aliases, folder) > 0) return &model;
  }
  if (const Value* mapped = mapping.Find(folder); mapped != nullptr && IsTruthy(*mapped))
    return named(TextOf(mapped));
  for (const auto& [part, name] : name_parts) {
    if (Contains(folder, part)) return named(name);
  }
  return nullptr;
}

Names RoundRules::ModelNames() const {
  Names names;
  for (const Model& model : models) names.push_back(model.name);
  return names;
}

const std::vector<RoundRules>& AllRounds() {
  static const std::vector<RoundRules> kRounds = [] {
    std::vector<RoundRules> rounds;
    for (const Round round : RoundsOf(Usage::kInference)) rounds.push_back(ReadRound(round));
    return rounds;
  }();
  return kRounds;
}

const RoundRules& RulesOf(std::string_view round) {
  if (round.empty()) return AllRounds().back();
  return *std::ranges::find(AllRounds(), ParseRuleset(Usage::kInference, round), &RoundRules::ruleset);
}

}  // namespace inference
}  // namespace mlcomply::compliance
