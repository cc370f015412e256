#include "base/json/plain_json.h"

#include <charconv>

#include "base/byte_block.h"

namespace mlcomply {
namespace {

constexpr int kMaxDepth = 8;
constexpr size_t kMaxBytes = 1 << 16;
constexpr ptrdiff_t kMaxDigits = 18;

class PlainReader {
 public:
  explicit PlainReader(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  std::string_view rest() const { return {at_, end_}; }

  bool TakeString(std::string_view& content) {
    if (!Skip("\"")) return false;
    const char* begin = at_;
    at_ = SkipBlocks(at_, end_, 16, [](const char* from) {
      const ByteBlock block = LoadBlock(from);
      return (block == '"') | (block == '\\') | (block < ' ');
    });
    while (at_ != end_ && *at_ != '"' && *at_ != '\\' && static_cast<unsigned char>(*at_) >= ' ') ++at_;
    content = {begin, at_};
    return Skip("\"");
  }

  bool TakeValue(Value* value, int depth) {
    if (at_ == end_) return false;
    switch (*at_) {
      case '"': {
        std::string_view content;
        if (!TakeString(content)) return false;
        return Store<std::string>(value, content);
      }
      case '{':
        return depth < kMaxDepth && TakeObject(value, depth + 1);
      case '[':
        return depth < kMaxDepth && TakeArray(value, depth + 1);
      case 'n':
        return Skip("null") && Store<std::nullptr_t>(value, nullptr);
      case 't':
        return Skip("true") && Store<bool>(value, true);
      case 'f':
        return Skip("false") && Store<bool>(value, false);
      default:
        return TakeNumber(value);
    }
  }

  bool TakeNumber(Value* value) {
    const char* begin = at_;
    Skip("-");
    if (!Skip("0") && !SkipDigits()) return false;
    const char* integer_end = at_;
    if (Skip(".") && !SkipDigits()) return false;
    if ((Skip("e-") || Skip("e+")) && !SkipDigits()) return false;
    if (value == nullptr) return true;
    if (int64_t integer = 0; at_ == integer_end)
      return at_ - begin <= kMaxDigits && std::from_chars(begin, at_, integer).ptr == at_ &&
             Store<int64_t>(value, integer);
    double real = 0;
    return std::from_chars(begin, at_, real).ec == std::errc() && Store<double>(value, real);
  }

 private:
  // A value that has this type already keeps its memory.
  template <class T>
  static bool Store(Value* value, const auto& content) {
    if (value == nullptr) return true;
    if (T* held = value->As<T>()) {
      *held = content;
    } else {
      *value = content;
    }
    return true;
  }

  [[gnu::always_inline]] bool Skip(std::string_view expected) {
    if (rest().size() < expected.size() || std::memcmp(at_, expected.data(), expected.size()) != 0)
      return false;
    at_ += expected.size();
    return true;
  }

  bool SkipDigits() {
    const char* begin = at_;
    at_ = SkipBlocks(at_, end_, 16, [](const char* from) { return ByteBlock(LoadBlock(from) - '0') > 9; });
    while (at_ != end_ && *at_ >= '0' && *at_ <= '9') ++at_;
    return at_ != begin;
  }

  // An object that is there already gives up its members one by one, which saves their allocations.
  bool TakeObject(Value* value, int depth) {
    ++at_;
    if (value != nullptr && value->As<Value::Object>() == nullptr) *value = Value::Object();
    Value::Object* members = value == nullptr ? nullptr : value->As<Value::Object>();
    size_t count = 0;
    for (; !Skip("}"); ++count) {
      std::string_view name;
      if ((count > 0 && !Skip(", ")) || !TakeString(name) || !Skip(": ")) return false;
      if (members != nullptr && count == members->size()) members->emplace_back();
      if (members != nullptr && (*members)[count].first != name) (*members)[count].first = name;
      if (!TakeValue(members == nullptr ? nullptr : &(*members)[count].second, depth)) return false;
    }
    if (members != nullptr) members->resize(count);
    return true;
  }

  bool TakeArray(Value* value, int depth) {
    ++at_;
    Value::Array* elements = value == nullptr ? nullptr : (*value = Value::Array()).As<Value::Array>();
    for (bool first = true; !Skip("]"); first = false) {
      if (!first && !Skip(", ")) return false;
      if (!TakeValue(elements == nullptr ? nullptr : &elements->emplace_back(), depth)) return false;
    }
    return true;
  }

  const char* at_;
  const char* const end_;
};

}  // namespace

bool TakePlainJson(std::string_view& text, Value* value) {
  PlainReader reader(text);
  if (text.size() > kMaxBytes || !reader.TakeValue(value, 0)) return false;
  text = reader.rest();
  // A number ends where the next token begins: "01" and "1E5" are not "0" and "1".
  return text.empty() || text[0] == ',' || text[0] == '}';
}

bool TakePlainString(std::string_view& text, std::string_view& content) {
  PlainReader reader(text);
  if (!reader.TakeString(content)) return false;
  text = reader.rest();
  return true;
}

}  // namespace mlcomply
