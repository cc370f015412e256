#include <fmt/format.h>

#include <map>

#include "compliance/inference/check.h"
#include "compliance/inference/live/live_checker.h"
#include "compliance/inference/log/log_context.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/inference/suite/commands.h"
#include "compliance/suite/tag_names.h"
#include "logger/tags/registry.h"

namespace mlcomply::compliance::inference {
namespace {

// Throws an Error for a model that the round lacks.
std::pair<const RoundRules&, const Model*> NamedModel(const Request& request) {
  const std::string name = request.operands.empty() ? "" : request.operands[0];
  const RoundRules& rules = NewestRoundWith(name, request.Text(option::kRuleset));
  return {rules, name.empty() ? nullptr : &RequireModel(name, rules)};
}

void RunRules(const Request& request, Reply& reply) {
  const auto [rules, model] = NamedModel(request);
  reply.Give(AnswerOfRules(rules, model));
}

// LoadGen has the same keys for every model and round, but a misspelt one is still refused.
void RunTags(const Request& request, Reply& reply) {
  NamedModel(request);
  std::string text = fmt::format("{:<52}VALUE\n", "KEY");
  for (const TagInfo* tag : LoadGenTags()) text += fmt::format("{:<52}{}\n", tag->name, TypeNameOf(*tag));
  reply.Give({.is_verdict = false, .headline = std::move(text)});
}

class Inference : public Suite {
 public:
  Inference() {
    for (const auto& [each, member] : kAuditSwitches) options_.push_back(each);
  }

  std::vector<std::string_view> usages() const override { return {"inference"}; }
  std::span<const Option> options() const override { return options_; }

  Command Find(std::string_view command) const override {
    const std::map<std::string_view, Command> commands = {
        {"check", RunCheck}, {"audit", RunAudit},     {"plan", RunPlan},
        {"show", RunShow},   {"compare", RunCompare}, {"assemble", RunAssemble},
        {"pack", RunPack},   {"rules", RunRules},     {"tags", RunTags}};
    return commands.contains(command) ? commands.at(command) : nullptr;
  }

  bool ClaimsPath(const std::string& path) const override { return IsInference(path); }

  bool HasBenchmark(const std::string& name, const Request& /*request*/) const override {
    return NewestRoundWith(name, "").FindModel(name) != nullptr;
  }

  std::unique_ptr<LiveChecker> MakeLiveChecker(const Request& request) const override {
    return MakeLoadGenChecker(OptionsOf(request), request.Texts(option::kLoadGenLog));
  }

 private:
  std::vector<Option> options_ = {option::kModel,      option::kScenario,     option::kComplianceTest,
                                  option::kSubmitter,  option::kLoadGenLog,   option::kQps,
                                  option::kSystemType, option::kMeasurements, option::kDtype};
};

}  // namespace

const Suite& TheSuite() {
  static const Inference kSuite;
  return kSuite;
}

Options OptionsOf(const Request& request, Reply* reply) {
  Options options{.ruleset = request.Text(option::kRuleset),
                  .werror = request.Has(option::kWerror),
                  .strict = request.Has(option::kStrict),
                  .partial = request.Has(option::kPartial),
                  .submitter = request.Text(option::kSubmitter),
                  .model = request.Text(option::kModel),
                  .scenario = request.Text(option::kScenario),
                  .division = request.Text(option::kDivision),
                  .compliance_test = request.Text(option::kComplianceTest),
                  .previous = request.Texts(option::kPrevious)};
  const std::string dtype = request.Text(option::kDtype);
  options.token_bytes = dtype == "int64" ? 8 : dtype == "int16" ? 2 : 4;
  for (const auto& [each, member] : kAuditSwitches) options.*member = request.Has(each);
  if (reply != nullptr) options.jobs = option::JobsOf(request), options.progress = reply->progress();
  Validate(options);
  return options;
}

}  // namespace mlcomply::compliance::inference
