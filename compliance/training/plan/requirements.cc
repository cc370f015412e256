#include "compliance/training/plan/requirements.h"

#include <fmt/format.h>

#include <cmath>

#include "compliance/engine/conditions.h"
#include "compliance/engine/wording.h"
#include "compliance/reader/kept_value.h"
#include "compliance/rules/applicable_rules.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

// Without the last digits' noise, as in 0.15000000000000002.
double Rounded(double number) { return std::strtod(fmt::format("{:.12g}", number).c_str(), nullptr); }

Value AsValue(double number) {
  return number == std::trunc(number) && std::abs(number) < 0x1p53 ? Value(static_cast<int64_t>(number))
                                                                   : Value(number);
}

// Whether the rule is on the value, or on its length or one of its elements.
bool ConstrainsValue(const Rule& rule) {
  const Path::Root root = rule.each.subject.root;
  return !rule.either.empty() ||
         (!rule.each.tests.empty() && (root == Path::Root::kValue || root == Path::Root::kLength));
}

bool IsOnWholeValue(const Rule& rule) {
  return rule.each.subject.root == Path::Root::kValue && rule.each.subject.member.empty();
}

std::string PremiseOf(const Rule& rule) {
  return fmt::format("if {} is {}: ", rule.when->key, Show(rule.when->is));
}

// Plays a log that holds the batch size and each value that follows from it.
class SettingSolver {
 public:
  SettingSolver(const RoundRules& rules, std::optional<int64_t> batch) : rules_(rules), history_(rules) {
    Log(std::string(tag::kSubmissionDivision.name), "closed");
    if (batch) Log(std::string(tag::kGlobalBatchSize.name), *batch);
  }

  const Value* Known(std::string_view key) const { return known_.Find(key); }

  // Empty while that depends on a choice.
  std::optional<bool> Applies(const Rule& rule) const {
    if (!rule.when) return true;
    const Value* value = Known(rule.when->key);
    return value == nullptr ? std::nullopt : std::optional(*value == rule.when->is);
  }

  // Whether all that the rule computes its value from is known.
  bool CanCompute(const Rule& rule) const {
    return std::ranges::all_of(
        InputsOf({.each = rule.each, .either = rule.either}), [&](const Formula::Input& input) {
          return input.kind == Formula::Input::Kind::kValue && Known(input.key) != nullptr;
        });
  }

  std::optional<double> Number(const Operand& operand) const {
    double number = 0;
    const bool computed = Compute(operand, {none_, history_}, number).holds() && std::isfinite(number);
    return computed ? std::optional(number) : std::nullopt;
  }

  bool Allows(const Rule& rule, const Value& value) const {
    return Apply(rule.each, {Event{.key = rule.key, .value = value}, history_}).holds();
  }

  std::string Describe(const Rule& rule) const {
    const RecordContext context{none_, history_};
    const RecordContext* with_numbers = CanCompute(rule) ? &context : nullptr;
    std::string condition = rule.either.empty() ? DescribeExpected(rule.each, with_numbers)
                                                : DescribeAlternatives(rule.either, with_numbers);
    if (!IsOnWholeValue(rule)) condition.insert(0, DescribeSubject(rule.each.subject, rule.key) + " is ");
    return Applies(rule) ? condition : PremiseOf(rule) + condition;
  }

  // Returns whether the rule fixes a value that was not known.
  bool Solve(const Rule& rule) {
    if (Known(rule.key) != nullptr || !IsOnWholeValue(rule) || Applies(rule) != true || !CanCompute(rule))
      return false;
    for (const Test& test : rule.each.tests) {
      if (test.relation != Test::Relation::kEquals) continue;
      for (const Value& candidate : Candidates(test.operand, rule.each.scaled_by)) {
        if (!Allows(rule, candidate)) continue;
        Log(rule.key, candidate);
        return true;
      }
    }
    return false;
  }

 private:
  // The official checker compares floats exactly, so the value that it accepts may be a neighbour of the
  // quotient.
  std::vector<Value> Candidates(const Operand& operand, double scaled_by) const {
    if (const auto* literal = std::get_if<Value>(&operand); literal != nullptr && scaled_by == 1)
      return {*literal};
    const std::optional<double> number = Number(operand);
    if (!number) return {};
    const double exact = *number / scaled_by;
    return {AsValue(Rounded(exact)), AsValue(exact), std::nextafter(exact, INFINITY),
            std::nextafter(exact, -INFINITY)};
  }

