#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply {

// A tag's value type is void, bool, int64_t, double, std::string, or one of these.
struct List {};
struct Object {};
struct Any {};

enum class ValueType : uint8_t { kNone, kBool, kInteger, kNumber, kText, kList, kObject, kAny };

enum class Delivery : uint8_t {
  kImmediate,  // The record is in the file before the call returns.
  kPerStep,    // The record is queued, and in the file within 100 ms.
};

// How 0.5.0, which has no metadata, wrote what later rounds spread over value and metadata.
enum class V05Shape : uint8_t {
  kSame,
  kBareIfTrue,     // The record has no value, and is left out for false.
  kSuccessObject,  // {"success": true}, from the metadata's status.
  kEpochIndex,     // The metadata's epoch_num, counted from 0.
  kEvalEpoch,      // The epoch of an evaluation, if the metadata gives it.
  kEpochAndValue,  // {"epoch": 3, "value": 0.75}
};

struct TagInfo {
  std::string_view name;      // It applies from 0.6.0 on, and is empty if those rounds lack the tag.
  std::string_view v05_name;  // It is empty if 0.5.0 lacks the tag.
  ValueType type;
  Kind kind;
  Delivery delivery;
  V05Shape v05_shape;
  // A per-step tag that is a static constant points to itself here, so that a queued record can too.
  const TagInfo* lasting = nullptr;

  constexpr std::string_view NameIn(LineFormat format) const {
    return format == LineFormat::kV05 ? v05_name : name;
  }

  // Inlined for a constant tag, this compares a size and a word or two.
  [[gnu::always_inline]] constexpr bool IsNamed(std::string_view key, LineFormat format) const {
    const auto is = [&](std::string_view own) __attribute__((always_inline)) {
      return key.size() == own.size() &&
             std::char_traits<char>::compare(key.data(), own.data(), own.size()) == 0;
    };
    return format == LineFormat::kV05 ? is(v05_name) : is(name);
  }
};

// Names of a tag that is not called the same in every round.
struct Names {
  std::string_view since_v06{};
  std::string_view in_v05{};
  V05Shape v05_shape = V05Shape::kSame;
};

constexpr Names OnlyV05(std::string_view name) { return {.in_v05 = name}; }
constexpr Names SinceV06(std::string_view name) { return {.since_v06 = name}; }

template <class T>
consteval ValueType ValueTypeOf() {
  if (std::is_void_v<T>) return ValueType::kNone;
  if (std::is_same_v<T, bool>) return ValueType::kBool;
  if (Integer<T>) return ValueType::kInteger;
  if (std::is_floating_point_v<T>) return ValueType::kNumber;
  if (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) return ValueType::kText;
  if (std::is_same_v<T, List>) return ValueType::kList;
  if (std::is_same_v<T, Object>) return ValueType::kObject;
  return ValueType::kAny;
}

// A key with the type of its value. Define your own in a line:
//
//   inline constexpr mlcomply::Tag<double> kGradNorm{"grad_norm", mlcomply::Delivery::kPerStep};
//
// Inside a function, write `static constexpr`. A tag made at run time works too, but more slowly.
template <class T>
struct Tag : TagInfo {
  static_assert(ValueTypeOf<T>() != ValueType::kAny || std::is_same_v<T, Any>,
                "a tag's type is void, bool, an integer, a real, std::string, List, Object or Any");

  constexpr explicit Tag(Names names, Kind interval = Kind::kPoint, Delivery when = Delivery::kImmediate)
      : TagInfo{names.since_v06, names.in_v05, ValueTypeOf<T>(), interval, when, names.v05_shape} {
    if (std::is_constant_evaluated() && when == Delivery::kPerStep) lasting = this;
  }
  constexpr explicit Tag(std::string_view key, Kind interval = Kind::kPoint)
      : Tag(Names{key, key}, interval) {}
  constexpr Tag(std::string_view key, Delivery when) : Tag(Names{key, key}, Kind::kPoint, when) {}
};

}  // namespace mlcomply
