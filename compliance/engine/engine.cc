#include "compliance/engine/engine.h"

#include <algorithm>
#include <map>
#include <set>

#include "compliance/engine/occurrences.h"

namespace mlcomply::compliance {
namespace {

// Whether `cause` accounts for `pending`, so that mending the one is likely to mend the other.
bool Explains(const PendingFinding& cause, const PendingFinding& pending) {
  const Finding& first = cause.finding;
  // Where the official checker tests the schedule too, its error and our advice are on the same number.
  if (first.Is(RuleId::kWrongValue) && pending.finding.Is(RuleId::kEvalSchedule) &&
      first.line == pending.finding.line && first.found == pending.finding.found)
    return true;
  if (&cause == &pending || first.severity != Severity::kError ||
      std::ranges::count(pending.causes, first.key) == 0)
    return false;
  if (first.Is(RuleId::kMissingKey)) return true;
  const bool wrong_in_itself =
      first.Is(RuleId::kWrongValue) || first.Is(RuleId::kWrongType) || first.Is(RuleId::kMissingField);
  const bool earlier = first.line < pending.finding.line || pending.finding.severity == Severity::kAdvice;
  return wrong_in_itself && earlier && !pending.finding.Is(RuleId::kWrongOrder) &&
         !pending.finding.Is(RuleId::kTooFewRecords);
}

// Two records that have changed places break a rule each, and one late record breaks all that wait for it.
// Rules that share their `help` have one cure.
bool IsSameDisorder(const PendingFinding& a, const PendingFinding& b) {
  const bool same_cure = a.rule_help == b.rule_help && (!a.rule_help.empty() || a.order == b.order);
  return a.finding.Is(RuleId::kWrongOrder) && b.finding.Is(RuleId::kWrongOrder) &&
         (same_cure || (a.too_early && b.too_early && a.order.earlier == b.order.earlier));
}

bool Fits(const std::optional<std::string>& selected, const std::string& wanted) {
  return wanted.empty() || selected == wanted;
}

bool IsCommon(const RoundRules::KeyUse& use, const RoundRules& rules) {
  return std::ranges::any_of(use.lines,
                             [&](size_t line) { return rules.lines()[line].section->depth() == 0; });
}

}  // namespace

Engine::Engine(const RoundRules& rules)
    : rules_(rules), history_(rules), evaluators_(rules.lines().size()), ruled_out_(rules.lines().size()) {}

void Engine::SelectDivision(std::string name) {
  division_ = std::move(name);
  NoteSelection();
}

void Engine::SelectBenchmark(std::string name) {
  benchmark_ = std::move(name);
  NoteSelection();
}

void Engine::NoteSelection() {
  for (size_t line = 0; line < ruled_out_.size(); ++line) ruled_out_[line] = RuledOut(rules_.lines()[line]);
  ++revision_;
}

RuleEvaluator& Engine::EvaluatorOf(size_t line) {
  if (!evaluators_[line])
    evaluators_[line] = std::make_unique<RuleEvaluator>(*rules_.lines()[line].rule, history_);
  return *evaluators_[line];
}

void Engine::Accept(const Event& event, const Place& place) {
  for (const size_t line : rules_.prefix_lines()) {
    const auto begins = [&](const std::string& prefix) { return event.key.starts_with(prefix); };
    if (std::ranges::any_of(rules_.lines()[line].rule->prefixes, begins))
      EvaluatorOf(line).Accept(event, place);
  }
  const RoundRules::KeyUse* use = UseOf(event.key);
  if (use == nullptr) return unknown_keys_.Note(event.key, place);
  for (const size_t line : use->lines) {
    if (ruled_out_[line]) continue;
    RuleEvaluator& evaluator = EvaluatorOf(line);
    const size_t faults = evaluator.fault_count();
    evaluator.Accept(event, place);
    if (evaluator.fault_count() > faults) ++revision_;
  }
  history_.Add(*use, event, place);
  if (const KeyHistory& own = history_.Of(*use); own.count <= 2 || own.differing.line == place.line)
    ++revision_;
  // The key of another benchmark may be a misspelling too.
  if (history_.Of(*use).count == 1 && !IsCommon(*use, rules_)) unknown_keys_.Note(event.key, place);
}

bool Engine::Applies(const RoundRules::Line& line) const {
  if (!Fits(benchmark_, line.section->benchmark) || !Fits(division_, line.section->division)) return false;
  const Selector* when = line.rule->when.get();
  return when == nullptr ||
         (history_.Of(when->key).count > 0 && history_.Of(when->key).first_value.Equals(when->is));
}

bool Engine::RuledOut(const RoundRules::Line& line) const {
  return (benchmark_ && !Fits(benchmark_, line.section->benchmark)) ||
         (division_ && !Fits(division_, line.section->division));
}

bool Engine::IsKnownKey(std::string_view key) const {
  const RoundRules::KeyUse* use = rules_.Find(key);
  return use != nullptr &&
         !std::ranges::all_of(use->lines, [&](size_t line) { return RuledOut(rules_.lines()[line]); });
}

bool Engine::MayApply(const RoundRules::Line& line) const {
  const Selector* when = line.rule->when.get();
  return !RuledOut(line) && (when == nullptr || history_.Of(when->key).count == 0 ||
                             history_.Of(when->key).first_value.Equals(when->is));
}

// For each key.
std::vector<int> Engine::DeepestSections(bool (Engine::*counts)(const RoundRules::Line&) const) const {
  std::vector<int> deepest(rules_.key_count());
  for (const RoundRules::Line& line : rules_.lines()) {
    if (line.rule->advice.empty() && !line.section->only_adds && (this->*counts)(line))
      deepest[line.key_index] = std::max(deepest[line.key_index], line.section->depth());
  }
  return deepest;
}

// For the line's own findings, which are those from `begin` on.
void Engine::Overrule(const RoundRules::Line& line, int deepest,
                      std::vector<PendingFinding>& pending_findings, size_t begin) const {
  const auto own = pending_findings.begin() + static_cast<ptrdiff_t>(begin);
  if (Covers(line.rule->younger_than, rules_.ruleset())) {
    for (PendingFinding& pending : std::span(own, pending_findings.end()))
      pending.finding.help += kYoungerRule;
  }
  if (!line.section->only_adds && line.section->depth() < deepest)
    pending_findings.erase(std::remove_if(own, pending_findings.end(),
                                          [](const PendingFinding& pending) { return pending.replaceable; }),
                           pending_findings.end());
}

std::vector<PendingFinding> Engine::ApplicableFindings() {
  const std::vector<int> deepest = DeepestSections(&Engine::Applies);
  std::vector<PendingFinding> standing;
  for (size_t i = 0; i < evaluators_.size(); ++i) {
    const RoundRules::Line& line = rules_.lines()[i];
    if (!Applies(line)) continue;
    const size_t begin = standing.size();
    EvaluatorOf(i).Finish(standing);
    Overrule(line, deepest[line.key_index], standing, begin);
  }
  return standing;
}

std::vector<Finding> Engine::FindingsSoFar(const std::function<bool(const Rule&)>& is_overdue) const {
  const std::vector<int> deepest = DeepestSections(&Engine::MayApply);
  std::vector<PendingFinding> pending_findings;
  for (size_t i = 0; i < evaluators_.size(); ++i) {
    const RoundRules::Line& line = rules_.lines()[i];
    const Rule& rule = *line.rule;
    if (!Applies(line)) continue;
    const size_t begin = pending_findings.size();
    if (evaluators_[i]) {
      evaluators_[i]->FindingsSoFar(pending_findings);
    } else if (is_overdue(rule)) {
      Finding& overdue = pending_findings.emplace_back(PendingFinding{MissingKey({rule.key}, true)}).finding;
      overdue.severity = Severity::kAdvice;
      overdue.message += " yet, and fails unless that follows";
    }
    Overrule(line, deepest[line.key_index], pending_findings, begin);
  }
  return OnePerCause(pending_findings);
}

std::optional<bool> Engine::TargetReached() const {
  std::optional<bool> reached;
  for (size_t i = 0; i < evaluators_.size(); ++i) {
    const std::optional<bool> met = evaluators_[i] ? evaluators_[i]->target_met() : std::nullopt;
    if (met && Applies(rules_.lines()[i])) reached = *met && reached.value_or(true);
  }
  return reached;
}

const Event* Engine::FirstOnTarget() const {
  for (size_t i = 0; i < evaluators_.size(); ++i) {
    const Event* first = evaluators_[i] ? evaluators_[i]->first_on_target() : nullptr;
    if (first != nullptr && Applies(rules_.lines()[i])) return first;
  }
  return nullptr;
}

std::vector<Finding> Engine::FindMisspeltKeys(const std::vector<Finding>& findings,
                                              const UnknownKeys::IsKnownKey& is_known) const {
  std::vector<Finding> advice;
  std::set<std::string_view> asked;
  std::map<std::string_view, bool> in_use;
  for (const RoundRules::Line& line : rules_.lines()) {
    const Rule& rule = *line.rule;
    const bool checks_value = !rule.each.tests.empty() || !rule.either.empty() || !rule.target.empty();
    if (!checks_value || !Applies(line) || history_.Of(rule.key).count > 0 ||
        !asked.insert(rule.key).second || std::ranges::count(findings, rule.key, &Finding::key) > 0)
      continue;
    // In a user's rule, the misspelling may be the rule's own.
    std::optional<Finding> near = unknown_keys_.FindMisspelling(rule.key, [&](std::string_view key) {
      if (line.section->only_adds) return false;
      const auto [entry, fresh] = in_use.try_emplace(key);
      if (fresh) entry->second = IsKnownKey(key) || is_known(key);
      return entry->second;
    });
    if (near && std::ranges::count(findings, near->line, &Finding::line) == 0)
      advice.push_back(std::move(*near));
  }
  return advice;
}

bool Engine::HasApplied(const std::string& file) const {
  for (size_t i = 0; i < evaluators_.size(); ++i) {
    const RoundRules::Line& line = rules_.lines()[i];
    if (line.section->file != file || !Fits(benchmark_, line.section->benchmark) ||
        !Fits(division_, line.section->division))
      continue;
    // A `when` that does not hold has been checked too.
    if (line.rule->when || (evaluators_[i] && evaluators_[i]->has_checked())) return true;
  }
  return false;
}

std::vector<Finding> Engine::OnePerCause(const std::vector<PendingFinding>& pending_findings) const {
  std::vector<Finding> findings;
  std::set<std::pair<int64_t, std::string>> said;
  std::vector<const PendingFinding*> kept;
  for (const PendingFinding& pending : pending_findings) {
    if (std::ranges::any_of(pending_findings,
                            [&](const PendingFinding& cause) { return Explains(cause, pending); }))
      continue;
    if (!said.emplace(pending.finding.line, pending.finding.message).second) continue;
    if (std::ranges::any_of(kept,
                            [&](const PendingFinding* earlier) { return IsSameDisorder(*earlier, pending); }))
      continue;
    kept.push_back(&pending);
    findings.push_back(pending.finding);
    if (pending.finding.Is(RuleId::kMissingKey))
      unknown_keys_.Suggest(findings.back(), [this](std::string_view key) { return IsKnownKey(key); });
  }
  return findings;
}

std::vector<Finding> Engine::Finish() { return OnePerCause(ApplicableFindings()); }

}  // namespace mlcomply::compliance
