#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace mlcomply::compliance {

// Arithmetic on numbers and on what a log has said; docs/rules.md gives the grammar. It is computed in
// doubles and in the order written, so that it rounds as the official checker does.
class Formula {
 public:
  struct Input {
    enum class Kind : uint8_t {
      kValue,        // KEY
      kMetadata,     // KEY.NAME
      kOwnMetadata,  // metadata.NAME; it has no key.
      kCount,        // count(KEY)
      kPlace,        // place(KEY)
      kSeconds,      // seconds(KEY, N)
    };

    Kind kind;
    std::string key;
    std::string member{};
  };

  // The second argument is the N of seconds(KEY, N).
  using Reader = std::function<double(const Input&, double)>;

  // Throws an Error that names the mistake.
  explicit Formula(std::string_view text);

  const std::string& text() const { return text_; }
  const std::vector<Input>& inputs() const { return inputs_; }

  double Evaluate(const Reader& read) const;

 private:
  class Parser;

  // In postfix order.
  struct Operation {
    char code;  // 'n' pushes the number, 'i' reads the input, 'f' applies the function, '?' is if; or + - * /
                // < >.
    double number = 0;
    size_t input = 0;
    double (*function)(double) = nullptr;
  };

  std::string text_;
  std::vector<Operation> operations_;
  std::vector<Input> inputs_;
};

}  // namespace mlcomply::compliance
