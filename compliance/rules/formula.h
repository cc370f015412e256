#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mlcomply::compliance {

// Arithmetic on numbers and logged keys: + - * / ( ), and abs, ceil, floor, log2 and sqrt.
// It is computed in doubles and in the order written, so that it rounds as the official checker does.
class Formula {
 public:
  // Throws an Error that names the mistake.
  explicit Formula(std::string_view text);

  const std::vector<std::string>& keys() const { return keys_; }

  // `values` are those of keys(), in that order.
  double Evaluate(std::span<const double> values) const;

 private:
  class Parser;

  // In postfix order.
  struct Operation {
    char code;  // 'n' pushes the number, 'k' the key's value; 'f' applies the function; or + - * /.
    double number = 0;
    size_t key = 0;
    double (*function)(double) = nullptr;
  };

  std::vector<Operation> operations_;
  std::vector<std::string> keys_;
};

}  // namespace mlcomply::compliance
