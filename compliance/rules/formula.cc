#include "compliance/rules/formula.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "logger/format/line_format.h"
#include "logger/json/spelling.h"
#include "logger/status.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kMaxLength = 1000;

constexpr auto kFunctions = std::to_array<std::pair<std::string_view, double (*)(double)>>({
    {"abs", [](double x) { return std::abs(x); }},
    {"ceil", [](double x) { return std::ceil(x); }},
    {"floor", [](double x) { return std::floor(x); }},
    {"log2", [](double x) { return std::log2(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
});

}  // namespace

class Formula::Parser {
 public:
  Parser(std::string_view text, Formula& formula) : rest_(text), formula_(formula) {}

  void ParseAll() {
    ParseSum();
    if (!rest_.empty()) Expected("an operator");
  }

 private:
  [[noreturn]] void Expected(const std::string& what) const {
    throw Error("the formula needs " + what +
                (rest_.empty() ? " at its end" : " before " + ToJson(rest_.substr(0, 20))));
  }

  // The next character if it is one of these, else 0.
  char Accept(std::string_view choices) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    if (rest_.empty() || choices.find(rest_[0]) == std::string_view::npos) return 0;
    return std::exchange(rest_, rest_.substr(1))[0];
  }

  void ParseSum() {
    ParseProduct();
    while (const char code = Accept("+-")) {
      ParseProduct();
      Emit({code});
    }
  }

  void ParseProduct() {
    ParseFactor();
    while (const char code = Accept("*/")) {
      ParseFactor();
      Emit({code});
    }
  }

  void ParseRestOfParentheses() {
    ParseSum();
    if (Accept(")") == 0) Expected("')'");
  }

  void ParseFactor() {
    if (Accept("(") != 0) return ParseRestOfParentheses();
    if (Accept("-") != 0) {
      ParseFactor();
      return Emit({.code = 'f', .function = [](double x) { return -x; }});
    }
    if (rest_.empty() || !IsKeyCharacter(rest_[0])) Expected("a number or a key");
    if (rest_[0] > '9') return ParseName();
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) Expected("a number within a double's range");
    rest_.remove_prefix(end - rest_.data());
    Emit({.code = 'n', .number = number});
  }

  void ParseName() {
    const std::string_view name(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), IsKeyCharacter));
    rest_.remove_prefix(name.size());
    if (Accept("(") == 0) {
      std::vector<std::string>& keys = formula_.keys_;
      const size_t index = std::find(keys.begin(), keys.end(), name) - keys.begin();
      if (index == keys.size()) keys.emplace_back(name);
      return Emit({.code = 'k', .key = index});
    }
    for (const auto& [known, function] : kFunctions) {
      if (known != name) continue;
      ParseRestOfParentheses();
      return Emit({.code = 'f', .function = function});
    }
    throw Error("the formula calls " + ToJson(name) + "; the functions are abs, ceil, floor, log2 and sqrt");
  }

  void Emit(Operation operation) { formula_.operations_.push_back(operation); }

  std::string_view rest_;
  Formula& formula_;
};

Formula::Formula(std::string_view text) {
  if (text.size() > kMaxLength) throw Error("the formula is longer than 1000 characters");
  Parser(text, *this).ParseAll();
}

double Formula::Evaluate(std::span<const double> values) const {
  std::vector<double> stack;
  for (const Operation& operation : operations_) {
    if (operation.code == 'n' || operation.code == 'k') {
      stack.push_back(operation.code == 'n' ? operation.number : values[operation.key]);
    } else if (operation.code == 'f') {
      stack.back() = operation.function(stack.back());
    } else {
      const double right = stack.back();
      stack.pop_back();
      if (operation.code == '+') stack.back() += right;
      if (operation.code == '-') stack.back() -= right;
      if (operation.code == '*') stack.back() *= right;
      if (operation.code == '/') stack.back() /= right;
    }
  }
  return stack.back();
}

}  // namespace mlcomply::compliance
