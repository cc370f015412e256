#include "compliance/rules/rule_loader.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "compliance/reader/json_reader.h"
#include "logger/json/spelling.h"
#include "logger/status.h"

namespace mlcomply::compliance {
namespace {

using YAML::Node;
using Relation = Test::Relation;

constexpr size_t kMaxFileBytes = size_t{1} << 20;
constexpr size_t kMaxEntries = 100'000;
constexpr size_t kMaxTextBytes = 1000;

// What to do with each field that a mapping may have.
using Fields = std::vector<std::pair<std::string_view, std::function<void(const Node&)>>>;

class Loader {
 public:
  explicit Loader(std::string_view name) : name_(name) {}

  RuleFile ReadFile(const Node& root) {
    RuleFile file;
    const auto section = [&](const char* division) {
      return [&, division](const Node& rules) {
        file.sections.push_back({division, "", ReadEach(rules, &Loader::ReadRule)});
      };
    };
    ReadFields(root, {{"benchmark", [&](const Node& node) { file.benchmark = ReadText(node); }},
                      {"rounds", [&](const Node& node) { file.rounds = ReadEach(node, &Loader::ReadRange); }},
                      {"runs", [&](const Node& node) { file.runs = ReadCount(node, 1000); }},
                      {"progress", [&](const Node& node) { file.progress = ReadText(node); }},
                      {"rules", section("")},
                      {"closed", section("closed")},
                      {"open", section("open")}});
    if (file.rounds.empty()) Fail(root, "the file needs 'rounds', such as 'rounds: 5.1.0'");
    for (Section& each : file.sections) each.benchmark = file.benchmark;
    return file;
  }

  [[noreturn]] void Fail(const YAML::Mark& mark, std::string_view mistake) const {
    throw Error(fmt::format("{}:{}: {}", name_, std::max(mark.line, 0) + 1, mistake));
  }

 private:
  [[noreturn]] void Fail(const Node& node, std::string_view mistake) const { Fail(node.Mark(), mistake); }

  void Spend(const Node& node) {
    if (++entries_ > kMaxEntries) Fail(node, "the file has more than 100,000 entries");
  }

  // Runs `read`, and gives an Error from it the node's line.
  template <class Read>
  auto At(const Node& node, const Read& read) const {
    try {
      return read();
    } catch (const Error& error) {
      Fail(node, error.what());
    }
  }

  std::string ReadText(const Node& node) {
    Spend(node);
    if (!node.IsScalar() || node.Scalar().empty()) Fail(node, "a word or a number is needed here");
    if (node.Scalar().size() > kMaxTextBytes) Fail(node, "this is longer than 1000 characters");
    return node.Scalar();
  }

  size_t ReadChoice(const Node& node, const std::vector<std::string_view>& choices) {
    const std::string text = ReadText(node);
    const auto found = std::find(choices.begin(), choices.end(), text);
    if (found == choices.end())
      Fail(node, fmt::format("{} is none of: {}", ToJson(text), fmt::join(choices, ", ")));
    return found - choices.begin();
  }

  void ReadFields(const Node& mapping, const Fields& fields) {
    if (!mapping.IsMap()) Fail(mapping, "a mapping such as {key: seed, count: once} is needed here");
    std::vector<std::string_view> names;
    for (const auto& field : fields) names.push_back(field.first);
    std::set<size_t> seen;
    for (const auto& entry : mapping) {
      const size_t index = ReadChoice(entry.first, names);
      if (!seen.insert(index).second) Fail(entry.first, fmt::format("'{}' is given twice", names[index]));
      if (entry.second.IsNull()) Fail(entry.first, fmt::format("'{}' has no value", names[index]));
      fields[index].second(entry.second);
    }
  }

  // A list, or one element without brackets.
  template <class T>
  std::vector<T> ReadEach(const Node& node, T (Loader::*read)(const Node&)) {
    if (!node.IsSequence()) return {(this->*read)(node)};
    std::vector<T> all;
    for (const Node& element : node) all.push_back((this->*read)(element));
    return all;
  }

