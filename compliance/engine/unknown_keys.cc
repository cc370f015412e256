#include "compliance/engine/unknown_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text/near_miss.h"
#include "compliance/reader/kept_value.h"

namespace mlcomply::compliance {

void UnknownKeys::Note(const std::string& key, const Place& place) {
  constexpr size_t kMaxKeys = 2000;
  constexpr size_t kMaxKeyBytes = 100;
  if (key == latest_ || key.size() > kMaxKeyBytes || first_records_.size() == kMaxKeys) return;
  first_records_.try_emplace(key, place);
  latest_ = key;
}

const UnknownKeys::Entry* UnknownKeys::Nearest(const std::string& key, const IsKnownKey& is_known_key) const {
  return FindNearMiss(key, first_records_, [&](const Entry& entry) {
    return is_known_key(entry.first) ? std::string_view() : std::string_view(entry.first);
  });
}

void UnknownKeys::Suggest(Finding& missing, const IsKnownKey& is_known_key) const {
  const Entry* near = Nearest(missing.key, is_known_key);
  if (near == nullptr) return;
  missing.help = fmt::format("line {} has {}; if that is meant, spell it {}", near->second.line,
                             Show(near->first), missing.key);
  missing = near->second.Locate(std::move(missing));
}

std::optional<Finding> UnknownKeys::FindMisspelling(const std::string& key,
                                                    const IsKnownKey& is_known_key) const {
  // Nothing is missing here, so more must agree: lora_dropout is no misspelling of dropout.
  const auto is_short = [](std::string_view name) { return std::ranges::count(name, '_') < 2; };
  const Entry* near = Nearest(key, [&](std::string_view logged) {
    return is_known_key(logged) || ((is_short(key) || is_short(logged)) &&
                                    DistanceBetweenNames(logged, key) == NameDistance::kOneWord);
  });
  if (near == nullptr) return std::nullopt;
  return near->second.Locate(MakeFinding(
      RuleId::kMisspeltKey,
      {.key = key,
       .message = fmt::format("no rule reads {}, which is nearly {}", Show(near->first), key),
       .expected = key,
       .found = Show(near->first),
       .help = fmt::format("if that is meant, spell it {}; its value is not checked until then", key)}));
}

}  // namespace mlcomply::compliance
