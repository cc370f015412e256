// The rules as data. docs/rules.md describes the files that they are read from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compliance/rules/formula.h"
#include "logger/json/value.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// A part of a record, such as "value", "metadata.status" or "minutes_since.init_start".
struct Path {
  enum class Root : uint8_t { kValue, kMetadata, kBenchmark, kSecondsSince, kMinutesSince };

  Root root = Root::kValue;
  std::string member{};  // For a time, the key whose earliest record it is measured from.

  bool is_time() const { return root == Root::kSecondsSince || root == Root::kMinutesSince; }
};

// A number that depends on the text that a key was logged with.
struct Lookup {
  std::string key;
  std::map<std::string, double, std::less<>> numbers;
};

struct Test {
  enum class Relation : uint8_t { kEquals, kNot, kOneOf, kType, kMin, kMax, kAbove, kBelow };

  Relation relation;
  std::variant<Value, Formula, Lookup> operand;
};

// Holds if its subject passes every test.
struct Condition {
  Path subject{};
  // The subject is multiplied by this first, since a product can round otherwise than a quotient.
  double scaled_by = 1;
  std::vector<Test> tests{};
};

struct RoundRange {
  Usage usage;
  Round first;
  Round last;

  bool Contains(Ruleset ruleset) const {
    return ruleset.usage == usage && first <= ruleset.round && ruleset.round <= last;
  }
};

enum class Count : uint8_t {
  kAny,
  kOnce,  // A repeat with the same value is only a warning.
  kStrictlyOnce,
  kAtLeastOnce,
  kNever,
};

// One line of a rule file: what must hold for the records of one key.
struct Rule {
  std::string key{};
  std::vector<std::string> prefixes{};  // Keys that begin so count as `key`.
  std::vector<RoundRange> rounds{};     // All of the file's, if empty.
  int level = 1;
  std::string help{};

  Count count = Count::kAny;
  std::vector<std::string> or_keys{};  // One of these may be logged instead.
  std::string refusal{};               // If not empty, no log can pass.

  // For each record.
  bool first_only = false;
  std::optional<Path> if_has{};
  std::vector<std::string> after{};
  std::vector<std::string> before{};
  std::vector<Path> has{};
  std::vector<Path> has_any{};
  Condition each{};

  // For at least one record.
  std::vector<Condition> target{};  // All of them.
  std::vector<Condition> some{};    // Any of them.
};

// The rules that apply to a log of one division and benchmark; an empty name stands for all.
struct Section {
  std::string division{};
  std::string benchmark{};
  std::vector<Rule> rules{};

  // A deeper section that names a key replaces what shallower ones ask of each record and of the count.
  int depth() const { return benchmark.empty() ? static_cast<int>(!division.empty()) : 2; }
};

struct RuleFile {
  std::string benchmark{};  // Empty for the rules common to a round.
  std::vector<RoundRange> rounds{};
  int runs = 0;            // How many make a result.
  std::string progress{};  // The metadata that says how far a run has come.
  std::vector<Section> sections{};
};

// The keys that a condition reads besides the record at hand.
std::vector<std::string> KeysReadBy(const Condition& condition);

// Every key that a rule mentions, its own first.
std::vector<std::string> KeysOf(const Rule& rule);

}  // namespace mlcomply::compliance
