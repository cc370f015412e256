#include "compliance/training/log/round_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/text/near_miss.h"
#include "compliance/training/log/placeholder.h"
#include "logger/tags/registry.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kHeldLinesPerKey = 3;
constexpr size_t kSortedBytes = 4096;
constexpr size_t kMaxNameBytes = 200;

// Real logs often say whose submission they are only at their end.
bool IsSetting(const Rule& rule) {
  return rule.count == Count::kOnce && rule.key != tag::kRunStop.name && !rule.key.starts_with("submission_");
}

// The keys whose values are names that only the submitter can give.
bool IsNameKey(std::string_view key) {
  return key == tag::kSubmissionOrg.name || key == tag::kSubmissionPlatform.name || key == "config_filename";
}

bool IsQualityKey(std::string_view key) {
  return key == tag::kEvalAccuracy.name || key == tag::kEvalError.name;
}

bool HoldsNan(const Value& quality) {
  const auto is_nan = [](const Value& value) { return std::isnan(value.ToNumber().value_or(0)); };
  const auto* metrics = quality.As<Value::Object>();
  return metrics == nullptr ? is_nan(quality)
                            : std::ranges::any_of(*metrics, is_nan, &Value::Object::value_type::second);
}

}  // namespace

void RoundCheck::Selection::Make(const Value& value, const Place& at) {
  made = true;
  name = value.As<std::string>() != nullptr ? value.As<std::string>()->substr(0, kMaxNameBytes) : "";
  shown = Show(value);
  place.Keep(at);
}

RoundCheck::RoundCheck(const RoundRules& rules)
    : v05_(FormatOf(rules.ruleset()) == LineFormat::kV05),
      engine_(rules),
      lifecycle_(FormatOf(rules.ruleset())) {}

bool RoundCheck::Wants(std::string_view key) const {
  return v05_ || engine_.Wants(key) || key == tag::kRunStop.name || key == tag::kSubmissionBenchmark.name ||
         key == tag::kSubmissionDivision.name || IsNameKey(key) || IsQualityKey(key) ||
         key == tag::kInitCheckpointStep.name;
}

void RoundCheck::Accept(const Event& event, const Place& place) {
  lifecycle_.Accept(event, place);
  if (v05_) return AcceptV05(event, place);
  if (!division_.made && event.key == tag::kSubmissionDivision.name) {
    division_.Make(event.value, place);
    engine_.SelectDivision(division());
  }
  if (!benchmark_.made && event.key == tag::kSubmissionBenchmark.name) {
    benchmark_.Make(event.value, place);
    engine_.SelectBenchmark(benchmark());
  }
  if (IsNameKey(event.key) && IsPlaceholder(std::string(TextOf(&event.value))) &&
      event.value.As<std::string>() != nullptr)
    NoteOnce(RuleId::kPlaceholder, event, place, "a placeholder",
             "log the real name; the log is published as it is");
  if (IsQualityKey(event.key) && HoldsNan(event.value))
    NoteOnce(RuleId::kDiverged, event, place, "a sign that the run has diverged",
             "it will hardly recover; end it, and count it as a run that has failed");
  if (event.key == tag::kInitCheckpointStep.name && event.value.ToNumber() > 0)
    NoteOnce(RuleId::kResumedRun, event, place,
             "a checkpoint, so the run's time leaves out the steps before it",
             "make a result's runs from the first step on");
  if (event.key == tag::kEvalAccuracy.name && division() != "closed") final_quality_ = KeptValue(event.value);
  engine_.Accept(event, place);
}

void RoundCheck::NoteOnce(RuleId rule, const Event& event, const Place& place, std::string_view meaning,
                          const char* help) {
  if (std::ranges::count(notes_, event.key, &Finding::key) > 0) return;
  notes_.push_back(KeptPlace(place).Locate(MakeFinding(
      rule, {.key = event.key,
             .message = fmt::format("{} is {}, which is {}", event.key, Show(event.value), meaning),
             .found = Show(event.value),
             .help = help})));
}

// A benchmark whose own rules speak of the checkpoint either starts from one, or fails a resumed run.
void RoundCheck::AddNotes(std::vector<Finding>& findings) const {
  const auto rules_on_checkpoint = [&](const RoundRules::Line& line) {
    return line.rule->key == tag::kInitCheckpointStep.name && line.section->benchmark == benchmark();
  };
  for (const Finding& note : notes_) {
    if (!note.Is(RuleId::kResumedRun) ||
        (benchmark_.made && std::ranges::none_of(rules().lines(), rules_on_checkpoint)))
      findings.push_back(note);
  }
}

