#include "compliance/findings/causes.h"

#include <map>
#include <tuple>

namespace mlcomply::compliance {

std::vector<FindingGroup> GroupByCause(const std::vector<Finding>& findings) {
  using Kind = std::tuple<Severity, std::string_view, std::string_view, std::string_view>;
  std::map<std::pair<Kind, std::string_view>, int> earlier_in_file;
  std::map<std::pair<Kind, int>, size_t> indices;
  std::vector<FindingGroup> groups;
  for (const Finding& finding : findings) {
    const Kind kind(finding.severity, finding.rule,
                    HasOneCauseForAllKeys(finding) ? std::string_view() : finding.key, finding.help);
    // A log's check has told its own findings apart already, so two of one log are never one cause.
    const bool of_a_log = finding.line != 0 || finding.file.empty();
    const int ordinal =
        of_a_log && !HasOneCauseForAllKeys(finding) ? earlier_in_file[{kind, finding.file}]++ : 0;
    const auto [index, fresh] = indices.try_emplace({kind, ordinal}, groups.size());
    if (fresh) groups.emplace_back();
    groups[index->second].push_back(&finding);
  }
  std::ranges::stable_sort(groups, {}, [](const FindingGroup& group) { return group.front()->severity; });
  return groups;
}

CauseCounts CountCauses(const std::vector<Finding>& findings) {
  CauseCounts counts;
  for (const FindingGroup& group : GroupByCause(findings)) {
    ++counts.by_severity[static_cast<size_t>(group.front()->severity)];
    counts.hidden += group.front()->hidden ? 1 : 0;
  }
  return counts;
}

std::string_view SeverityName(Severity severity) {
  static constexpr std::array<std::string_view, 3> kNames = {"error", "warning", "advice"};
  return kNames[static_cast<size_t>(severity)];
}

}  // namespace mlcomply::compliance
