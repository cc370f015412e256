#include "compliance/engine/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "logger/json/spelling.h"

namespace mlcomply::compliance {
namespace {

using Relation = Test::Relation;
using Root = Path::Root;

// Null if the record has no such part. A value that is computed is stored in `computed`.
const Value* SubjectOf(const Path& path, const Event& event, const History& history, Value& computed) {
  if (path.root == Root::kMetadata) return event.metadata.Find(path.member);
  if (path.root == Root::kValue) return path.member.empty() ? &event.value : event.value.Find(path.member);
  if (path.root == Root::kBenchmark) return &(computed = event.benchmark);
  const KeyHistory& start = history.at(path.member);
  if (start.count == 0) return nullptr;
  return &(computed = (event.time_ms - start.earliest_ms) / (path.root == Root::kSecondsSince ? 1e3 : 6e4));
}

Outcome Compute(const Test& test, const History& history, double& number) {
  const auto unusable = [&](const std::string& key) {
    return Outcome{history.at(key).count == 0 ? Outcome::Kind::kTooEarly : Outcome::Kind::kUncomputable, key};
  };
  if (const auto* formula = std::get_if<Formula>(&test.operand)) {
    std::vector<double> values;
    for (const std::string& key : formula->keys()) {
      const std::optional<double> value = history.at(key).latest_value.ToNumber();
      if (!value) return unusable(key);
      values.push_back(*value);
    }
    number = formula->Evaluate(values);
  } else if (const auto* lookup = std::get_if<Lookup>(&test.operand)) {
    const auto* text = history.at(lookup->key).latest_value.As<std::string>();
    if (text == nullptr || !lookup->numbers.contains(*text)) return unusable(lookup->key);
    number = lookup->numbers.at(*text);
  } else {
    number = std::get<Value>(test.operand).ToNumber().value_or(NAN);
  }
  return {};
}

bool IsOfType(const Value& value, const std::string& type) {
  if (type == "none") return value.is_null();
  if (type == "bool") return value.As<bool>() != nullptr;
  if (type == "integer") return value.ToNumber() && value.As<double>() == nullptr;
  if (type == "number") return value.ToNumber().has_value();
  if (type == "text") return value.As<std::string>() != nullptr;
  return type == "list" ? value.As<Value::Array>() != nullptr : value.As<Value::Object>() != nullptr;
}

bool Compare(Relation relation, double subject, double operand) {
  switch (relation) {
    case Relation::kMin:
      return subject >= operand;
    case Relation::kMax:
      return subject <= operand;
    case Relation::kAbove:
      return subject > operand;
    case Relation::kBelow:
      return subject < operand;
    default:
      return (subject == operand) == (relation == Relation::kEquals);
  }
}

Outcome ApplyTest(const Test& test, const Value& subject, double scaled_by, const History& history) {
  const auto unless = [](bool holds, Outcome::Kind kind) { return holds ? Outcome() : Outcome{kind}; };
  const auto* literal = std::get_if<Value>(&test.operand);
  if (test.relation == Relation::kType) {
    const auto fits = [&](const Value& type) { return IsOfType(subject, *type.As<std::string>()); };
    return unless(std::ranges::any_of(*literal->As<Value::Array>(), fits), Outcome::Kind::kWrongType);
  }
  if (test.relation == Relation::kOneOf) {
    return unless(std::ranges::count(*literal->As<Value::Array>(), subject) > 0, Outcome::Kind::kWrongValue);
  }
  if (literal != nullptr && scaled_by == 1 &&
      (test.relation == Relation::kEquals || test.relation == Relation::kNot)) {
    return unless((subject == *literal) == (test.relation == Relation::kEquals), Outcome::Kind::kWrongValue);
  }
  double operand = 0;
  if (const Outcome computed = Compute(test, history, operand); !computed.holds()) return computed;
  const std::optional<double> number = subject.ToNumber();
  if (!number) return {Outcome::Kind::kWrongType};
  if (Compare(test.relation, *number * scaled_by, operand)) return {};
  return {Outcome::Kind::kWrongValue, {}, std::abs(*number * scaled_by - operand)};
}

std::string ShowNumber(double number) {
  return std::abs(number) < 1e15 && number == std::trunc(number) ? ToJson(static_cast<int64_t>(number))
                                                                 : ToJson(number);
}

// A value whose product with `scale` is exactly `product`, if a double has one.
double Unscaled(double product, double scale) {
  const double quotient = product / scale;
  for (const double near :
       {quotient, std::nextafter(quotient, -INFINITY), std::nextafter(quotient, INFINITY)}) {
    if (near * scale == product) return near;
  }
  return quotient;
}

std::string DescribeTest(const Test& test, double scaled_by, const History& history) {
  static constexpr std::array kWords = {"",          "anything but ", "one of ", "a value of type ",
                                        "at least ", "at most ",      "above ",  "below "};
  const std::string words = kWords[static_cast<size_t>(test.relation)];
  const auto* literal = std::get_if<Value>(&test.operand);
  if (const bool types = test.relation == Relation::kType; types || test.relation == Relation::kOneOf) {
    std::vector<std::string> choices;
    for (const Value& choice : *literal->As<Value::Array>())
      choices.push_back(types ? *choice.As<std::string>() : Show(choice));
    return words + fmt::to_string(fmt::join(choices, types ? " or " : ", "));
  }
  if (literal != nullptr && scaled_by == 1) return words + Show(*literal);
  double operand = 0;
  const Outcome computed = Compute(test, history, operand);
  if (!computed.holds()) return fmt::format("{}a number that depends on {}", words, computed.needed_key);
  return words + ShowNumber(Unscaled(operand, scaled_by));
}

std::string UnitOf(const Path& path) {
  if (!path.is_time()) return "";
  return path.root == Root::kSecondsSince ? " s" : " min";
}

}  // namespace

Outcome Apply(const Condition& condition, const Event& event, const History& history) {
  if (condition.tests.empty()) return {};
  Value computed;
  const Value* subject = SubjectOf(condition.subject, event, history, computed);
  if (subject == nullptr && condition.subject.is_time())
    return {Outcome::Kind::kTooEarly, condition.subject.member};
  if (subject == nullptr) return {Outcome::Kind::kNoSubject};
  for (const Test& test : condition.tests) {
    if (const Outcome outcome = ApplyTest(test, *subject, condition.scaled_by, history); !outcome.holds())
      return outcome;
  }
  return {};
}

bool Has(const Event& event, const Path& path) {
  const Value& whole = path.root == Root::kMetadata ? event.metadata : event.value;
  if (const auto* text = whole.As<std::string>()) return text->find(path.member) != std::string::npos;
  if (const auto* elements = whole.As<Value::Array>())
    return std::ranges::count(*elements, Value(path.member)) > 0;
  return whole.Find(path.member) != nullptr;
}

std::string DescribeExpected(const Condition& condition, const History& history) {
  std::vector<std::string> parts;
  for (const Test& test : condition.tests) {
    parts.push_back(DescribeTest(test, condition.scaled_by, history) + UnitOf(condition.subject));
  }
  return fmt::to_string(fmt::join(parts, " and "));
}

std::string DescribeFound(const Condition& condition, const Event& event, const History& history) {
  Value computed;
  const Value* subject = SubjectOf(condition.subject, event, history, computed);
  if (subject == nullptr) return "nothing";
  if (!condition.subject.is_time()) return Show(*subject);
  return ShowNumber(std::round(*subject->As<double>() * 1e5) / 1e5) + UnitOf(condition.subject);
}

std::string DescribeSubject(const Path& path, const std::string& key) {
  if (path.is_time()) return fmt::format("the time from {} to {}", path.member, key);
  if (path.root == Root::kBenchmark) return "the benchmark of " + key;
  if (path.member.empty()) return key;
  return fmt::format("the {} {} of {}", path.root == Root::kMetadata ? "metadata" : "field", path.member,
                     key);
}

std::string Show(const Value& value) { return Shorten(ToJson(value)); }

std::string Shorten(const std::string& json) {
  constexpr size_t kShownBytes = 120;
  return json.size() <= kShownBytes ? json : json.substr(0, kShownBytes) + "...";
}

}  // namespace mlcomply::compliance
