#include "compliance/engine/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "compliance/engine/near_miss.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kMaxOtherKeys = 2000;
constexpr size_t kMaxKeyBytes = 100;
constexpr size_t kHeldLinesPerKey = 3;

bool DependsOnOrder(const Rule& rule) {
  return rule.count == Count::kOnce || rule.count == Count::kStrictlyOnce ||
         KeysOf(rule).size() > 1 + rule.or_keys.size();
}

bool Matches(const std::string& wanted, const std::optional<Value>& logged) {
  return wanted.empty() ||
         (logged && logged->As<std::string>() != nullptr && *logged->As<std::string>() == wanted);
}

}  // namespace

Engine::Engine(const RoundRules& rules) : rules_(rules), v05_(FormatOf(rules.ruleset) == LineFormat::kV05) {
  for (const Section& section : rules.sections) {
    for (const Rule& rule : section.rules) {
      Judged* judged = &judges_.emplace_back(Judged{&section, RuleJudge(rule, history_)});
      (rule.prefixes.empty() ? judges_by_key_[rule.key] : prefix_judges_).push_back(judged);
      for (const std::string& key : KeysOf(rule)) {
        history_[key];
        if (v05_ && DependsOnOrder(rule)) held_by_key_[key];
      }
    }
  }
}

void Engine::Accept(const Event& event, const Place& place) {
  if (v05_) return AcceptV05(event, place);
  if (!division_ && event.key == tag::kSubmissionDivision.name) division_ = event.value;
  if (!benchmark_ && event.key == tag::kSubmissionBenchmark.name) {
    benchmark_ = event.value;
    benchmark_place_ = KeptPlace(place);
  }
  Judge(event, place);
}

void Engine::AcceptV05(const Event& event, const Place& place) {
  if (!benchmark_ || place.text < first_in_order_) {
    first_in_order_ = place.text;
    benchmark_ = event.benchmark;
    benchmark_place_ = KeptPlace(place);
  }
  const auto held = held_by_key_.find(event.key);
  if (held == held_by_key_.end()) return Judge(event, place);
  // To the official tool, a last line without its line end is a different line.
  held->second.try_emplace(std::string(place.text) + (place.terminated ? "\n" : ""),
                           HeldRecord{event, place.line});
  if (held->second.size() > kHeldLinesPerKey) held->second.erase(std::prev(held->second.end()));
}

void Engine::Judge(const Event& event, const Place& place) {
  for (Judged* judged : prefix_judges_) {
    const auto begins = [&](const std::string& prefix) { return event.key.starts_with(prefix); };
    if (std::ranges::any_of(judged->judge.rule().prefixes, begins)) judged->judge.Judge(event, place);
  }
  const auto known = history_.find(event.key);
  if (known == history_.end()) {
    if (other_keys_.size() < kMaxOtherKeys && event.key.size() < kMaxKeyBytes)
      other_keys_.try_emplace(event.key, place.line);
    return;
  }
  for (Judged* judged : judges_by_key_[event.key]) {
    if (!RuledOut(*judged->section)) judged->judge.Judge(event, place);
  }
  known->second.Add(event, place);
}

bool Engine::Applies(const Section& section) const {
  return Matches(section.division, division_) && Matches(section.benchmark, benchmark_);
}

// In 0.5.0 a later line may still sort first, and so change the benchmark.
bool Engine::RuledOut(const Section& section) const {
  return !v05_ && ((division_ && !Matches(section.division, division_)) ||
                   (benchmark_ && !Matches(section.benchmark, benchmark_)));
}

std::string Engine::benchmark() const {
  return benchmark_ && benchmark_->As<std::string>() != nullptr ? *benchmark_->As<std::string>() : "";
}

std::vector<Charge> Engine::StandingCharges() const {
  std::map<std::string_view, int> deepest;
  for (const auto& [section, judge] : judges_) {
    if (Applies(*section)) deepest[judge.rule().key] = std::max(deepest[judge.rule().key], section->depth());
  }
  std::vector<Charge> standing;
  for (const auto& [section, judge] : judges_) {
    if (!Applies(*section)) continue;
    for (Charge& charge : judge.Conclude()) {
      if (!charge.replaceable || section->depth() == deepest[judge.rule().key])
        standing.push_back(std::move(charge));
    }
  }
  return standing;
}

std::optional<Finding> Engine::CheckBenchmark() const {
  if (!benchmark_ || !rules_.needs_known_benchmark || std::ranges::count(rules_.benchmarks, benchmark()) > 0)
    return std::nullopt;
  Finding finding{
      .rule = "unknown-benchmark",
      .key = std::string(v05_ ? "" : tag::kSubmissionBenchmark.name),
      .message = fmt::format("{} has no benchmark {}", ToString(rules_.ruleset), Show(*benchmark_)),
      .expected = fmt::format("one of {}", fmt::join(rules_.benchmarks, ", ")),
      .found = Show(*benchmark_),
      .help = "correct the name, or give the log's own round with --usage and --ruleset"};
  for (const std::string& known : rules_.benchmarks) {
    if (IsNearMiss(known, benchmark())) finding.help = "spell it " + Show(known);
  }
  return benchmark_place_.Locate(finding);
}

void Engine::AddNearMiss(Finding& missing) const {
  for (const auto& [key, line] : other_keys_) {
    if (IsNearMiss(key, missing.key)) {
      missing.help =
          fmt::format("line {} has {}; if that is meant, spell it {}", line, Show(key), missing.key);
    }
  }
}

std::vector<Finding> Engine::Finish() {
  std::map<std::string, HeldRecord> sorted;
  for (auto& [key, lines] : held_by_key_) sorted.merge(lines);
  for (const auto& [text, record] : sorted) {
    Judge(record.event, {record.line, std::string_view(text).substr(0, text.find('\n'))});
  }

  const std::vector<Charge> charges = StandingCharges();
  const auto explained = [&](const Charge& charge) {
    return std::ranges::any_of(charges, [&](const Charge& other) {
      return other.cause.empty() && !charge.cause.empty() && other.finding.key == charge.cause &&
             (other.finding.rule == "missing-key" ||
              (other.finding.rule == "wrong-value" && charge.finding.rule != "wrong-order"));
    });
  };
  std::vector<Finding> findings;
  std::set<std::pair<int64_t, std::string>> said;
  if (auto unknown = CheckBenchmark()) findings.push_back(std::move(*unknown));
  for (const Charge& charge : charges) {
    if (explained(charge) || !said.emplace(charge.finding.line, charge.finding.message).second) continue;
    findings.push_back(charge.finding);
    if (charge.finding.rule == "missing-key") AddNearMiss(findings.back());
  }
  SortFindings(findings);
  return findings;
}

}  // namespace mlcomply::compliance
