#include "compliance/rules/rule.h"

namespace mlcomply::compliance {

std::vector<std::string> KeysReadBy(const Condition& condition) {
  std::vector<std::string> keys;
  if (condition.subject.is_time()) keys.push_back(condition.subject.member);
  for (const Test& test : condition.tests) {
    if (const auto* lookup = std::get_if<Lookup>(&test.operand)) keys.push_back(lookup->key);
    if (const auto* formula = std::get_if<Formula>(&test.operand)) {
      keys.insert(keys.end(), formula->keys().begin(), formula->keys().end());
    }
  }
  return keys;
}

std::vector<std::string> KeysOf(const Rule& rule) {
  std::vector<std::string> keys = {rule.key};
  const auto add = [&](const std::vector<std::string>& more) {
    keys.insert(keys.end(), more.begin(), more.end());
  };
  add(rule.or_keys);
  add(rule.after);
  add(rule.before);
  add(KeysReadBy(rule.each));
  for (const Condition& condition : rule.target) add(KeysReadBy(condition));
  for (const Condition& condition : rule.some) add(KeysReadBy(condition));
  return keys;
}

}  // namespace mlcomply::compliance
