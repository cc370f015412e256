// The arguments of a log call. They own nothing, so a call under the null logger allocates nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>

#include "base/json/value.h"
#include "logger/tags/tag.h"

namespace mlcomply {

// The caller's place, when used as a default argument.
struct CallSite {
  const char* file = "";
  int64_t line = 0;  // It is as wide as the pointer: with padding, a disabled call does needless work.

  static constexpr CallSite Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

// The training step that a per-step record belongs to. It is written as the metadata "step_num".
struct Step {
  constexpr explicit Step(Integer auto step) : number(static_cast<int64_t>(step)) {}

  int64_t number;
};

// Null, a flag or a number, small enough to pass in registers and to copy into a queue.
struct Scalar {
  enum class Type : uint8_t { kNull, kBool, kSigned, kUnsigned, kFloat, kDouble };

  constexpr Scalar() = default;
  template <class T>
  requires Number<T> || std::same_as<T, bool>
  constexpr explicit Scalar(T number) {
    if constexpr (std::floating_point<T>) {
      type = std::same_as<T, float> ? Type::kFloat : Type::kDouble;
      bits = __builtin_bit_cast(uint64_t, static_cast<double>(number));
    } else {
      type = std::same_as<T, bool> ? Type::kBool : (std::is_signed_v<T> ? Type::kSigned : Type::kUnsigned);
      bits = static_cast<uint64_t>(number);  // NOLINT(bugprone-signed-char-misuse): int8_t is a number.
    }
  }

  Value ToValue() const;

  uint64_t bits = 0;
  Type type = Type::kNull;
};

// A text is a string, or what converts to one, such as a path.
template <class T>
concept Text = (std::convertible_to<const T&, std::string_view> ||
                std::convertible_to<const T&, std::string>)&&!std::same_as<T, std::nullptr_t>;

template <class T>
concept Sequence = !Text<T> && requires(const T& sequence) {
  std::begin(sequence);
  std::end(sequence);
};

// This matches a map from texts, and a Value::Object.
template <class T>
concept Mapping = Sequence<T> && requires(const T& mapping) {
  requires Text<std::remove_cvref_t<decltype(std::begin(mapping)->first)>>;
};

struct Field;

// Use it only for braces in a call. In a variable it would outlive the texts that it refers to; use a
// Value::Object there.
using Fields = std::initializer_list<Field>;

// A scalar, or a reference to a text, a sequence or a Value that lives until the call returns.
class ValueRef {
 public:
  constexpr ValueRef() = default;
  constexpr ValueRef(std::nullptr_t) {}
  template <class T>
  requires Number<T> || std::same_as<T, bool>
  constexpr ValueRef(T number) : scalar_(number) {}
  template <class T>
  requires Text<T> || Sequence<T> || std::same_as<T, Value>
  constexpr ValueRef(const T& referent)
      : referent_(static_cast<const void*>(&referent)),
        copy_([](const void* erased) { return Copy(*static_cast<const T*>(erased)); }) {}

  bool is_scalar() const { return copy_ == nullptr; }
  Scalar scalar() const { return scalar_; }
  Value ToValue() const { return is_scalar() ? scalar_.ToValue() : copy_(referent_); }

 private:
  static Value Copy(const Fields& fields);

  template <class T>
  static Value Copy(const T& referent) {
    if constexpr (std::is_pointer_v<T>) {
      return referent == nullptr ? Value() : Value(referent);
    } else if constexpr (Text<T>) {
      return std::string(referent);
    } else if constexpr (Mapping<T>) {
      Value::Object members;
      for (const auto& [name, member] : referent) members.emplace_back(name, ValueRef(member).ToValue());
      return members;
    } else if constexpr (Sequence<T>) {
      Value::Array elements;
      for (const auto& element : referent) elements.push_back(ValueRef(element).ToValue());
      return elements;
    } else {
      return referent;
    }
  }

  Scalar scalar_;
  const void* referent_ = nullptr;
  Value (*copy_)(const void*) = nullptr;
};

// A member of an object or of a record's metadata: {"epoch_num", 3}.
struct Field {
  std::string_view name;
  ValueRef value;
};

template <ValueType type, class T>
concept Fits = (type == ValueType::kAny && std::constructible_from<ValueRef, const T&>) ||
               (type == ValueType::kBool && std::same_as<T, bool>) ||
               (type == ValueType::kInteger && Integer<T>) || (type == ValueType::kNumber && Number<T>) ||
               (type == ValueType::kText && Text<T>) ||
               (type == ValueType::kList && Sequence<T> && !Mapping<T>) ||
               (type == ValueType::kObject && Mapping<T>) ||
               ((type == ValueType::kList || type == ValueType::kObject) && std::same_as<T, Value>);

// The value of a log call; only what fits the tag's type converts to it.
template <ValueType type>
struct Argument {
  template <class T>
  requires Fits<type, T>
  constexpr Argument(const T& value) : ref(value) {}
  constexpr Argument(const Fields& members) requires(type == ValueType::kObject || type == ValueType::kAny)
      : ref(members) {}
  constexpr Argument(const std::initializer_list<ValueRef>& elements) requires(type == ValueType::kList)
      : ref(elements) {}
  template <Number T>
  constexpr Argument(const std::initializer_list<T>& numbers) requires(type == ValueType::kAny)
      : ref(numbers) {}

  ValueRef ref;
};

using NumberArgument = Argument<ValueType::kNumber>;

// A record's metadata: {{"epoch_num", 3}}, a map, or a Value::Object.
struct Metadata {
  constexpr Metadata() = default;
  constexpr Metadata(const Fields& members) : ref(members) {}
  template <Mapping T>
  constexpr Metadata(const T& members) : ref(members) {}

  ValueRef ref;  // It is a null scalar if there is no metadata.
};

}  // namespace mlcomply
