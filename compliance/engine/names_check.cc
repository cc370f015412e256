#include "compliance/engine/names_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compliance/engine/conditions.h"
#include "compliance/rules/name_pattern.h"

namespace mlcomply::compliance {

NamesCheck::NamesCheck(const std::string& key, const ExpectedNames& names)
    : key_(key),
      subject_(names.subject),
      names_(std::make_shared<const std::vector<std::string>>(ExpandNames(names.patterns))) {
  for (const std::string& name : *names_) seen_.emplace(name, false);
}

void NamesCheck::Add(const Event& event, const Place& place) {
  const Value* name = MemberOf(event, subject_);
  const auto* text = name == nullptr ? nullptr : name->As<std::string>();
  const auto listed = text == nullptr ? seen_.end() : seen_.find(*text);
  if (listed != seen_.end() && !std::exchange(listed->second, true)) return;
  if (strays_++ > 0) return;
  stray_.Keep(place);
  stray_name_ = name == nullptr ? "null" : Show(*name);
  stray_repeats_ = listed != seen_.end();
}

std::optional<Finding> NamesCheck::Finish() const {
  constexpr size_t kNamed = 3;
  std::vector<std::string> missing;
  for (const std::string& name : *names_) {
    if (!seen_.at(name)) missing.push_back(Show(name));
  }
  if (missing.empty() && strays_ == 0) return std::nullopt;
  std::vector<std::string> faults;
  if (strays_ > 0)
    faults.push_back(
        fmt::format("names {} {}", stray_name_, stray_repeats_ ? "again" : "though it is not listed"));
  if (const size_t count = missing.size(); count > 0) {
    missing.resize(std::min(count, kNamed));
    faults.push_back(fmt::format("lacks {}{}", fmt::join(missing, ", "),
                                 count > kNamed ? fmt::format(" and {} more", count - kNamed) : ""));
  }
  return stray_.Locate(MakeFinding(
      RuleId::kWrongNames,
      {.message = fmt::format("{} {}", key_, fmt::join(faults, ", and ")),
       .expected = fmt::format("{} names, each once", names_->size()),
       .found =
           fmt::format("{} of them, and {} other records",
                       std::ranges::count_if(seen_, [](const auto& each) { return each.second; }), strays_),
       .help = fmt::format("log one {} for each {} that `mlcomply rules` lists, from one rank", key_,
                           subject_.member)}));
}

}  // namespace mlcomply::compliance
