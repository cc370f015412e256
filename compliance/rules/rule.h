// The rules as data. docs/rules.md describes the files that they are read from.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json/value.h"
#include "compliance/rules/formula.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// What a condition looks at, such as "value", "metadata.status" or "minutes_since.init_start".
struct Path {
  enum class Root : uint8_t { kValue, kMetadata, kBenchmark, kLength, kSecondsSince, kMinutesSince, kLogged };

  Root root = Root::kValue;
  std::string member{};  // For the last three roots, another key.

  bool is_time() const { return root == Root::kSecondsSince || root == Root::kMinutesSince; }
  bool reads_key() const { return is_time() || root == Root::kLogged; }
};

// A number that depends on the text that a key was logged with.
struct Lookup {
  std::string key;
  std::map<std::string, double, std::less<>> numbers;
};

using Operand = std::variant<Value, Formula, Lookup>;

struct Test {
  enum class Relation : uint8_t {
    kEquals,
    kNot,
    kOneOf,
    kType,
    kMin,
    kMax,
    kAbove,
    kBelow,
    kMultipleOf,
    kFractionOf,
    kPowerOfTwoTimes,
    kTruthy,
  };

  Relation relation;
  Operand operand;
};

// Holds if its subject passes every test.
struct Condition {
  Path subject{};
  // The subject is multiplied by this first, since a product can round otherwise than a quotient.
  double scaled_by = 1;
  bool truncated = false;  // The subject goes through Python's int() first.
  std::optional<double> within{};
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

bool Covers(const std::vector<RoundRange>& ranges, Ruleset ruleset);

enum class Count : uint8_t {
  kAny,
  kOnce,  // A repeat with the same value is only a warning.
  kStrictlyOnce,
  kAtLeastOnce,
  kNever,
};

// The part of a log from a record of one key to the next record of any of the others.
struct Interval {
  std::string from;
  std::vector<std::string> to;
};

// The first record of `key` has the value `is`.
struct Selector {
  std::string key;
  Value is;
};

// The records name each of these exactly once, and nothing else.
struct ExpectedNames {
  Path subject{};
  std::vector<std::string> patterns{};
};

// The points of progress at which records are due.
struct Schedule {
  Path subject{};
  Operand every{};
  std::optional<Operand> first{};  // The latest point at which they may begin.
  bool any_offset = false;
  double within = 0;
};

// Records of `key` that agree in `by` make one record, whose value has a member for each `named`.
struct Aggregation {
  std::string key{};
  Path by{};
  Path named{};
};

// In a rule's help, what follows this up to a "}" is a formula, whose number is shown.
inline constexpr std::string_view kHelpFormulaStart = "{formula: ";

// One line of a rule file: what must hold for the records of one key.
struct Rule {
  std::string key{};
  std::vector<std::string> prefixes{};  // Keys that begin so count as `key`.
  std::vector<RoundRange> rounds{};
  std::vector<RoundRange>
      younger_than{};  // Rounds that accepted results before the rule was applied to them.
  std::shared_ptr<const Selector> when{};
  int level = 1;
  std::string help{};
  std::string advice{};  // If not empty, a breach is advice with this id.

  Count count = Count::kAny;
  int at_least = 0;
  std::vector<std::string> or_keys{};  // One of these may be logged instead.
  std::string refusal{};               // If not empty, no log can pass.

  // For each record.
  bool first_only = false;
  std::optional<Path> if_has{};
  std::vector<std::string> after{};
  std::vector<std::string> before{};
  std::vector<Interval> inside{};
  std::vector<Interval> outside{};
  std::vector<Path> has{};
  std::vector<Path> has_any{};
  Condition each{};
  std::vector<std::vector<Condition>> either{};  // All the conditions of any one list.

  // For at least one record.
  std::vector<Condition> target{};  // All of them.
  std::vector<Condition> some{};    // Any of them.

  // For the records together.
  std::shared_ptr<const ExpectedNames> names{};
  std::shared_ptr<const Schedule> schedule{};
  std::shared_ptr<const Aggregation> aggregation{};

  std::vector<Formula> help_formulas{};
};

// The rules that apply to a log of one division and benchmark; an empty name stands for all.
struct Section {
  std::string division{};
  std::string benchmark{};
  std::vector<Rule> rules{};
  bool only_adds = false;  // It neither replaces nor is replaced.
  std::string file{};      // The path of a file that was added to a book.

  // A deeper section that names a key replaces what shallower ones ask of each record and of the count.
  int depth() const { return benchmark.empty() ? static_cast<int>(!division.empty()) : 2; }
};

// What a benchmark's logs count in the metadata epoch_num.
enum class EpochUnit : uint8_t { kEpochs, kSamples, kTokens };

// What a rule file says besides its rules.
struct RuleFileHead {
  std::string benchmark{};  // Empty for the rules common to a round.
  std::vector<RoundRange> rounds{};
  int runs = 0;            // How many make a result.
  int trimmed = 1;         // How many of the fastest, and of the slowest, the score leaves out.
  std::string progress{};  // The metadata that says how far a run has come.
  EpochUnit epoch_unit = EpochUnit::kEpochs;
  // The end of the month in which a round was published, in milliseconds since 1970.
  std::vector<std::pair<Ruleset, double>> published{};
  std::string file{};  // Its path, if it was added to a book.
};

struct RuleFile : RuleFileHead {
  std::vector<Section> sections{};
};

// All that a rule reads of other records, in the terms of a formula. It may repeat.
std::vector<Formula::Input> InputsOf(const Rule& rule);

// Every key that a rule mentions, its own first.
std::vector<std::string> KeysOf(const Rule& rule);

}  // namespace mlcomply::compliance
