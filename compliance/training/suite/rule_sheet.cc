#include "compliance/training/suite/rule_sheet.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text/printable.h"
#include "compliance/engine/wording.h"
#include "compliance/rules/applicable_rules.h"
#include "compliance/rules/name_pattern.h"

namespace mlcomply::compliance {
namespace {

using Clauses = std::vector<std::string>;

template <class Items>
std::string Listed(const Items& items, std::string_view joint) {
  return fmt::to_string(fmt::join(items, joint));
}

std::string NameOf(const Path& path) {
  return (path.root == Path::Root::kMetadata ? "metadata " : "field ") + path.member;
}

std::string NamesOf(const std::vector<Path>& paths, std::string_view joint) {
  Clauses names;
  std::ranges::transform(paths, std::back_inserter(names), NameOf);
  return Listed(names, joint);
}

// What a deeper section replaces.
void AddForEachRecord(const Rule& rule, Clauses& clauses) {
  static constexpr std::array kCounts = {"", "once", "exactly once", "at least once", "never"};
  if (rule.count != Count::kAny && rule.or_keys.empty())
    clauses.emplace_back(kCounts[static_cast<size_t>(rule.count)]);
  if (rule.at_least > 0) clauses.push_back(fmt::format("at least {} times", rule.at_least));
  if (!rule.after.empty()) clauses.push_back("after " + Listed(rule.after, " and "));
  if (!rule.before.empty()) clauses.push_back("before " + Listed(rule.before, " and "));
  for (const Interval& each : rule.inside)
    clauses.push_back(fmt::format("between {} and {}", each.from, Listed(each.to, " or ")));
  for (const Interval& each : rule.outside)
    clauses.push_back(fmt::format("not between {} and {}", each.from, Listed(each.to, " or ")));
  if (!rule.has.empty()) clauses.push_back("with " + NamesOf(rule.has, " and "));
  if (!rule.has_any.empty()) clauses.push_back("with " + NamesOf(rule.has_any, " or "));
  if (!rule.either.empty()) clauses.push_back("equal to " + DescribeAlternatives(rule.either, nullptr));
  if (rule.each.tests.empty()) return;
  const Path& subject = rule.each.subject;
  const std::string expected = DescribeExpected(rule.each, nullptr);
  if (subject.is_time())
    return clauses.push_back(fmt::format("{} after the earliest {}", expected, subject.member));
  const bool whole = subject.root == Path::Root::kValue && subject.member.empty();
  clauses.push_back(fmt::format("{} is {}", whole ? "the value" : DescribeSubject(subject, "it"), expected));
}

void AddForAllRecords(const Rule& rule, Clauses& clauses) {
  if (!rule.or_keys.empty())
    clauses.push_back("at least once, unless there is " + Listed(rule.or_keys, " or "));
  if (const auto& aggregation = rule.aggregation; aggregation && rule.target.empty()) {
    clauses.push_back(
        fmt::format("not logged itself, but made of the {} records with one {}, a field for each {}",
                    aggregation->key, aggregation->by.member, aggregation->named.member));
  }
  if (!rule.target.empty())
    clauses.push_back("one record reaches the target: " + DescribeExpected(rule.target, ", and ", nullptr));
  if (!rule.some.empty())
    clauses.push_back("one record has " + DescribeExpected(rule.some, ", or ", nullptr));
  if (rule.names) {
    clauses.push_back(fmt::format("one record for each of these {} values of {}: {}",
                                  ExpandNames(rule.names->patterns).size(), NameOf(rule.names->subject),
                                  Listed(rule.names->patterns, " ")));
  }
  if (const auto& schedule = rule.schedule) {
    clauses.push_back(fmt::format("whenever {} has grown by {}", NameOf(schedule->subject),
                                  DescribeOperand(schedule->every, nullptr)));
    if (schedule->first)
      clauses.push_back("at the latest from " + DescribeOperand(*schedule->first, nullptr) + " on");
  }
  if (!rule.refusal.empty()) clauses.push_back("no log passes: " + rule.refusal);
}

// Empty if the rule asks nothing.
std::string Sentence(const Rule& rule, bool replaced) {
  Clauses clauses;
  if (!replaced) AddForEachRecord(rule, clauses);
  AddForAllRecords(rule, clauses);
  if (clauses.empty()) return "";
  std::string scope = rule.advice.empty() ? "" : "advice: ";
  if (rule.when) scope += fmt::format("if {} is {}: ", rule.when->key, Show(rule.when->is));
  if (rule.first_only && rule.count != Count::kOnce) scope += "the first ";
  if (rule.if_has) scope += "if it has " + NameOf(*rule.if_has) + ": ";
  return scope + Listed(clauses, "; ");
}

std::string RenderDivision(const RoundRules& rules, const std::string& benchmark,
                           const std::string& division) {
  std::vector<std::pair<std::string, Clauses>> keys;
  for (const auto& [rule, replaced] : ApplicableRules(rules, benchmark, division)) {
    const std::string sentence = Sentence(*rule, replaced);
    if (sentence.empty()) continue;
    auto entry = std::ranges::find(keys, rule->key, &std::pair<std::string, Clauses>::first);
    if (entry == keys.end()) entry = keys.insert(entry, {rule->key, {}});
    if (std::ranges::count(entry->second, sentence) == 0) entry->second.push_back(sentence);
  }
  size_t width = 0;
  for (const auto& [key, sentences] : keys) width = std::max(width, key.size());
  std::string text;
  for (const auto& [key, sentences] : keys) {
    for (size_t i = 0; i < sentences.size(); ++i)
      text += fmt::format("  {:<{}}  {}\n", i == 0 ? Printable(key) : "", width, Printable(sentences[i]));
  }
  return text;
}

}  // namespace

std::string RenderRuleSheet(const RoundRules& rules, const RuleFileHead* benchmark,
                            const std::string& division) {
  const std::string name = benchmark == nullptr ? "" : benchmark->benchmark;
  std::string text = ToString(rules.ruleset());
  if (benchmark == nullptr) {
    text += fmt::format(": what every log must hold. Its benchmarks add to that: {}.\n",
                        Printable(Listed(rules.benchmarks(), ", ")));
  } else {
    text += ", " + Printable(name) +
            (benchmark->runs > 0 ? fmt::format(": a result is {} runs.\n", benchmark->runs) : "\n");
  }
  const std::string closed = RenderDivision(rules, name, "closed");
  const std::string open = RenderDivision(rules, name, "open");
  if (division.empty() && closed == open) return text + "\nBoth divisions\n" + closed;
  if (division != "open") text += "\nClosed division\n" + closed;
  if (division != "closed") text += "\nOpen division\n" + open;
  return text;
}

}  // namespace mlcomply::compliance
