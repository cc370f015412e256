#include "compliance/rules/rule_loader.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/files/file_reader.h"
#include "base/yaml/yaml_document.h"
#include "compliance/rules/condition_loader.h"
#include "compliance/rules/name_pattern.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kMaxRules = 5000;
constexpr size_t kMaxListed = 100;
constexpr int kMaxGroupDepth = 8;

// "epoch" is short for {from: epoch_start, to: epoch_stop}.
Interval ReadInterval(YamlNode node) {
  if (!node.is_map()) return {ReadText(node) + "_start", {ReadText(node) + "_stop"}};
  Fields fields(node);
  Interval interval{ReadText(fields.Require("from")), ReadEach(fields.Require("to"), ReadText)};
  if (interval.to.empty()) Fail(node, "'to' needs a key");
  fields.RefuseOthers();
  return interval;
}

std::shared_ptr<const Selector> ReadSelector(YamlNode node) {
  if (!node.is_map() || node.size() != 1)
    Fail(node, "one key and its value are needed here, as in {opt_name: sgd}");
  return std::make_shared<Selector>(Selector{ReadText(node.name(0)), ReadLiteral(node.value(0))});
}

std::shared_ptr<const ExpectedNames> ReadExpectedNames(YamlNode node) {
  Fields fields(node);
  const ExpectedNames names{ReadMemberPath(fields.Require("of")),
                            ReadEach(fields.Require("names"), ReadText)};
  fields.RefuseOthers();
  At(node, [&] { return ExpandNames(names.patterns); });
  return std::make_shared<ExpectedNames>(names);
}

std::shared_ptr<const Schedule> ReadSchedule(YamlNode node) {
  Fields fields(node);
  Schedule schedule{ReadMemberPath(fields.Require("of")), ReadOperand(fields.Require("every"))};
  if (const auto* every = std::get_if<Value>(&schedule.every); every != nullptr && !(every->ToNumber() > 0))
    Fail(node, "'every' must be above 0");
  fields.Read("first", schedule.first, ReadOperand);
  fields.Read("any_offset", schedule.any_offset, ReadFlag);
  fields.Read("within", schedule.within, ReadNumber);
  fields.RefuseOthers();
  return std::make_shared<Schedule>(std::move(schedule));
}

std::shared_ptr<const Aggregation> ReadAggregation(YamlNode node) {
  Fields fields(node);
  const Aggregation aggregation{ReadText(fields.Require("key")), ReadMemberPath(fields.Require("by")),
                                ReadMemberPath(fields.Require("named"))};
  fields.RefuseOthers();
  return std::make_shared<Aggregation>(aggregation);
}

std::vector<Condition> ReadConditions(YamlNode node) {
  if (node.size() == 0) Fail(node, "this needs a test, such as 'min: 0.9'");
  return ReadEach(node, ReadCondition);
}

std::vector<Formula> ReadHelpFormulas(YamlNode node) {
  const std::string help = ReadText(node);
  std::vector<Formula> formulas;
  for (size_t at = 0; (at = help.find(kHelpFormulaStart, at)) != std::string::npos;) {
    at += kHelpFormulaStart.size();
    const size_t end = help.find('}', at);
    if (end == std::string::npos) Fail(node, "the formula in this help needs its closing '}'");
    formulas.push_back(At(node, [&] { return Formula(help.substr(at, end - at)); }));
  }
  return formulas;
}

// The fields that a group hands down to its lines.
void TakeScope(Fields& fields, Rule& rule) {
  if (const auto node = fields.Take("rounds")) {
    const std::vector<RoundRange> outer = std::exchange(rule.rounds, ReadEach(*node, ReadRange));
    const auto overlap = [](const RoundRange& a, const RoundRange& b) {
      return a.usage == b.usage && a.first <= b.last && b.first <= a.last;
    };
    if (std::ranges::find_first_of(rule.rounds, outer, overlap) == rule.rounds.end())
      Fail(*node, "these rounds are none of those of the file or the group");
  }
  fields.Read("when", rule.when, ReadSelector);
  fields.Read("level", rule.level, [](YamlNode node) { return ReadCount(node, 2); });
  if (const auto node = fields.Take("help")) {
    rule.help = ReadText(*node);
    rule.help_formulas = ReadHelpFormulas(*node);
  }
  fields.Read("advice", rule.advice, ReadText);
}

void TakeDemands(Fields& fields, Rule& rule) {
  fields.ReadList("prefixes", rule.prefixes, ReadText);
  fields.Read("count", rule.count, [](YamlNode node) {
    return static_cast<Count>(ReadChoice(node, {"any", "once", "strictly-once", "at-least-once", "never"}));
  });
  fields.Read("at_least", rule.at_least, [](YamlNode node) { return ReadCount(node, 1'000'000); });
  fields.ReadList("or", rule.or_keys, ReadText);
  fields.Read("refuse", rule.refusal, ReadText);
  fields.Read("first_only", rule.first_only, ReadFlag);
  fields.Read("if_has", rule.if_has, ReadMemberPath);
  fields.ReadList("after", rule.after, ReadText);
  fields.ReadList("before", rule.before, ReadText);
  fields.ReadList("inside", rule.inside, ReadInterval);
  fields.ReadList("outside", rule.outside, ReadInterval);
  fields.ReadList("has", rule.has, ReadMemberPath);
  fields.ReadList("has_any", rule.has_any, ReadMemberPath);
  fields.ReadList("either", rule.either, ReadConditions);
  fields.ReadList("target", rule.target, ReadCondition);
  fields.ReadList("some", rule.some, ReadCondition);
  fields.Read("each_once", rule.names, ReadExpectedNames);
  fields.Read("schedule", rule.schedule, ReadSchedule);
  fields.Read("gathers", rule.aggregation, ReadAggregation);
  rule.each = TakeCondition(fields);
}