  void Log(const std::string& key, const Value& value) {
    known_.As<Value::Object>()->emplace_back(key, value);
    if (const RoundRules::KeyUse* use = rules_.Find(key))
      history_.Add(*use, {.key = key, .value = value}, {});
  }

  const RoundRules& rules_;
  History history_;
  const Event none_{};
  Value known_ = Value::Object();
};

bool RequiresKey(const Rule& rule, bool replaced) {
  const bool counted = rule.at_least > 0 || (rule.count != Count::kAny && rule.count != Count::kNever);
  return counted && rule.advice.empty() && !(replaced && rule.or_keys.empty());
}

void AddKey(const Rule& rule, Requirements& requirements) {
  std::vector<std::string> choices = {rule.aggregation ? rule.aggregation->key : rule.key};
  choices.insert(choices.end(), rule.or_keys.begin(), rule.or_keys.end());
  if (std::ranges::count(requirements.keys, choices) == 0) requirements.keys.push_back(std::move(choices));
}

void AddSetting(const Rule& rule, const SettingSolver& solver, Requirements& requirements) {
  const Value* known = solver.Known(rule.key);
  if (rule.key == tag::kSubmissionDivision.name) return;
  if (rule.key == tag::kGlobalBatchSize.name && known != nullptr) {
    if (rule.advice.empty() && solver.Applies(rule) && solver.CanCompute(rule) &&
        !solver.Allows(rule, *known))
      requirements.batch_condition = solver.Describe(rule);
    return;
  }
  const auto earlier = std::ranges::find(requirements.settings, rule.key, &Setting::key);
  // A fixed value may also be tied to one that is still to be chosen.
  if (known == nullptr || !solver.CanCompute(rule)) {
    requirements.settings.push_back({rule.key, {}, solver.Describe(rule), rule.advice.empty()});
  } else if (earlier == requirements.settings.end()) {
    const bool fixes = std::ranges::count(rule.each.tests, Test::Relation::kEquals, &Test::relation) > 0;
    if (fixes) requirements.settings.push_back({rule.key, *known, "", rule.advice.empty()});
  }
}

std::optional<EvaluationSchedule> Evaluate(const Schedule& schedule, const SettingSolver& solver) {
  const std::optional<double> every = solver.Number(schedule.every);
  const std::optional<double> first = schedule.first ? solver.Number(*schedule.first) : every;
  return every > 0 && first ? std::optional(EvaluationSchedule{*first, *every}) : std::nullopt;
}

}  // namespace

double EvaluationSchedule::At(int64_t number) const {
  const double point = first + static_cast<double>(number - 1) * every;
  return point == std::trunc(point) ? point : Rounded(point);
}

Requirements RequirementsAt(const RoundRules& rules, const std::string& benchmark,
                            std::optional<int64_t> batch) {
  const std::vector<ApplicableRule> applicable = ApplicableRules(rules, benchmark, "closed");
  SettingSolver solver(rules, batch);
  // One value may follow from another that a later rule fixes.
  for (bool solved = true; std::exchange(solved, false);) {
    for (const auto& [rule, replaced] : applicable) {
      if (!replaced && ConstrainsValue(*rule) && solver.Solve(*rule)) solved = true;
    }
  }
  Requirements requirements;
  for (const auto& [rule, replaced] : applicable) {
    const std::optional<bool> applies = solver.Applies(*rule);
    if (applies == false) continue;
    if (applies && RequiresKey(*rule, replaced)) AddKey(*rule, requirements);
    if (!replaced && ConstrainsValue(*rule)) AddSetting(*rule, solver, requirements);
    if (rule->schedule && applies) requirements.schedule = Evaluate(*rule->schedule, solver);
  }
  // A key that only some choice calls for is in no list of keys, so it must be among the settings.
  for (const auto& [rule, replaced] : applicable) {
    if (solver.Applies(*rule) || !RequiresKey(*rule, replaced)) continue;
    const std::string premise = PremiseOf(*rule);
    const auto covers_it = [&, &key = rule->key](const Setting& each) {
      return each.key == key && each.condition.starts_with(premise);
    };
    if (std::ranges::none_of(requirements.settings, covers_it))
      requirements.settings.push_back({rule->key, {}, premise + "any value"});
  }
  return requirements;
}

}  // namespace mlcomply::compliance
