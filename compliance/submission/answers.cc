#include "compliance/submission/answers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "base/text/figures.h"
#include "base/text/printable.h"
#include "compliance/reader/kept_value.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance {

Block BlockOf(const std::vector<LeftOut>& left_out) {
  std::string lines;
  for (const LeftOut& each : left_out) lines += "  " + Printable(each.path + ": " + each.cause) + "\n";
  return lines.empty() ? Block{"", Facts()} : Block{"Left out", Preformatted{lines}};
}

Value ToValue(const std::vector<LeftOut>& left_out) {
  static constexpr std::array kReasons = {"no-log",          "unreadable",     "unfinished", "duplicate",
                                          "other-benchmark", "other-settings", "resumed",    "failed",
                                          "outside-window",  "folder-full",    "private"};
  static_assert(kReasons.size() == static_cast<size_t>(LeftOut::Reason::kPrivate) + 1);
  return ToArray(left_out, [](const LeftOut& each) {
    return Value::Object{
        {"path", each.path}, {"reason", kReasons[static_cast<size_t>(each.reason)]}, {"cause", each.cause}};
  });
}

Answer AnswerOf(const Assembly& assembly, Answer audit) {
  Facts copied;
  Facts kept;
  Facts written;
  for (const PlacedLog& log : assembly.logs)
    (log.copied ? copied : kept).emplace_back(log.source, "-> " + log.path);
  for (const std::string& path : assembly.written) written.emplace_back(path, "");
  std::vector<Block> blocks = {
      {"Copied", copied}, {"Already there", kept}, {"Written", written}, BlockOf(assembly.left_out)};
  for (const auto& [file, fields] : assembly.to_fill_in)
    blocks.push_back({"Still to fill in, in " + file, Paragraph{fmt::to_string(fmt::join(fields, ", "))}});
  audit.blocks.insert(audit.blocks.begin(), blocks.begin(), blocks.end());
  const auto log = [](const PlacedLog& each) {
    return Value::Object{{"source", each.source}, {"path", each.path}, {"copied", each.copied}};
  };
  const auto unfilled = [](const UnfilledFields& each) {
    return Value::Object{{"file", each.file}, {"fields", ToArray(each.fields)}};
  };
  audit.outer_fields = {{"logs", ToArray(assembly.logs, log)},
                        {"left_out", ToValue(assembly.left_out)},
                        {"written", ToArray(assembly.written)},
                        {"to_fill_in", ToArray(assembly.to_fill_in, unfilled)}};
  return audit;
}

std::vector<SettingDifference> Differences(const Value& a, const Value& b) {
  if (a.As<Value::Object>() == nullptr || b.As<Value::Object>() == nullptr) return {};
  std::vector<SettingDifference> all;
  std::map<std::string_view, size_t> indices;
  for (const auto& [object, side] :
       {std::pair(&a, &SettingDifference::a), std::pair(&b, &SettingDifference::b)}) {
    for (const auto& [key, value] : *object->As<Value::Object>()) {
      const auto [index, fresh] = indices.try_emplace(key, all.size());
      if (fresh) all.push_back({key, {}, {}});
      all[index->second].*side = value;
    }
  }
  std::erase_if(all, [](const SettingDifference& each) { return each.a == each.b; });
  return all;
}

Block BlockOf(const std::vector<SettingDifference>& differences, std::string title) {
  constexpr size_t kWidth = 44;
  Table table{{{"key"}, {"A"}, {"B"}}};
  for (const SettingDifference& each : differences) {
    std::string a = each.a.is_null() ? "-" : Show(each.a);
    const std::string b = each.b.is_null() ? "-" : Show(each.b);
    // Only A's column widens the table. It is cut if that leaves the difference in sight.
    if (a.size() > kWidth && !b.starts_with(a.substr(0, kWidth - 3))) a.replace(kWidth - 3, a.size(), "...");
    table.rows.push_back({each.key.substr(0, 100), a, b});
  }
  return {std::move(title), std::move(table)};
}

Value ToValue(const std::vector<SettingDifference>& differences) {
  return ToArray(differences, [](const SettingDifference& each) {
    return Value::Object{{"key", each.key}, {"a", each.a}, {"b", each.b}};
  });
}

Answer AnswerOfComparison(ComparedSide a, ComparedSide b, const std::vector<SettingDifference>& settings,
                          const std::vector<SettingDifference>& systems) {
  return {.is_verdict = false,
          .headline = "A  " + a.headline + "B  " + b.headline +
                      (settings.empty() ? "\nThe settings are the same.\n" : ""),
          .blocks = {BlockOf(settings, "Settings that differ"), BlockOf(systems, "How the systems differ")},
          .fields = {{"a", std::move(a.fields)},
                     {"b", std::move(b.fields)},
                     {"differences", ToValue(settings)},
                     {"system_differences", ToValue(systems)}}};
}

Answer AnswerOf(Ranking ranking) {
  const auto per_accelerator = [&](const RankedResult& each) {
    if (!ranking.scales) return each.figure;
    return ranking.lower_is_better ? each.figure * each.accelerators : each.figure / each.accelerators;
  };
  std::ranges::stable_sort(ranking.results, {}, [&](const RankedResult& each) {
    return std::pair(ranking.lower_is_better ? per_accelerator(each) : -per_accelerator(each), !each.own);
  });
  const char* scaled = ranking.lower_is_better ? "times accelerators" : "per accelerator";
  Table table{
      {{"rank", true}, {"result"}, {"accelerators", true}, {ranking.unit, true}, {scaled, true}, {"note"}}};
  Value::Array results;
  size_t rank = 0;
  for (const RankedResult& each : ranking.results) {
    if (each.own) rank = results.size() + 1;
    table.rows.push_back({std::to_string(results.size() + 1), each.name, ShowFigure(each.accelerators),
                          ShowFigure(each.figure), ranking.scales ? ShowFigure(per_accelerator(each)) : "",
                          each.own ? "<- this result" : ""});
    results.emplace_back(Value::Object{{"path", each.name},
                                       {"value", each.figure},
                                       {"accelerators", each.accelerators},
                                       {"per_accelerator", per_accelerator(each)},
                                       {"own", each.own}});
  }
  const size_t count = results.size();
  return {.is_verdict = false,
          .headline = fmt::format("{}: rank {} of {}", Printable(ranking.title), rank, count),
          .blocks = {{"", std::move(table).WithoutEmptyColumns()}},
          .fields = {{"rank", rank}, {"of", count}, {"unit", ranking.unit}, {"results", std::move(results)}}};
}

}  // namespace mlcomply::compliance
