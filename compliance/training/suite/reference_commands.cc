#include <fmt/format.h>

#include "compliance/suite/tag_names.h"
#include "compliance/training/log/ruleset_choice.h"
#include "compliance/training/score/rcp_advice.h"
#include "compliance/training/suite/commands.h"
#include "compliance/training/suite/rule_sheet.h"
#include "logger/tags/registry.h"

namespace mlcomply::compliance::training {
namespace {

std::string_view OrDash(std::string_view name) { return name.empty() ? "-" : name; }

std::string TagRow(std::string_view name, std::string_view type, std::string_view kind,
                   std::string_view other_name) {
  return fmt::format("{:<44}{:<9}{:<10}{}\n", OrDash(name), type, kind, OrDash(other_name));
}

}  // namespace

void RunRules(const Request& request, Reply& reply) {
  const std::string benchmark = request.operands.empty() ? "" : request.operands[0];
  const std::string division = request.Text(option::kDivision);
  if (division == "network") throw Error("Training has no network division; give closed or open");
  const Checker checker(CheckOptionsOf(request));
  const RuleBook& book = checker.book();
  const Ruleset ruleset =
      benchmark.empty() ? checker.candidates().front() : NewestRulesetWith(checker, benchmark);
  const RoundRules& rules = book.Select(ruleset, checker.options().level);
  std::string text = RenderRuleSheet(rules, book.FindBenchmark(ruleset, benchmark), division);
  for (const ReferenceRuns& runs :
       BuiltinReferencePoints(ruleset, division == "open" ? "" : benchmark).batches) {
    for (const Finding& finding : CheckReferenceRuns(runs, benchmark, rules))
      text += fmt::format("\nadvice[{}]: {}\n", finding.rule, finding.message);
  }
  reply.Give({.is_verdict = false, .headline = std::move(text)});
  for (const RuleFileHead* file : book.added_files()) {
    if (!Covers(file->rounds, ruleset) || (!file->benchmark.empty() && file->benchmark != benchmark))
      reply.Notify(file->file + " is not shown: it is for another benchmark, or not for " +
                   ToString(ruleset));
  }
}

void RunTags(const Request& request, Reply& reply) {
  static constexpr std::array kKindNames = {"point", "start", "end"};
  const bool any_model = request.operands.empty();
  const Model everything;
  const Model& model = any_model ? everything : FindModel(request.operands[0]);
  const LineFormat format =
      FormatOf(ChooseRuleset(model, request.Text(option::kUsage), request.Text(option::kRuleset)));
  const bool whole_registry = any_model && !request.Has(option::kRuleset);
  const bool v05 = format == LineFormat::kV05;
  std::string text = TagRow(v05 ? "KEY IN 0.5.0" : "KEY FROM 0.6.0 ON", "VALUE", "KIND",
                            v05 ? "KEY FROM 0.6.0 ON" : "KEY IN 0.5.0");
  for (const TagInfo* tag : BuiltinTags()) {
    const bool in_round =
        !tag->NameIn(format).empty() && (!v05 || any_model || model.HasV05Tag(tag->v05_name));
    if (!whole_registry && !in_round) continue;
    text +=
        TagRow(v05 ? tag->v05_name : tag->name, TypeNameOf(*tag),
               tag->delivery == Delivery::kPerStep ? "per-step" : kKindNames[static_cast<size_t>(tag->kind)],
               v05 ? tag->name : tag->v05_name);
  }
  if (whole_registry) {
    text += "\nMODEL              DEFAULT RULESET\n";
    for (const Model* each : AllModels())
      text += fmt::format("{:<19}{}\n", each->name, ToString(ChooseRuleset(*each, "", "")));
  }
  reply.Give({.is_verdict = false, .headline = std::move(text)});
}

}  // namespace mlcomply::compliance::training
