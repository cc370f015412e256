#include "base/hash/digest.h"

// OpenSSL's newer interface would link in all of the library, and read the system's configuration.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>

namespace mlcomply {
namespace {

template <class State, size_t kBytes>
std::string DigestOf(const ByteSource& source, auto init, auto update, auto finish) {
  State state;
  init(&state);
  source([&](std::string_view bytes) { update(&state, bytes.data(), bytes.size()); });
  std::array<unsigned char, kBytes> digest{};
  finish(digest.data(), &state);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

std::string Sha1Of(const ByteSource& source) {
  return DigestOf<SHA_CTX, SHA_DIGEST_LENGTH>(source, SHA1_Init, SHA1_Update, SHA1_Final);
}

std::string Sha256Of(const ByteSource& source) {
  return DigestOf<SHA256_CTX, SHA256_DIGEST_LENGTH>(source, SHA256_Init, SHA256_Update, SHA256_Final);
}

}  // namespace mlcomply