  // What is quoted, or is no JSON scalar, is text.
  Value ReadLiteral(const Node& node) {
    if (node.IsScalar() && node.Scalar().empty()) {
      Spend(node);
      return "";
    }
    std::string text = ReadText(node);
    Value value;
    return node.Tag() == "?" && !ParseJson(text, value) ? value : Value(std::move(text));
  }

  double ReadNumber(const Node& node) {
    const auto number = ReadLiteral(node).ToNumber();
    if (!number) Fail(node, "a number such as 0.5 or 1e-8 is needed here");
    return *number;
  }

  int ReadCount(const Node& node, int most) {
    const Value value = ReadLiteral(node);
    const auto* count = value.As<int64_t>();
    if (count == nullptr || *count < 1 || *count > most)
      Fail(node, fmt::format("a whole number from 1 to {} is needed here", most));
    return static_cast<int>(*count);
  }

  // "5.1.0", "0.7.0..4.0.0", "5.0.0..", "hpc 1.0.0..".
  RoundRange ReadRange(const Node& node) {
    std::string text = ReadText(node);
    return At(node, [&] {
      Usage usage = Usage::kTraining;
      if (const size_t space = text.find(' '); space != std::string::npos) {
        usage = ParseUsage(text.substr(0, space));
        text.erase(0, space + 1);
      }
      const size_t dots = text.find("..");
      const std::string last = dots == std::string::npos ? text : text.substr(dots + 2);
      const RoundRange range{usage, dots == 0 ? Round() : ParseRuleset(usage, text.substr(0, dots)).round,
                             (last.empty() ? LatestRuleset(usage) : ParseRuleset(usage, last)).round};
      if (range.last < range.first) throw Error("the range ends before it begins");
      return range;
    });
  }

  Path ReadPath(const Node& node) {
    static constexpr std::array kRoots = {"value", "metadata", "benchmark", "seconds_since", "minutes_since"};
    const std::string text = ReadText(node);
    const size_t dot = text.find('.');
    const auto* const root = std::find(kRoots.begin(), kRoots.end(), text.substr(0, dot));
    Path path{static_cast<Path::Root>(root - kRoots.begin()),
              dot == std::string::npos ? "" : text.substr(dot + 1)};
    if (root == kRoots.end() ||
        (path.root != Path::Root::kValue && path.member.empty() != (path.root == Path::Root::kBenchmark))) {
      Fail(node, ToJson(text) +
                     " is none of: value, value.NAME, metadata.NAME, benchmark, seconds_since.KEY, "
                     "minutes_since.KEY");
    }
    return path;
  }

  Path ReadMemberPath(const Node& node) {
    Path path = ReadPath(node);
    if (path.is_time() || path.member.empty()) Fail(node, "value.NAME or metadata.NAME is needed here");
    return path;
  }

  Value ReadType(const Node& node) {
    ReadChoice(node, {"none", "bool", "integer", "number", "text", "list", "object"});
    return node.Scalar();
  }

  Test ReadComparison(const Node& node, Relation relation) {
    if (!node.IsMap()) {
      if (relation != Relation::kEquals && relation != Relation::kNot) ReadNumber(node);
      return {relation, ReadLiteral(node)};
    }
    if (const Node formula = node["formula"]; formula && node.size() == 1) {
      const std::string text = ReadText(formula);
      return {relation, At(formula, [&] { return Formula(text); })};
    }
    if (!node["by"] || node.size() < 2)
      Fail(node, "{formula: TEXT} or {by: KEY, VALUE: NUMBER, ...} is needed here");
    Lookup lookup{ReadText(node["by"]), {}};
    for (const auto& entry : node) {
      if (const std::string text = ReadText(entry.first); text != "by")
        lookup.numbers[text] = ReadNumber(entry.second);
    }
    return {relation, lookup};
  }

