#pragma once

#include <bit>
#include <random>
#include <string>

#include "base/json/value.h"

namespace mlcomply::testing {

// Seeded input for property tests.
class RandomInput {
 public:
  explicit RandomInput(uint64_t seed) : bits_(seed) {}

  size_t Below(size_t limit) { return bits_() % limit; }

  std::string TextOf(const std::vector<std::string>& pieces, size_t most) {
    std::string text;
    for (size_t count = Below(most + 1); count > 0; --count) text += pieces[Below(pieces.size())];
    return text;
  }

  std::string Text() {
    return TextOf({"a", " ", "\"", "\\", "\n", "\r", "é", "😀", ":::MLLOG ", ":::MLP", "e-1234567890", {'\0'}},
                  5);
  }

  Value AnyValue(int depth = 3) {
    const size_t kind = Below(depth > 0 ? 7 : 5);
    if (kind == 0) return Below(2) == 0 ? Value() : Value(Below(2) == 0);
    if (kind == 1) return static_cast<int64_t>(bits_()) >> Below(64);
    if (kind == 2) return bits_();
    if (kind == 3) return std::bit_cast<double>(bits_());
    if (kind == 4) return Text();
    Value::Array elements;
    Value::Object members;
    for (size_t count = Below(4); count > 0; --count) {
      elements.push_back(AnyValue(depth - 1));
      members.emplace_back(Text(), elements.back());
    }
    return kind == 5 ? Value(elements) : Value(members);
  }

  // Changes, inserts or removes a few bytes.
  std::string Damaged(std::string text) {
    for (size_t count = 1 + Below(3); count > 0 && !text.empty(); --count) {
      text.replace(Below(text.size()), Below(3), Below(2),
                   Below(2) == 0 ? static_cast<char>(bits_()) : text[Below(text.size())]);
    }
    return text;
  }

  // Cuts the bytes into pieces of 1 to `most`.
  std::vector<std::string_view> PiecesOf(std::string_view bytes, size_t most) {
    std::vector<std::string_view> pieces;
    for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size()))
      pieces.push_back(bytes.substr(0, 1 + Below(most)));
    return pieces;
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace mlcomply::testing
