#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace mlcomply {

// The limits of a record, for the writer and the reader alike.
inline constexpr int kMaxNesting = 256;
inline constexpr size_t kMaxRecordBytes = size_t{16} << 20;

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

template <class T>
concept Number = Integer<T> || std::floating_point<T>;

// The double nearest to a float's shortest decimal form: 0.9f gives 0.9, not 0.8999999761581421.
double Widen(float number);

// A JSON value. Integers and reals stay apart, and an object keeps the order of its members.
class Value {
 public:
  using Array = std::vector<Value>;
  using Object = std::vector<std::pair<std::string, Value>>;
  // uint64_t holds only what int64_t cannot.
  using Variant = std::variant<std::nullptr_t, bool, int64_t, uint64_t, double, std::string, Array, Object>;

  Value() = default;
  Value(std::nullptr_t) {}
  template <std::same_as<bool> T>
  Value(T flag) : data_(flag) {}
  template <Integer T>
  Value(T number)
      : data_(std::in_range<int64_t>(number) ? Variant(static_cast<int64_t>(number))
                                             : Variant(static_cast<uint64_t>(number))) {}
  Value(float number) : data_(Widen(number)) {}
  Value(double number) : data_(number) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(std::string_view text) : data_(std::string(text)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(Array elements) : data_(std::move(elements)) {}
  Value(Object members) : data_(std::move(members)) {}

  // Out of line: inlined, the recursive variant multiplies every user's compile time.
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  const Variant& data() const { return data_; }
  bool is_null() const { return std::holds_alternative<std::nullptr_t>(data_); }

  // Null if the value is of another type.
  template <class T>
  const T* As() const {
    return std::get_if<T>(&data_);
  }
  template <class T>
  T* As() {
    return std::get_if<T>(&data_);
  }

  // As in Python, false and true count as 0 and 1.
  std::optional<double> ToNumber() const;

  // The last member of that name; null if there is none or this is no object.
  const Value* Find(std::string_view name) const;

  // Python's equality of parsed JSON: 1 equals 1.0 and true, and the order of members is ignored.
  // NaN equals NaN, as it does when Python compares the elements of parsed lists.
  friend bool operator==(const Value& left, const Value& right);

 private:
  Variant data_;
};

// It is empty unless `value` points to a string.
inline std::string_view TextOf(const Value* value) {
  const auto* text = value == nullptr ? nullptr : value->As<std::string>();
  return text == nullptr ? std::string_view() : *text;
}

}  // namespace mlcomply
