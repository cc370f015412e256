#include "base/text/utf8.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include "base/byte_block.h"

namespace mlcomply {

CodePoint DecodeUtf8(std::string_view text) {
  rapidjson::MemoryStream bytes(text.data(), text.size());
  unsigned code = 0;
  return rapidjson::UTF8<>::Decode(bytes, &code) ? CodePoint{code, bytes.Tell()} : CodePoint();
}

size_t FindInvalidUtf8(std::string_view text) {
  const auto non_ascii = [](const char* from) { return LoadBlock(from) >= 0x80; };
  for (size_t at = 0;;) {
    at = SkipBlocks(text.data() + at, text.data() + text.size(), sizeof(ByteBlock), non_ascii) - text.data();
    while (at < text.size() && static_cast<unsigned char>(text[at]) < 0x80) ++at;
    if (at == text.size()) return std::string_view::npos;
    const size_t bytes = DecodeUtf8(text.substr(at)).bytes;
    if (bytes == 0) return at;
    at += bytes;
  }
}

}  // namespace mlcomply
