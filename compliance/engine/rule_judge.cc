#include "compliance/engine/rule_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compliance/engine/near_miss.h"
#include "compliance/reader/json_reader.h"

namespace mlcomply::compliance {
namespace {

using Kind = Outcome::Kind;

std::string CureFor(const Condition& condition, const Event& event) {
  if (condition.subject.is_time())
    return "check the clock that stamps the records, or shorten that phase of the run";
  if (const auto* text = event.value.As<std::string>(); text != nullptr && condition.subject.member.empty()) {
    for (const Test& test : condition.tests) {
      const auto* literal = std::get_if<Value>(&test.operand);
      if (literal == nullptr || test.relation == Test::Relation::kNot) continue;
      const auto* choices = literal->As<Value::Array>();
      for (const Value& choice : choices != nullptr ? *choices : Value::Array{*literal}) {
        if (Value unquoted; choice.ToNumber() && !ParseJson(*text, unquoted) && unquoted.ToNumber())
          return "log it as a number, without quotes";
        if (choice.As<std::string>() != nullptr && IsNearMiss(*choice.As<std::string>(), *text)) {
          return "spell it " + Show(choice) + "; the rules compare letter by letter";
        }
      }
    }
  }
  return "run with a value that the rules allow, and log that";
}

// "value 0.5" for one condition on the whole value is said as "0.5".
template <class Describe>
std::string Join(const std::vector<Condition>& conditions, std::string_view joint, const Describe& describe) {
  std::string text;
  for (const Condition& condition : conditions) {
    if (!text.empty()) text += joint;
    if (condition.subject.root == Path::Root::kBenchmark) text += "benchmark ";
    if (!condition.subject.member.empty()) text += condition.subject.member + " ";
    text += describe(condition);
  }
  return text;
}

}  // namespace

template <class Describe>
void RuleJudge::Raise(const std::string& fault, const Place& place, const Describe& describe) {
  const auto [entry, first] = charges_.try_emplace(fault);
  Charge& charge = entry->second;
  if (!first) {
    if (charge.finding.line != place.line) ++charge.finding.repeats;
    return;
  }
  charge = describe();
  charge.finding = KeptPlace(place).Locate(std::move(charge.finding));
}

void RuleJudge::Judge(const Event& event, const Place& place) {
  if (rule_.if_has && !Has(event, *rule_.if_has)) return;
  if (++judged_ > 1 && rule_.first_only) return;
  JudgeOrder(event, place);
  JudgeMembers(event, place);
  if (const Outcome outcome = Apply(rule_.each, event, history_); !outcome.holds())
    RaiseUnmet(rule_.each, outcome, event, place);
  if (!rule_.target.empty()) JudgeTarget(event, place);
  if (!rule_.some.empty() && !goal_met_) JudgeSome(event, place);
}

void RuleJudge::RaiseTooEarly(const Event& event, const Place& place, const std::string& needed_key) {
  Raise("after " + needed_key, place, [&] {
    return Charge{{.rule = "wrong-order",
                   .message = fmt::format("{} comes before {}", event.key, needed_key),
                   .expected = needed_key + " earlier",
                   .found = "none before this record",
                   .help = fmt::format("log {} before {}", needed_key, event.key)},
                  true,
                  needed_key};
  });
}

void RuleJudge::JudgeOrder(const Event& event, const Place& place) {
  for (const std::string& key : rule_.after) {
    if (history_.at(key).count == 0) RaiseTooEarly(event, place, key);
  }
  for (const std::string& key : rule_.before) {
    if (history_.at(key).count == 0) continue;
    Raise("before " + key, place, [&] {
      return Charge{{.rule = "wrong-order",
                     .message = fmt::format("{} comes after {}", event.key, key),
                     .expected = key + " later",
                     .found = fmt::format("{} at line {}", key, history_.at(key).first.line),
                     .help = fmt::format("log {} before {}", event.key, key)}};
    });
  }
}

void RuleJudge::JudgeMembers(const Event& event, const Place& place) {
  const auto raise_unless_any = [&](std::span<const Path> paths) {
    if (paths.empty() || std::ranges::any_of(paths, [&](const Path& path) { return Has(event, path); }))
      return;
    Raise("has " + paths[0].member, place, [&] {
      std::vector<std::string_view> names;
      for (const Path& path : paths) names.push_back(path.member);
      const std::string wanted = fmt::to_string(fmt::join(names, " or "));
      const bool in_metadata = paths[0].root == Path::Root::kMetadata;
      const char* part = in_metadata ? "metadata" : "value";
      return Charge{{.rule = "missing-field",
                     .message = fmt::format("the {} of {} has no {}", part, event.key, wanted),
                     .expected = wanted,
                     .found = Show(in_metadata ? event.metadata : event.value),
                     .help = fmt::format("add {} to the {} of every {}", wanted, part, event.key)}};
    });
  };
  for (const Path& path : rule_.has) raise_unless_any({&path, 1});
  raise_unless_any(rule_.has_any);
}

void RuleJudge::RaiseUnmet(const Condition& condition, const Outcome& outcome, const Event& event,
                           const Place& place) {
  if (outcome.kind == Kind::kTooEarly) return RaiseTooEarly(event, place, std::string(outcome.needed_key));
  Raise("value", place, [&] {
    const std::string subject = DescribeSubject(condition.subject, event.key);
    Charge charge{{.rule = condition.subject.is_time() ? "wrong-duration" : "wrong-value",
                   .expected = DescribeExpected(condition, history_),
                   .found = DescribeFound(condition, event, history_),
                   .help = CureFor(condition, event)}};
    Finding& finding = charge.finding;
    finding.message = fmt::format("{} is {}, expected {}", subject, finding.found, finding.expected);
    if (outcome.kind == Kind::kWrongType || outcome.kind == Kind::kNoSubject) {
      finding.rule = "wrong-type";
      finding.help =
          fmt::format("log {} with a value of the expected type; a number has no quotes", event.key);
    } else if (outcome.kind == Kind::kUncomputable) {
      charge.cause = outcome.needed_key;
      finding.help =
          fmt::format("correct {}, which is {}", charge.cause, Show(history_.at(charge.cause).latest_value));
    }
    return charge;
  });
}

// The official checker stops with an exception at any record that it cannot compare with the target.
void RuleJudge::JudgeTarget(const Event& event, const Place& place) {
  bool met = true;
  double distance = 0;
  for (const Condition& condition : rule_.target) {
    const Outcome outcome = Apply(condition, event, history_);
    if (!outcome.holds() && outcome.kind != Kind::kWrongValue)
      return RaiseUnmet(condition, outcome, event, place);
    met = met && outcome.holds();
    distance += std::isnan(outcome.distance) ? INFINITY : outcome.distance;
  }
  goal_met_ = goal_met_ || met;
  if (goal_met_ || (nearest_.line != 0 && distance >= nearest_distance_)) return;
  nearest_distance_ = distance;
  nearest_ = KeptPlace(place);
  nearest_found_ =
      Join(rule_.target, ", ", [&](const Condition& each) { return DescribeFound(each, event, history_); });
}

void RuleJudge::JudgeSome(const Event& event, const Place& place) {
  goal_met_ = std::ranges::any_of(
      rule_.some, [&](const Condition& each) { return Apply(each, event, history_).holds(); });
  if (goal_met_ || nearest_.line != 0) return;
  nearest_ = KeptPlace(place);
  nearest_found_ =
      Join(rule_.some, ", ", [&](const Condition& each) { return DescribeFound(each, event, history_); });
}

std::optional<Charge> RuleJudge::ConcludeGoal() const {
  if (goal_met_ || nearest_.line == 0) return std::nullopt;
  const auto expect = [&](const Condition& condition) { return DescribeExpected(condition, history_); };
  Finding finding{.found = nearest_found_};
  if (rule_.some.empty()) {
    finding.rule = "target-missed";
    finding.expected = Join(rule_.target, ", and ", expect);
    finding.message = fmt::format("no {} reaches the target: the nearest is {}, expected {}", rule_.key,
                                  finding.found, finding.expected);
    finding.help = "train until the target is reached, and log that evaluation";
  } else {
    finding.rule = "no-matching-record";
    finding.expected = Join(rule_.some, ", or ", expect);
    finding.message = fmt::format("no {} has {}", rule_.key, finding.expected);
    finding.help = fmt::format("log at least one such {}", rule_.key);
  }
  return Charge{nearest_.Locate(finding), false};
}

std::optional<Charge> RuleJudge::ConcludeCount() const {
  if (rule_.count == Count::kAny) return std::nullopt;
  const std::string& key = rule_.key;
  const KeyHistory& own = history_.at(key);
  if (rule_.count == Count::kNever) {
    if (own.count == 0) return std::nullopt;
    return Charge{own.first.Locate({.rule = "forbidden-key",
                                    .message = key + " must not be in the log",
                                    .expected = "no record",
                                    .found = Shorten(own.first_json),
                                    .help = "remove its cause and run again"})};
  }
  const auto logged = [&](const std::string& other) { return history_.at(other).count > 0; };
  if (own.count == 0 && (rule_.prefixes.empty() || judged_ == 0) &&
      std::ranges::none_of(rule_.or_keys, logged)) {
    std::string wanted = key;
    for (const std::string& other : rule_.or_keys) wanted += " or " + other;
    return Charge{{.rule = "missing-key",
                   .message = "the log has no " + wanted,
                   .expected = rule_.count == Count::kAtLeastOnce ? "at least one record" : "one record",
                   .found = "none",
                   .help = "log " + wanted},
                  rule_.or_keys.empty()};
  }
  if (own.count < 2 || rule_.count == Count::kAtLeastOnce) return std::nullopt;
  const char* cure = "log it once, from one rank, and give each run a file of its own";
  if (own.differing.line != 0) {
    const std::string first = Shorten(own.first_json);
    const std::string other = Shorten(own.differing_json);
    return Charge{own.differing.Locate(
        {.rule = "conflicting-values",
         .message = fmt::format("{} is {} here, but {} at line {}", key, other, first, own.first.line),
         .expected = first,
         .found = other,
         .help = cure})};
  }
  return Charge{
      own.second.Locate({.severity = rule_.count == Count::kOnce ? Severity::kWarning : Severity::kError,
                         .rule = "repeated-key",
                         .message = fmt::format("{} is logged here and at line {}", key, own.first.line),
                         .expected = "one record",
                         .found = "more than one",
                         .help = cure,
                         .repeats = rule_.count == Count::kOnce ? own.count - 2 : 0})};
}

std::vector<Charge> RuleJudge::Conclude() const {
  std::vector<Charge> all;
  for (const auto& [fault, charge] : charges_) all.push_back(charge);
  if (auto count = ConcludeCount()) all.push_back(std::move(*count));
  // A value that is wrong in itself explains why the goal is not met.
  if (auto goal = ConcludeGoal(); goal && !charges_.contains("value")) all.push_back(std::move(*goal));
  if (!rule_.refusal.empty()) all.push_back({{.rule = "cannot-pass", .message = rule_.refusal}, false});
  for (Charge& charge : all) {
    charge.finding.key = rule_.key;
    if (charge.finding.rule == "wrong-order" && !charge.cause.empty() &&
        history_.at(charge.cause).count > 0) {
      charge.finding.found = fmt::format("it at line {}", history_.at(charge.cause).first.line);
    }
    if (!rule_.help.empty()) charge.finding.help = rule_.help;
  }
  return all;
}

}  // namespace mlcomply::compliance
