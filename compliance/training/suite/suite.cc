#include <algorithm>
#include <map>

#include "compliance/training/live/live_checker.h"
#include "compliance/training/suite/commands.h"

namespace mlcomply::compliance::training {
namespace {

class Training : public Suite {
 public:
  std::vector<std::string_view> usages() const override { return {"training", "hpc", "demo"}; }
  std::span<const Option> options() const override { return option::kOfTraining; }

  Command Find(std::string_view command) const override {
    const std::map<std::string_view, Command> commands = {
        {"check", RunCheck}, {"score", RunScore},     {"audit", RunAudit},       {"plan", RunPlan},
        {"show", RunShow},   {"compare", RunCompare}, {"assemble", RunAssemble}, {"pack", RunPack},
        {"rules", RunRules}, {"tags", RunTags}};
    return commands.contains(command) ? commands.at(command) : nullptr;
  }

  bool HasBenchmark(const std::string& name, const Request& request) const override {
    const RuleBook& book = RuleBook::Builtin();
    return !request.Has(option::kOut) && std::ranges::any_of(book.rulesets(), [&](Ruleset each) {
      return book.FindBenchmark(each, name) != nullptr;
    });
  }

  std::vector<std::string> OwnFindingIds(const Request& request) const override {
    std::vector<std::string> ids;
    if (!request.Has(option::kRules)) return ids;
    const RuleBook book = RuleBook::Builtin().With(request.Texts(option::kRules));
    for (const Ruleset ruleset : book.rulesets()) {
      for (const RoundRules::Line& line : book.Select(ruleset, 2).lines()) {
        if (!line.rule->advice.empty()) ids.push_back(line.rule->advice);
      }
    }
    return ids;
  }

  std::unique_ptr<LiveChecker> MakeLiveChecker(const Request& request) const override {
    return MakeTrainingLiveChecker(Checker(CheckOptionsOf(request)));
  }
};

}  // namespace

const Suite& TheSuite() {
  static const Training kSuite;
  return kSuite;
}

CheckOptions CheckOptionsOf(const Request& request) {
  return {.usage = request.Text(option::kUsage),
          .ruleset = request.Text(option::kRuleset),
          .level = static_cast<int>(request.Number(option::kLevel).value_or(2)),
          .werror = request.Has(option::kWerror),
          .strict = request.Has(option::kStrict),
          .rules = request.Texts(option::kRules),
          .config = request.Text(option::kConfig),
          .partial = request.Has(option::kPartial)};
}

AuditOptions AuditOptionsOf(const Request& request, Reply& reply) {
  AuditOptions options{
      .rcp_bypass = request.Has(option::kRcpBypass),
      .seed_checker_bypass = request.Has(option::kSeedBypass),
      .reading = {request.Has(option::kBertTrainSamples) || request.Has(option::kRcpBertTrainSamples),
                  option::JobsOf(request), reply.progress()},
      .top_level_params = !request.Has(option::kNoTopLevelParams),
      .rcp = {.prune = request.Text(option::kRcpPass) != "full_rcps",
              .convex = request.Text(option::kRcpPass) == "convex_rcps",
              .committee_factor = request.Number(option::kCommitteeFactor),
              .committee_factor_from_file = request.Has(option::kCommitteeFactors)}};
  for (const std::string& path : request.Texts(option::kCustomRcps))
    std::ranges::move(LoadReferenceRuns(path), std::back_inserter(options.rcp.custom));
  return options;
}

Answer InferredFrom(std::string grounds, const Request& request, Answer answer) {
  if (!request.Has(option::kRuleset) && !request.Has(option::kConfig) &&
      request.Text(option::kUsage) != "demo")
    answer.inferred_from = std::move(grounds);
  return answer;
}

}  // namespace mlcomply::compliance::training
