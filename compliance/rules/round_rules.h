#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compliance/rules/rule.h"

namespace mlcomply::compliance {

// The rules of one round, for all its divisions and benchmarks, indexed by key. The sections that they
// come from must outlive it.
class RoundRules {
 public:
  struct Line {
    const Section* section;
    const Rule* rule;
    size_t key_index;
  };

  // What the rules need of one key's records.
  struct KeyUse {
    size_t index = 0;
    std::vector<size_t> lines{};  // Those that judge them.
    bool first_value = false;     // To compare repeats with, or to select rules.
    bool latest_metadata = false;
    bool all_times = false;
    bool order = false;  // Whether it matters which record comes first.
  };

  RoundRules(Ruleset ruleset, int level, std::vector<std::string> benchmarks,
             const std::vector<const Section*>& sections);

  Ruleset ruleset() const { return ruleset_; }
  const std::vector<std::string>& benchmarks() const { return benchmarks_; }

  // Level 1 of 0.5.0 is the same for every benchmark.
  bool needs_known_benchmark() const { return level_ > 1 || FormatOf(ruleset_) != LineFormat::kV05; }

  const std::vector<Line>& lines() const { return lines_; }
  const std::vector<size_t>& prefix_lines() const { return prefix_lines_; }
  size_t key_count() const { return keys_.size(); }

  // Null if no rule mentions the key.
  const KeyUse* Find(std::string_view key) const {
    const auto found = keys_.find(key);
    return found == keys_.end() ? nullptr : &found->second;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  KeyUse& Mention(const std::string& key);
  void Add(const Section& section, const Rule& rule);

  Ruleset ruleset_;
  int level_;
  std::vector<std::string> benchmarks_;
  std::vector<Line> lines_;
  std::vector<size_t> prefix_lines_;
  std::unordered_map<std::string, KeyUse, Hash, std::equal_to<>> keys_;
};

}  // namespace mlcomply::compliance