// The written rules let an open run stop wherever it likes, and the official rule files still set it a bound.
void RoundCheck::ExplainOpenTarget(std::vector<Finding>& findings) const {
  const auto is_added_target = [](const RoundRules::Line& line) {
    return line.section->only_adds && !line.rule->target.empty();
  };
  if (division() != "open" || rules().ruleset().usage != Usage::kTraining ||
      final_quality_.value().is_null() || std::ranges::any_of(rules().lines(), is_added_target))
    return;
  const bool only_error = std::ranges::count(findings, Severity::kError, &Finding::severity) == 1;
  for (Finding& finding : findings) {
    if (!finding.Is(RuleId::kTargetMissed)) continue;
    finding.help = fmt::format(
        "{} by the written rules, which let an open run stop at any quality, with a final quality of {}; "
        "only the "
        "official checker has this bound, so ask the results chair",
        only_error ? "the log passes" : "this is no fault", final_quality_.Shown());
  }
}

void RoundCheck::AcceptV05(const Event& event, const Place& place) {
  const std::string_view beginning = place.text.substr(0, kSortedBytes);
  if (!benchmark_.made || beginning < first_in_order_) {
    first_in_order_ = beginning;
    benchmark_.Make(event.benchmark, place);
  }
  const RoundRules::KeyUse* use = rules().Find(event.key);
  if (use == nullptr || !use->order) return engine_.Accept(event, place);
  // To the official tool, a last line without its line end is a different line.
  std::string text = std::string(beginning) + (place.terminated ? "\n" : "");
  if (beginning.size() < place.text.size()) text += std::to_string(std::hash<std::string_view>()(place.text));
  auto& held = held_by_key_[event.key];
  held.try_emplace(std::move(text), HeldRecord{{.key = event.key,
                                                .time_ms = event.time_ms,
                                                .value = KeptValue(event.value).value(),
                                                .benchmark = event.benchmark.substr(0, kMaxNameBytes)},
                                               place.line});
  if (held.size() > kHeldLinesPerKey) held.erase(std::prev(held.end()));
}

// Until now a later line could still sort first, and so change the benchmark.
void RoundCheck::FinishV05() {
  std::map<std::string, HeldRecord> sorted;
  for (auto& [key, lines] : held_by_key_) sorted.merge(lines);
  for (const auto& [text, record] : sorted)
    engine_.Accept(record.event, {record.line, std::string_view(text).substr(0, text.find('\n'))});
  engine_.SelectBenchmark(benchmark());
}

std::optional<Finding> RoundCheck::CheckBenchmark() const {
  const std::vector<std::string>& known = rules().benchmarks();
  if (!benchmark_.made || !rules().needs_known_benchmark() || std::ranges::count(known, benchmark()) > 0)
    return std::nullopt;
  Finding finding = MakeFinding(
      RuleId::kUnknownBenchmark,
      {.key = std::string(v05_ ? "" : tag::kSubmissionBenchmark.name),
       .message = fmt::format("{} has no benchmark {}", ToString(rules().ruleset()), benchmark_.shown),
       .expected = fmt::format("one of {}", fmt::join(known, ", ")),
       .found = benchmark_.shown,
       .help = "correct the name, or give the log's own round with --usage and --ruleset"});
  if (const std::string* near = FindNearMiss(benchmark(), known, std::identity()))
    finding.help = "spell it " + Show(*near);
  return benchmark_.place.Locate(finding);
}

std::vector<Finding> RoundCheck::Certain() const {
  if (v05_) return {};
  const History& history = engine_.history();
  const bool evaluated =
      history.Of(tag::kEvalAccuracy.name).count + history.Of(tag::kEvalError.name).count > 0;
  std::vector<Finding> findings =
      engine_.FindingsSoFar([&](const Rule& rule) { return evaluated && IsSetting(rule); });
  if (auto unknown = CheckBenchmark()) findings.insert(findings.begin(), std::move(*unknown));
  AddNotes(findings);
  SortFindings(findings);
  return findings;
}

std::vector<Finding> RoundCheck::Finish() {
  if (v05_) FinishV05();
  std::vector<Finding> findings = engine_.Finish();
  if (auto unknown = CheckBenchmark()) findings.insert(findings.begin(), std::move(*unknown));
  ExplainOpenTarget(findings);
  std::ranges::move(
      engine_.FindMisspeltKeys(
          findings, [](std::string_view key) { return FindTag(key, LineFormat::kMllog) != nullptr; }),
      std::back_inserter(findings));
  // The open division has no target to speak of: its bounds only keep out nonsense.
  lifecycle_.Finish(division() == "closed" ? engine_.TargetReached() : std::nullopt, engine_.FirstOnTarget(),
                    findings);
  AddNotes(findings);
  SortFindings(findings);
  return findings;
}

}  // namespace mlcomply::compliance
