#include "compliance/engine/rule_evaluator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text/near_miss.h"
#include "compliance/engine/occurrences.h"
#include "compliance/engine/wording.h"

namespace mlcomply::compliance {
namespace {

using Kind = Outcome::Kind;

// Frameworks log a float's rounding of a prescribed number, which no written rule minds.
constexpr double kAdviceSlack = 1e-6;

void KeepEssence(const Event& event, Event& kept) {
  kept.key = event.key;
  kept.time_ms = event.time_ms;
  kept.benchmark = event.benchmark;
  kept.value = KeptValue(event.value).value();
}

}  // namespace

RuleEvaluator::RuleEvaluator(const Rule& rule, const History& history) : rule_(rule), history_(history) {
  if (rule.schedule) schedule_.emplace(rule.key, *rule.schedule);
  if (rule.aggregation) aggregator_.emplace(rule.key, *rule.aggregation);
}

RecordContext RuleEvaluator::ContextOf(const Event& event) const {
  return {event, history_, rule_.advice.empty() ? 0 : kAdviceSlack};
}

template <class Describe>
void RuleEvaluator::Raise(const std::string& fault, const Place& place, const Describe& describe) {
  const auto [entry, first] = faults_.try_emplace(fault);
  PendingFinding& pending = entry->second;
  if (!first) {
    if (pending.finding.line != place.line) ++pending.finding.repeats;
    return;
  }
  pending = describe();
  pending.finding = KeptPlace(place).Locate(std::move(pending.finding));
}

void RuleEvaluator::Accept(const Event& event, const Place& place) {
  if (!aggregator_ || event.key != rule_.aggregation->key) return Evaluate(event, place);
  if (aggregator_->Add(event, place)) return;
  Raise("limit", place, [&] {
    const std::string& by = rule_.aggregation->by.member;
    return PendingFinding{MakeFinding(RuleId::kTooManyRecords,
                                      {.message = fmt::format("{} has more than {} values of {}", event.key,
                                                              RecordAggregator::kMaxRecords, by),
                                       .help = "log an evaluation for each checkpoint, not for each step"})};
  });
}

void RuleEvaluator::Evaluate(const Event& event, const Place& place) {
  if (rule_.if_has && !Has(event, *rule_.if_has)) return;
  if (++evaluated_ > 1 && rule_.first_only) return;
  // A record that is out of place, or lacks a part, has that for its one fault.
  const bool in_order = CheckOrder(event, place);
  const bool complete = CheckMembers(event, place);
  if (in_order && complete) CheckValue(event, place);
  if (!rule_.target.empty()) CheckTarget(event, place, complete);
  if (!rule_.some.empty() && !goal_met_) CheckSome(event, place);
  if (rule_.names && !names_check_) names_check_.emplace(rule_.key, *rule_.names);
  if (names_check_) names_check_->Add(event, place);
  if (schedule_) schedule_->Add(event, place);
}

void RuleEvaluator::RaiseTooEarly(const Event& event, const Place& place, const std::string& needed_key) {
  Raise("after " + needed_key, place, [&] {
    return PendingFinding{
        MakeFinding(RuleId::kWrongOrder, {.message = fmt::format("{} comes before {}", event.key, needed_key),
                                          .expected = needed_key + " earlier",
                                          .found = "none before this record",
                                          .help = fmt::format("log {} before {}", needed_key, event.key)}),
        true,
        {needed_key},
        {.earlier = needed_key, .later = event.key},
        true};
  });
}

bool RuleEvaluator::CheckOrder(const Event& event, const Place& place) {
  bool in_order = true;
  for (const std::string& key : rule_.after) {
    if (history_.Of(key).count > 0) continue;
    in_order = false;
    RaiseTooEarly(event, place, key);
  }
  for (const std::string& key : rule_.before) {
    if (history_.Of(key).count == 0) continue;
    // Of the keys that it should have preceded, one is enough to name.
    Raise("before", place, [&] {
      return PendingFinding{
          .finding = MakeFinding(RuleId::kWrongOrder,
                                 {.message = fmt::format("{} comes after {}", event.key, key),
                                  .expected = key + " later",
                                  .found = fmt::format("{} at line {}", key, history_.Of(key).first.line),
                                  .help = fmt::format("log {} before {}", event.key, key)}),
          .order = {.earlier = event.key, .later = key}};
    });
    return false;
  }
  const auto inside = [&](const Interval& interval) { return CheckInterval(interval, true, event, place); };
  const auto outside = [&](const Interval& interval) { return CheckInterval(interval, false, event, place); };
  return in_order && std::ranges::all_of(rule_.inside, inside) && std::ranges::all_of(rule_.outside, outside);
}

bool RuleEvaluator::CheckInterval(const Interval& interval, bool inside, const Event& event,
                                  const Place& place) {
  if (history_.IsInside(interval) == inside) return true;
  Raise("stretch " + interval.from, place, [&] {
    const std::string to = fmt::to_string(fmt::join(interval.to, " or "));
    PendingFinding pending{
        MakeFinding(RuleId::kWrongOrder,
                    {.expected = (inside ? interval.from : to) + " first", .found = "none"}),
        true, interval.to};
    pending.causes.push_back(interval.from);
    pending.order.earlier = inside ? interval.from : to;
    pending.finding.message =
        inside ? fmt::format("{} comes while no {} is open", event.key, interval.from)
               : fmt::format("{} comes while the {} of line {} still waits for its {}", event.key,
                             interval.from, history_.Of(interval.from).latest_line, to);
    pending.finding.help =
        fmt::format("log {} before this record, and each record from one rank only", pending.order.earlier);
    return pending;
  });
  return false;
}

bool RuleEvaluator::CheckMembers(const Event& event, const Place& place) {
  const auto has_any = [&](std::span<const Path> paths) {
    if (paths.empty() || std::ranges::any_of(paths, [&](const Path& path) { return Has(event, path); }))
      return true;
    Raise("has " + paths[0].member, place, [&] {
      std::vector<std::string_view> names;
      for (const Path& path : paths) names.push_back(path.member);
      const std::string wanted = fmt::to_string(fmt::join(names, " or "));
      const bool in_metadata = paths[0].root == Path::Root::kMetadata;
      const char* part = in_metadata ? "metadata" : "value";
      std::string help = fmt::format("add {} to the {} of every {}", wanted, part, event.key);
      if (const auto* members = (in_metadata ? event.metadata : event.value).As<Value::Object>()) {
        for (const std::string_view name : names) {
          const auto* near = FindNearMiss(name, *members, [](const auto& member) {
            return std::string_view(member.first).substr(0, 100);
          });
          if (near != nullptr)
            help = fmt::format("it has {}; if that is meant, spell it {}", Show(near->first), name);
        }
      }
      return PendingFinding{MakeFinding(
          RuleId::kMissingField, {.message = fmt::format("the {} of {} has no {}", part, event.key, wanted),
                                  .expected = wanted,
                                  .found = Show(in_metadata ? event.metadata : event.value),
                                  .help = help})};
    });
    return false;
  };
  bool complete = has_any(rule_.has_any);
  for (const Path& path : rule_.has) complete = has_any({&path, 1}) && complete;
  return complete;
}

std::vector<std::string> RuleEvaluator::KeysRead() const {
  std::vector<std::string> keys;
  for (Formula::Input& input : InputsOf(rule_)) {
    if (input.key != rule_.key) keys.push_back(std::move(input.key));
  }
  return keys;
}

void RuleEvaluator::CheckValue(const Event& event, const Place& place) {
  const RecordContext context = ContextOf(event);
  if (const Outcome outcome = Apply(rule_.each, context); !outcome.holds())
    return RaiseUnmet(rule_.each, outcome, event, place);
  Outcome outcome;
  for (const std::vector<Condition>& alternative : rule_.either) {
    for (const Condition& condition : alternative) {
      if (outcome = Apply(condition, context); !outcome.holds()) break;
    }
    if (outcome.holds()) return;
    if (outcome.kind != Kind::kWrongValue && !rule_.advice.empty()) break;
  }
  if (outcome.holds()) return;
  if (outcome.kind != Kind::kWrongValue) return RaiseUnmet(rule_.either[0].front(), outcome, event, place);
  Raise("value", place, [&] {
    const std::string expected = DescribeAlternatives(rule_.either, &context);
    return PendingFinding{
        MakeFinding(RuleId::kWrongValue,
                    {.message = fmt::format("{} is {}, expected {}", event.key, Show(event.value), expected),
                     .expected = expected,
                     .found = Show(event.value),
                     .help = CureFor({}, event)}),
        true, KeysRead()};
  });
}

void RuleEvaluator::RaiseUnmet(const Condition& condition, const Outcome& outcome, const Event& event,
                               const Place& place) {
  if (!rule_.advice.empty() && outcome.kind != Kind::kWrongValue) {
    // What comes before a record is not late for it, whatever the clocks say.
    if (outcome.kind != Kind::kTooEarly || postponed_ || condition.subject.is_time()) return;
    postponed_.emplace(Kept{{}, KeptPlace(place)});
    return KeepEssence(event, postponed_->event);
  }
  if (outcome.kind == Kind::kTooEarly) return RaiseTooEarly(event, place, std::string(outcome.needed_key));
  Raise("value", place, [&] {
    const RecordContext context = ContextOf(event);
    const bool wrong_type = outcome.kind == Kind::kWrongType || outcome.kind == Kind::kNoSubject;
    const RuleId unmet = condition.subject.is_time() ? RuleId::kWrongDuration : RuleId::kWrongValue;
    PendingFinding pending{MakeFinding(wrong_type ? RuleId::kWrongType : unmet,
                                       {.expected = DescribeExpected(condition, &context),
                                        .found = DescribeFound(condition, context),
                                        .help = CureFor(condition, event)}),
                           true, KeysRead()};
    Finding& finding = pending.finding;
    finding.message = fmt::format("{} is {}, expected {}", DescribeSubject(condition.subject, event.key),
                                  finding.found, finding.expected);
    if (wrong_type) {
      finding.help =
          fmt::format("log {} with a value of the expected type; a number has no quotes", event.key);
    } else if (condition.scaled_by != 1 && finding.expected == finding.found) {
      finding.help = fmt::format(
          "the official rule multiplies it by {} and compares exactly, which no float passes here; choose "
          "another batch size",
          condition.scaled_by);
    } else if (outcome.kind == Kind::kUncomputable) {
      finding.help = fmt::format("correct {} at line {}", outcome.needed_key,
                                 history_.Of(outcome.needed_key).latest_line);
    }
    return pending;
  });
}

// The official checker stops with an exception at a record that it cannot compare with the target, unless
// an earlier part of the target has already failed.
void RuleEvaluator::CheckTarget(const Event& event, const Place& place, bool complete) {
  bool met = true;
  double distance = 0;
  for (const Condition& condition : rule_.target) {
    const Outcome outcome = Apply(condition, ContextOf(event));
    if (outcome.kind == Kind::kNoSubject && !complete) return;
    if (met && !outcome.holds() && outcome.kind != Kind::kWrongValue)
      return RaiseUnmet(condition, outcome, event, place);
    met = met && outcome.holds();
    distance += std::isnan(outcome.distance) ? INFINITY : outcome.distance;
  }
  if (met && !std::exchange(goal_met_, true))
    first_on_target_.emplace(
        Event{.key = event.key, .time_ms = event.time_ms, .metadata = KeptValue(event.metadata).value()});
  if (goal_met_ || (nearest_ && distance >= nearest_distance_)) return;
  nearest_distance_ = distance;
  if (!nearest_) nearest_ = Kept();
  nearest_->place.Keep(place);
  KeepEssence(event, nearest_->event);
  const auto reads_metadata = [](const Condition& each) {
    return each.subject.root == Path::Root::kMetadata;
  };
  if (std::ranges::any_of(rule_.target, reads_metadata))
    nearest_->event.metadata = KeptValue(event.metadata).value();
}

void RuleEvaluator::CheckSome(const Event& event, const Place& place) {
  goal_met_ = std::ranges::any_of(
      rule_.some, [&](const Condition& each) { return Apply(each, ContextOf(event)).holds(); });
  if (goal_met_ || nearest_) return;
  nearest_.emplace(Kept{{.metadata = KeptValue(event.metadata).value()}, KeptPlace(place)});
  KeepEssence(event, nearest_->event);
}

std::optional<bool> RuleEvaluator::target_met() const {
  if (finished_) return finished_->target_met();
  return !rule_.target.empty() && (goal_met_ || nearest_) ? std::optional(goal_met_) : std::nullopt;
}

std::optional<PendingFinding> RuleEvaluator::CheckGoal() const {
  if (goal_met_ || !nearest_) return std::nullopt;
  const RecordContext context = ContextOf(nearest_->event);
  Finding finding =
      MakeFinding(rule_.some.empty() ? RuleId::kTargetMissed : RuleId::kNoMatchingRecord,
                  {.found = DescribeFound(rule_.some.empty() ? rule_.target : rule_.some, context)});
  if (rule_.some.empty()) {
    finding.expected = DescribeExpected(rule_.target, ", and ", &context);
    finding.message = fmt::format("no {} reaches the target: the nearest is {}, expected {}", rule_.key,
                                  finding.found, finding.expected);
    finding.help = "train until the target is reached, and log that evaluation";
  } else {
    finding.expected = DescribeExpected(rule_.some, ", or ", &context);
    finding.message = fmt::format("no {} has {}", rule_.key, finding.expected);
    finding.help = fmt::format("log at least one such {}", rule_.key);
  }
  return PendingFinding{nearest_->place.Locate(finding), false};
}

std::optional<PendingFinding> RuleEvaluator::CheckCount() const {
  const std::string& key = rule_.key;
  if (evaluated_ < rule_.at_least)
    return PendingFinding{
        TooFewRecords(key, evaluated_, rule_.at_least), true, {aggregator_ ? rule_.aggregation->key : key}};
  if (rule_.count == Count::kAny) return std::nullopt;
  const KeyHistory& own = history_.Of(key);
  if (rule_.count == Count::kNever) {
    if (own.count == 0) return std::nullopt;
    return PendingFinding{
        own.first.Locate(MakeFinding(RuleId::kForbiddenKey, {.message = key + " must not be in the log",
                                                             .expected = "no record",
                                                             .found = own.first_value.Shown(),
                                                             .help = "remove its cause and run again"}))};
  }
  const auto logged = [&](const std::string& other) { return history_.Of(other).count > 0; };
  if (own.count == 0 && evaluated_ == 0 && std::ranges::none_of(rule_.or_keys, logged)) {
    std::vector<std::string> keys = rule_.or_keys;
    keys.insert(keys.begin(), key);
    return PendingFinding{MissingKey(keys, rule_.count != Count::kAtLeastOnce), rule_.or_keys.empty()};
  }
  if (rule_.count == Count::kAtLeastOnce) return std::nullopt;
  auto repeated = CheckRepeats(key, own, rule_.count == Count::kOnce ? Severity::kWarning : Severity::kError);
  return repeated ? std::optional(PendingFinding{std::move(*repeated)}) : std::nullopt;
}

// The records that wait for the end are judged on a copy, so that more may follow.
void RuleEvaluator::Finish(std::vector<PendingFinding>& pending_findings) {
  finished_.reset();
  if (postponed_ || aggregator_) finished_ = std::make_shared<RuleEvaluator>(*this);
  (finished_ ? *finished_ : *this).FinishInPlace(pending_findings);
}

void RuleEvaluator::FinishInPlace(std::vector<PendingFinding>& pending_findings) {
  if (postponed_) CheckValue(postponed_->event, postponed_->place.view());
  if (aggregator_) {
    for (const auto& [label, gathered] : aggregator_->records())
      Evaluate(gathered.event, gathered.place.view());
  }
  const size_t begin = pending_findings.size();
  for (const auto& [fault, pending] : faults_) pending_findings.push_back(pending);
  if (auto count = CheckCount()) pending_findings.push_back(std::move(*count));
  // A value that is wrong in itself explains why the goal is not met.
  if (auto goal = CheckGoal(); goal && !faults_.contains("value"))
    pending_findings.push_back(std::move(*goal));
  if (auto names = names_check_ && pending_findings.size() == begin ? names_check_->Finish() : std::nullopt)
    pending_findings.push_back({std::move(*names), false});
  if (auto off = schedule_ ? schedule_->Finish(history_) : std::nullopt)
    pending_findings.push_back({std::move(*off), false, KeysRead()});
  if (!rule_.refusal.empty())
    pending_findings.push_back({MakeFinding(RuleId::kCannotPass, {.message = rule_.refusal}), false});
  FillInKeyAndHelp(std::span(pending_findings).subspan(begin));
  if (auto limit = schedule_ ? schedule_->NoteLimit() : std::nullopt)
    pending_findings.push_back({std::move(*limit), false});
}

void RuleEvaluator::FindingsSoFar(std::vector<PendingFinding>& pending_findings) const {
  const size_t begin = pending_findings.size();
  for (const auto& [fault, pending] : faults_) pending_findings.push_back(pending);
  // Of the counts, only too many is beyond repair.
  if (evaluated_ > 0 && evaluated_ >= rule_.at_least) {
    if (auto count = CheckCount()) pending_findings.push_back(std::move(*count));
  }
  FillInKeyAndHelp(std::span(pending_findings).subspan(begin));
}

void RuleEvaluator::FillInKeyAndHelp(std::span<PendingFinding> pending_findings) const {
  for (PendingFinding& pending : pending_findings) {
    Finding& finding = pending.finding;
    finding.key = rule_.key;
    if (pending.too_early) {
      const KeyHistory& needed = history_.Of(pending.order.earlier);
      if (needed.count > 0) finding.found = fmt::format("it at line {}", needed.first.line);
      if (needed.count == 0)
        finding.message =
            fmt::format("{} needs an earlier {}, and the log has none", rule_.key, pending.order.earlier);
    }
    pending.rule_help = rule_.help;
    if (!rule_.help.empty()) finding.help = DescribeHelp(rule_, history_);
    if (rule_.advice.empty()) continue;
    finding.severity = Severity::kAdvice;
    finding.rule = rule_.advice;
    pending.replaceable = false;
  }
}

}  // namespace mlcomply::compliance
