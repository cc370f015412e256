#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace mlcomply {

// A regular expression in Perl's syntax, on bytes. It is compiled at its first use, and any thread may use
// it.
class Pattern {
 public:
  explicit Pattern(std::string expression);

  // Matches from the text's beginning, and returns what the first group has captured. A text on which the
  // search would take too long does not match. Throws an Error if the expression has a mistake.
  std::optional<std::string_view> Capture(std::string_view text) const;

 private:
  struct Compiled;

  std::shared_ptr<Compiled> compiled_;
};

}  // namespace mlcomply
