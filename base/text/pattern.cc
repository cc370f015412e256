#include "base/text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <mutex>

#include "base/status.h"

namespace mlcomply {

struct Pattern::Compiled {
  ~Compiled() { pcre2_code_free(code); }

  std::string expression;
  std::once_flag once;
  pcre2_code* code = nullptr;
};

Pattern::Pattern(std::string expression) : compiled_(std::make_shared<Compiled>()) {
  compiled_->expression = std::move(expression);
}

std::optional<std::string_view> Pattern::Capture(std::string_view text) const {
  const auto bytes = [](std::string_view view) { return reinterpret_cast<PCRE2_SPTR>(view.data()); };
  Compiled& compiled = *compiled_;
  std::call_once(compiled.once, [&] {
    int error = 0;
    PCRE2_SIZE offset = 0;
    compiled.code = pcre2_compile(bytes(compiled.expression), compiled.expression.size(),
                                  PCRE2_ANCHORED | PCRE2_DOTALL, &error, &offset, nullptr);
  });
  if (compiled.code == nullptr) throw Error(compiled.expression + ": it is no regular expression");
  // The match data holds PCRE2's stack, which would be allocated anew for each line.
  thread_local const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(2, nullptr), pcre2_match_data_free);
  if (text.empty() || pcre2_match(compiled.code, bytes(text), text.size(), 0, 0, match.get(), nullptr) < 2)
    return std::nullopt;
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(match.get());
  return text.substr(offsets[2], offsets[3] - offsets[2]);
}

}  // namespace mlcomply
