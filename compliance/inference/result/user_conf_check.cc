#include <fmt/format.h>

#include <cmath>

#include "compliance/inference/input/user_conf.h"
#include "compliance/inference/result/parts.h"
#include "logger/tags/loadgen_tags.h"

namespace mlcomply::compliance::inference {

void AdviseOnUserConf(const ResultContext& context, const std::string& path) {
  std::optional<std::string> text;
  if (Findings ignored; !Attempt(ignored, [&] { text = ReadBytes(path); }) || !text) return;
  const UserConf conf = ParseUserConf(*text);
  Findings& findings = context.result.findings;
  // The first line that spoils the file hides what the others would do.
  const auto spoiler = std::ranges::find(conf.dropped, true, &UserConf::DroppedLine::spoils_file);
  for (const UserConf::DroppedLine& line : conf.dropped) {
    if (spoiler != conf.dropped.end() && !line.spoils_file) continue;
    findings.push_back(MakeFinding(
        RuleId::kUserConf, {.line = line.line,
                            .message = fmt::format("LoadGen drops {}, since {}",
                                                   line.spoils_file ? "the whole of user.conf for this line"
                                                                    : "this line of user.conf",
                                                   line.cause),
                            .help = line.cure,
                            .excerpt = line.text,
                            .file = path}));
  }
  const std::optional<Scenario> ran = ScenarioOf(context.performance);
  if (!ran || context.run.model == nullptr) return;
  const std::string model = context.run.model->loadgen_name +
                            (context.run.scenario == Scenario::kInteractive ? "-interactive" : "");
  for (const auto& [key, logged_key] :
       {std::pair("min_duration", tag::kEffectiveMinDurationMs.name),
        {"min_query_count", tag::kRequestedMinQueryCount.name},
        {"target_qps", IsStream(*ran) ? "" : tag::kEffectiveTargetQps.name}}) {
    const UserConf::Setting* setting = conf.Find(model, *ran, key);
    const std::optional<double> logged = context.performance[logged_key].ToNumber();
    // LoadGen logs six digits.
    if (setting == nullptr || !logged || std::abs(*logged - setting->value) <= 1e-5 * *logged) continue;
    findings.push_back(MakeFinding(
        RuleId::kUserConf,
        {.key = key,
         .line = setting->line,
         .message = fmt::format("user.conf sets {} to {}, and the run had {}", key, setting->value, *logged),
         .help =
             "submit the file that the run was given; if the harness changes the value, say so in README.md",
         .file = path}));
  }
}

}  // namespace mlcomply::compliance::inference
