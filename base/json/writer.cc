#include "base/json/writer.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "base/text/utf8.h"

namespace mlcomply {
namespace {

void AppendEscape(std::string& out, unsigned unit) {
  fmt::format_to(std::back_inserter(out), "\\u{:04x}", unit);
}

void AppendCodePoint(std::string& out, unsigned code) {
  static constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  static constexpr std::string_view kLetters = "\"\\bfnrt";
  if (const size_t at = code < 0x80 ? kSpecial.find(static_cast<char>(code)) : std::string_view::npos;
      at != std::string_view::npos) {
    out += '\\';
    out += kLetters[at];
  } else if (code < 0x10000) {
    AppendEscape(out, code);
  } else {
    AppendEscape(out, 0xD800 + ((code - 0x10000) >> 10));
    AppendEscape(out, 0xDC00 + (code & 0x3FF));
  }
}

bool IsPlain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

std::string FormatFloat(double number) {
  // fmt chooses the same digits and switches to an exponent at the same sizes as Python.
  std::string text = fmt::format(FMT_COMPILE("{}"), number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

void JsonWriter::WriteString(std::string_view text) {
  out_ += '"';
  while (true) {
    size_t plain = 0;
    while (plain < text.size() && IsPlain(text[plain])) ++plain;
    out_ += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    if (const auto [code, bytes] = DecodeUtf8(text); bytes > 0) {
      AppendCodePoint(out_, code);
      text.remove_prefix(bytes);
    } else {
      // Python's "surrogateescape" spelling, from which the byte can be had back.
      AppendEscape(out_, 0xDC00 + static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
      fault_ = "it holds text that is not UTF-8; each stray byte XX was written as \\udcXX";
    }
  }
  out_ += '"';
}

void JsonWriter::Write(const Value& value, int depth) {
  if (value.is_null()) {
    out_ += "null";
  } else if (const auto* flag = value.As<bool>()) {
    out_ += *flag ? "true" : "false";
  } else if (const auto* integer = value.As<int64_t>()) {
    out_ += fmt::format_int(*integer).c_str();
  } else if (const auto* large = value.As<uint64_t>()) {
    out_ += fmt::format_int(*large).c_str();
  } else if (const auto* real = value.As<double>()) {
    if (std::isfinite(*real)) {
      out_ += FormatFloat(*real);
    } else if (std::isnan(*real)) {
      out_ += "NaN";
    } else {
      out_ += *real < 0 ? "-Infinity" : "Infinity";
    }
  } else if (const auto* text = value.As<std::string>()) {
    WriteString(*text);
  } else {
    WriteNested(value, depth + 1);
  }
}

void JsonWriter::WriteNested(const Value& value, int depth) {
  if (depth > kMaxNesting) {
    out_ += "\"...\"";
    fault_ = "it is nested deeper than 256 levels; the rest was written as \"...\"";
    return;
  }
  std::string_view separator;
  if (const auto* elements = value.As<Value::Array>()) {
    out_ += '[';
    for (const Value& element : *elements) {
      out_ += std::exchange(separator, ", ");
      Write(element, depth);
    }
    out_ += ']';
    return;
  }
  out_ += '{';
  for (const auto& [name, member] : *value.As<Value::Object>()) {
    out_ += std::exchange(separator, ", ");
    WriteString(name);
    out_ += ": ";
    Write(member, depth);
  }
  out_ += '}';
}

std::string ToJson(const Value& value) {
  std::string text;
  JsonWriter(text).Write(value);
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Value& value) { return stream << ToJson(value); }

}  // namespace mlcomply