void ReadLines(YamlNode lines, const Rule& scope, int depth, std::vector<Rule>& rules);

void ReadLine(YamlNode line, Rule rule, int depth, std::vector<Rule>& rules) {
  Fields fields(line);
  if (line.Find("rules")) {
    if (depth == kMaxGroupDepth) Fail(line, "groups are nested more than 8 deep");
    const YamlNode lines = fields.Require("rules");
    TakeScope(fields, rule);
    fields.RefuseOthers();
    return ReadLines(lines, rule, depth + 1, rules);
  }
  std::vector<std::string> keys;
  fields.ReadList("key", keys, ReadText);
  TakeScope(fields, rule);
  fields.ReadList("younger_than", rule.younger_than, ReadRange);
  TakeDemands(fields, rule);
  fields.RefuseOthers();
  if (keys.empty() && rule.refusal.empty()) Fail(line, "the rule needs a 'key'");
  if (!rule.or_keys.empty() && rule.count != Count::kAtLeastOnce)
    Fail(line, "'or' goes with 'count: at-least-once'");
  if (!rule.target.empty() && !rule.some.empty()) Fail(line, "give 'target' and 'some' a line each");
  if (keys.size() > kMaxListed) Fail(line, "a line may name 100 keys");
  if (rules.size() + keys.size() > kMaxRules) Fail(line, "a section may have 5,000 rules");
  if (keys.empty()) keys.emplace_back();
  for (size_t i = 0; i + 1 < keys.size(); ++i) rules.emplace_back(rule).key = std::move(keys[i]);
  rules.emplace_back(std::move(rule)).key = std::move(keys.back());
}

void ReadLines(YamlNode lines, const Rule& scope, int depth, std::vector<Rule>& rules) {
  if (!lines.is_list()) return ReadLine(lines, scope, depth, rules);
  for (size_t i = 0; i < lines.size(); ++i) ReadLine(lines.element(i), scope, depth, rules);
}

double ReadEndOfMonth(YamlNode node) {
  namespace chrono = std::chrono;
  int year = 0;
  unsigned month = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths rule out an overflow.
  if (std::sscanf(ReadText(node).c_str(), "%4d-%2u", &year, &month) != 2 || !chrono::month(month).ok())
    Fail(node, "a month such as 2025-11 is needed here");
  const chrono::sys_days next((chrono::year(year) / chrono::month(month) + chrono::months(1)) / 1);
  return chrono::duration<double, std::milli>(next.time_since_epoch()).count();
}

std::vector<std::pair<Ruleset, double>> ReadMonths(YamlNode node) {
  if (!node.is_map()) Fail(node, "a mapping such as {5.1.0: 2025-11} is needed here");
  std::vector<std::pair<Ruleset, double>> months;
  for (size_t i = 0; i < node.size(); ++i) {
    const RoundRange range = ReadRange(node.name(i));
    months.emplace_back(Ruleset{range.usage, range.last}, ReadEndOfMonth(node.value(i)));
  }
  return months;
}

}  // namespace

RuleFileHead ReadHead(YamlNode root) {
  RuleFileHead head;
  Fields fields(root);
  fields.Read("benchmark", head.benchmark, ReadText);
  fields.ReadList("rounds", head.rounds, ReadRange);
  fields.Read("runs", head.runs, [](YamlNode node) { return ReadCount(node, 1000); });
  fields.Read("trimmed", head.trimmed, [](YamlNode node) { return ReadCount(node, 100); });
  fields.Read("progress", head.progress, ReadText);
  fields.Read("epoch_unit", head.epoch_unit, [](YamlNode node) {
    return static_cast<EpochUnit>(ReadChoice(node, {"epochs", "samples", "tokens"}));
  });
  fields.Read("published", head.published, ReadMonths);
  for (const char* section : {"rules", "closed", "open"}) fields.Take(section);
  fields.RefuseOthers();
  if (head.rounds.empty()) Fail(root, "the file needs 'rounds', such as 'rounds: 5.1.0'");
  return head;
}

std::vector<Section> ReadSections(YamlNode root) {
  std::vector<Section> sections;
  const auto benchmark = root.Find("benchmark");
  for (const std::string_view name : {"rules", "closed", "open"}) {
    const auto lines = root.Find(name);
    if (!lines) continue;
    sections.push_back({std::string(name == "rules" ? "" : name), benchmark ? ReadText(*benchmark) : ""});
    ReadLines(*lines, {.rounds = ReadEach(Fields(root).Require("rounds"), ReadRange)}, 0,
              sections.back().rules);
  }
  return sections;
}

RuleFile ParseRuleFile(std::string_view name, std::string_view yaml) {
  const YamlDocument document(name, yaml);
  if (const YamlNode root = document.root();
      root.is_list() && root.size() > 0 && (root.element(0).Find("KEY") || root.element(0).Find("BEGIN"))) {
    Fail(root, "this file has the official checker's format; give it with --config");
  }
  return {ReadHead(document.root()), ReadSections(document.root())};
}

RuleFile LoadRuleFile(const std::string& path) {
  return ParseRuleFile(path, ReadBeginning(path, kMaxYamlBytes + 1));
}

}  // namespace mlcomply::compliance