  Fields ConditionFields(Condition& condition) {
    const auto compare = [&](Relation relation) {
      return [&, relation](const Node& node) { condition.tests.push_back(ReadComparison(node, relation)); };
    };
    return {{"of", [&](const Node& node) { condition.subject = ReadPath(node); }},
            {"scaled_by", [&](const Node& node) { condition.scaled_by = ReadCount(node, 1'000'000'000); }},
            {"type",
             [&](const Node& node) {
               condition.tests.push_back({Relation::kType, Value(ReadEach(node, &Loader::ReadType))});
             }},
            {"one_of",
             [&](const Node& node) {
               condition.tests.push_back({Relation::kOneOf, Value(ReadEach(node, &Loader::ReadLiteral))});
             }},
            {"equals", compare(Relation::kEquals)},
            {"not", compare(Relation::kNot)},
            {"min", compare(Relation::kMin)},
            {"max", compare(Relation::kMax)},
            {"above", compare(Relation::kAbove)},
            {"below", compare(Relation::kBelow)}};
  }

  Condition ReadCondition(const Node& node) {
    Condition condition;
    ReadFields(node, ConditionFields(condition));
    if (condition.tests.empty()) Fail(node, "this needs a test, such as 'min: 0.9'");
    return condition;
  }

  Rule ReadRule(const Node& line) {
    Rule rule;
    const auto text = [&](std::string& field) { return [&](const Node& node) { field = ReadText(node); }; };
    const auto list = [&](auto& field, auto read) {
      return [&, read](const Node& node) { field = ReadEach(node, read); };
    };
    Fields fields = {
        {"key", text(rule.key)},
        {"prefixes", list(rule.prefixes, &Loader::ReadText)},
        {"rounds", list(rule.rounds, &Loader::ReadRange)},
        {"level", [&](const Node& node) { rule.level = ReadCount(node, 2); }},
        {"help", text(rule.help)},
        {"count",
         [&](const Node& node) {
           rule.count = static_cast<Count>(
               ReadChoice(node, {"any", "once", "strictly-once", "at-least-once", "never"}));
         }},
        {"or", list(rule.or_keys, &Loader::ReadText)},
        {"refuse", text(rule.refusal)},
        {"first_only",
         [&](const Node& node) {
           rule.first_only = ReadChoice(node, {"false", "true"}) == 1;
         }},
        {"if_has", [&](const Node& node) { rule.if_has = ReadMemberPath(node); }},
        {"after", list(rule.after, &Loader::ReadText)},
        {"before", list(rule.before, &Loader::ReadText)},
        {"has", list(rule.has, &Loader::ReadMemberPath)},
        {"has_any", list(rule.has_any, &Loader::ReadMemberPath)},
        {"target", list(rule.target, &Loader::ReadCondition)},
        {"some", list(rule.some, &Loader::ReadCondition)},
    };
    for (auto& field : ConditionFields(rule.each)) fields.push_back(std::move(field));
    ReadFields(line, fields);
    if (rule.key.empty() && rule.refusal.empty()) Fail(line, "the rule needs a 'key'");
    if (!rule.or_keys.empty() && rule.count != Count::kAtLeastOnce)
      Fail(line, "'or' goes with 'count: at-least-once'");
    if (!rule.target.empty() && !rule.some.empty()) Fail(line, "give 'target' and 'some' a line each");
    if (line["of"] && rule.each.tests.empty()) Fail(line, "'of' needs a test, such as 'min: 0'");
    return rule;
  }

  const std::string_view name_;
  size_t entries_ = 0;
};

}  // namespace

RuleFile ParseRuleFile(std::string_view name, std::string_view yaml) {
  Loader loader(name);
  if (yaml.size() > kMaxFileBytes) loader.Fail(YAML::Mark(), "the file is larger than 1 MiB");
  try {
    return loader.ReadFile(YAML::Load(std::string(yaml)));
  } catch (const YAML::Exception& error) {
    loader.Fail(error.mark, "this is not valid YAML: " + ToJson(error.msg));
  }
}

}  // namespace mlcomply::compliance
