// A submission becomes public. These find what must not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mlcomply::compliance {

// Says what an entry of this name holds, as in "it is a version-control folder". It is empty for all others.
std::string_view WhyPrivate(std::string_view name, bool is_folder);

struct Secret {
  std::string_view kind;  // As in "a private key".
  int64_t line;
};

// Finds the first key or access token in bytes that arrive in any pieces.
class SecretScanner {
 public:
  // Returns false once one is found.
  bool Feed(std::string_view bytes);
  std::optional<Secret> Finish();

 private:
  void Scan(size_t end);

  std::string window_;
  int64_t line_ = 1;
  std::optional<Secret> found_;
};

}  // namespace mlcomply::compliance
