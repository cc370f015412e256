#include "base/json/json_file.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "base/json/reader.h"
#include "base/text/utf8.h"

namespace mlcomply {

std::optional<JsonFileFault> ParseJsonObject(std::string_view text, Value& object) {
  const auto line_at = [&](size_t offset) { return 1 + std::ranges::count(text.substr(0, offset), '\n'); };
  if (text.size() > kMaxJsonFileBytes) return JsonFileFault{"it is larger than 1 MiB"};
  if (text.empty()) return JsonFileFault{"it is empty"};
  if (text.starts_with("\xEF\xBB\xBF"))
    return JsonFileFault{"it begins with a byte order mark, which Python's JSON reader refuses"};
  if (const size_t offset = FindInvalidUtf8(text); offset != std::string_view::npos)
    return JsonFileFault{"it is not UTF-8", line_at(offset)};
  if (const std::optional<ParseFault> fault = ParseJson(text, object)) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    rapidjson::BaseReaderHandler<> nothing;
    constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseNanAndInfFlag |
                                rapidjson::kParseNumbersAsStringsFlag;
    return JsonFileFault{fault->cause, line_at(rapidjson::Reader().Parse<kFlags>(bytes, nothing).Offset())};
  }
  if (object.As<Value::Object>() == nullptr) return JsonFileFault{"it holds no JSON object"};
  return std::nullopt;
}

}  // namespace mlcomply
