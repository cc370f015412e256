#include "compliance/rules/rule_book.h"

#include <algorithm>
#include <mutex>

#include "base/status.h"
#include "compliance/rules/rule_loader.h"

namespace mlcomply::compliance {

namespace {

// The first file of a benchmark says how it is scored, so what a later one says would go unheard.
void RefuseOtherScoring(const RuleFileHead& added, const RuleBook& book) {
  for (const Ruleset ruleset : book.rulesets()) {
    const RuleFileHead* first =
        Covers(added.rounds, ruleset) ? book.FindBenchmark(ruleset, added.benchmark) : nullptr;
    if (first == nullptr) continue;
    const std::string progress = first->progress.empty() ? "epoch_num" : first->progress;
    if ((added.runs != 0 && added.runs != first->runs) ||
        (added.trimmed != 1 && added.trimmed != first->trimmed) ||
        (!added.progress.empty() && added.progress != progress) ||
        (added.epoch_unit != EpochUnit::kEpochs && added.epoch_unit != first->epoch_unit))
      throw Error(added.file + ": " +
                  (first->file.empty() ? "the built-in rules" : "the rules of " + first->file) +
                  " already say how " + added.benchmark +
                  " is scored; leave out 'runs', 'trimmed', 'progress' and 'epoch_unit'");
  }
}

}  // namespace

// A rule file. A built-in one is read past its head only when one of its rounds is selected.
class RuleBook::LazyRuleFile {
 public:
  explicit LazyRuleFile(RuleFile file) : head_(file), sections_(std::move(file.sections)) {}
  explicit LazyRuleFile(const YamlTable& table) : head_(ReadHead(YamlNode(table))), unread_(&table) {}

  const RuleFileHead& head() const { return head_; }

  const std::vector<Section>& sections() {
    const std::lock_guard lock(mutex_);
    if (unread_ != nullptr) sections_ = ReadSections(YamlNode(*unread_));
    unread_ = nullptr;
    return sections_;
  }

 private:
  const RuleFileHead head_;
  std::mutex mutex_;
  const YamlTable* unread_ = nullptr;
  std::vector<Section> sections_;
};

struct RuleBook::Selections {
  std::mutex mutex;
  std::map<std::tuple<Usage, Round, int>, RoundRules> made;
};

RuleBook::RuleBook() : selections_(std::make_shared<Selections>()) {}

RuleBook::RuleBook(std::vector<RuleFile> files) : RuleBook() {
  for (RuleFile& file : files) files_.push_back(std::make_shared<LazyRuleFile>(std::move(file)));
}

RuleBook::RuleBook(std::span<const YamlTable> tables) : RuleBook() {
  for (const YamlTable& table : tables) files_.push_back(std::make_shared<LazyRuleFile>(table));
}

RuleBook RuleBook::With(const std::vector<std::string>& paths) const {
  if (paths.empty()) return *this;
  RuleBook larger;
  larger.files_ = files_;
  for (const std::string& path : paths) {
    RuleFile file = LoadRuleFile(path);
    file.file = path;
    for (Section& section : file.sections) {
      section.only_adds = true;
      section.file = path;
    }
    RefuseOtherScoring(file, larger);
    larger.files_.push_back(std::make_shared<LazyRuleFile>(std::move(file)));
  }
  return larger;
}

std::vector<const RuleFileHead*> RuleBook::added_files() const {
  std::vector<const RuleFileHead*> heads;
  for (const auto& file : files_) {
    if (!file->head().file.empty()) heads.push_back(&file->head());
  }
  return heads;
}

std::vector<Ruleset> RuleBook::rulesets() const {
  std::vector<Ruleset> covered;
  for (const Usage usage : {Usage::kTraining, Usage::kHpc, Usage::kDemo}) {
    const std::span<const Round> rounds = RoundsOf(usage);
    for (auto round = rounds.rbegin(); round != rounds.rend(); ++round) {
      const auto is_common = [&](const auto& file) {
        return file->head().benchmark.empty() && Covers(file->head().rounds, {usage, *round});
      };
      if (std::ranges::any_of(files_, is_common)) covered.push_back({usage, *round});
    }
  }
  return covered;
}

const RuleFileHead* RuleBook::FindBenchmark(Ruleset ruleset, std::string_view benchmark) const {
  for (const auto& file : files_) {
    const RuleFileHead& head = file->head();
    if (!benchmark.empty() && head.benchmark == benchmark && Covers(head.rounds, ruleset)) return &head;
  }
  return nullptr;
}

std::optional<double> RuleBook::PublishedMs(Ruleset ruleset) const {
  for (const auto& file : files_) {
    for (const auto& [listed, time_ms] : file->head().published) {
      if (listed == ruleset) return time_ms;
    }
  }
  return std::nullopt;
}

Ruleset RuleBook::Infer(const std::vector<Ruleset>& candidates, std::string_view benchmark,
                        double time_ms) const {
  std::vector<Ruleset> fitting;
  std::ranges::copy_if(candidates, std::back_inserter(fitting),
                       [&](Ruleset ruleset) { return FindBenchmark(ruleset, benchmark) != nullptr; });
  if (fitting.empty()) fitting = candidates;
  Ruleset chosen = fitting.front();
  for (const Ruleset older : fitting) {
    if (older.usage == chosen.usage && IsPlausibleDate(time_ms) && time_ms < PublishedMs(older).value_or(0))
      chosen = older;
  }
  return chosen;
}

const RoundRules& RuleBook::Select(Ruleset ruleset, int level) const {
  const std::lock_guard lock(selections_->mutex);
  const std::tuple choice(ruleset.usage, ruleset.round, level);
  if (const auto made = selections_->made.find(choice); made != selections_->made.end()) return made->second;
  std::vector<std::string> benchmarks;
  std::vector<const Section*> sections;
  for (const auto& file : files_) {
    const RuleFileHead& head = file->head();
    if (!Covers(head.rounds, ruleset)) continue;
    if (!head.benchmark.empty() && std::ranges::count(benchmarks, head.benchmark) == 0)
      benchmarks.push_back(head.benchmark);
    for (const Section& section : file->sections()) sections.push_back(&section);
  }
  return selections_->made.try_emplace(choice, ruleset, level, std::move(benchmarks), sections).first->second;
}

}  // namespace mlcomply::compliance
