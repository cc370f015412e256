#include "probes/diff/diff.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "probes/diff/compare.h"
#include "probes/diff/dump.h"
#include "probes/diff/text_formats.h"

namespace mlcomply {
namespace {

// A tensor of either dump or of both.
struct Pair {
  const DumpEntry* a = nullptr;
  const DumpEntry* b = nullptr;
  std::optional<bool> agrees{};  // It is empty until the pair has been compared.

  bool whole() const { return a != nullptr && b != nullptr; }
  const DumpEntry& described() const {
    return a == nullptr || (b != nullptr && a->origin.op.empty()) ? *b : *a;
  }
  const std::string& name() const { return described().origin.name; }
  std::optional<int64_t> step() const {
    return a != nullptr && a->step ? a->step : b != nullptr ? b->step : std::nullopt;
  }
};

void KeepStep(Dump& dump, int64_t step) {
  std::erase_if(dump.entries, [&](const DumpEntry& entry) { return entry.step.value_or(step) != step; });
  if (dump.entries.empty())
    throw Error(dump.path + " has no step " + std::to_string(step) + "; choose another");
}

// Tensors are paired by name, and where both dumps have them by step. A name's n-th tensor goes with the
// other's n-th.
std::vector<Pair> Match(const Dump& a, const Dump& b) {
  const bool by_step = a.entries[0].step && b.entries[0].step;
  const auto key = [&](const DumpEntry& entry) {
    return std::pair<int64_t, std::string_view>(by_step ? *entry.step : 0, entry.origin.name);
  };
  const bool b_leads = b.ordered && !a.ordered;
  const auto& leading = (b_leads ? b : a).entries;
  const auto& following = (b_leads ? a : b).entries;
  std::multimap<std::pair<int64_t, std::string_view>, size_t> waiting;
  for (size_t i = 0; i < following.size(); ++i) waiting.emplace(key(following[i]), i);
  std::vector<bool> taken(following.size());
  std::vector<Pair> pairs;
  for (const DumpEntry& entry : leading) {
    pairs.push_back({&entry});
    const auto partner = waiting.lower_bound(key(entry));
    if (partner == waiting.end() || partner->first != key(entry)) continue;
    pairs.back().b = &following[partner->second];
    taken[partner->second] = true;
    waiting.erase(partner);
  }
  for (size_t i = 0; i < following.size(); ++i) {
    if (!taken[i]) pairs.push_back({nullptr, &following[i]});
  }
  for (Pair& pair : pairs) {
    if (b_leads) std::swap(pair.a, pair.b);
  }
  return pairs;
}

class Comparison {
 public:
  Comparison(const Dump& a, const Dump& b, const DiffOptions& options)
      : options_(options),
        wanted_(options.tensor_names.begin(), options.tensor_names.end()),
        pairs_(Match(a, b)),
        report_{a.path, b.path} {
    for (size_t i = 0; i < pairs_.size(); ++i) {
      if (pairs_[i].whole()) places_[pairs_[i].name()].push_back(i);
    }
    for (const std::string& name : options.tensor_names) {
      if (!places_.contains(name))
        throw Error(name + " is not in both " + a.path + " and " + b.path + "; correct --tensor_names");
    }
    if (places_.empty()) {
      throw Error(a.path + " and " + b.path + " share no tensor: they begin with " + Label(a.entries[0]) +
                  " and " + Label(b.entries[0]) + "; give both the same names and steps");
    }
  }

  DiffReport Run() {
    for (size_t i = 0; i < pairs_.size() && GoesOn(); ++i) {
      if (!pairs_[i].whole() || !IsWanted(pairs_[i])) continue;
      ++report_.compared;
      if (std::optional<Difference> found = ComparePair(pairs_[i])) Note(std::move(*found), i);
    }
    for (size_t i = 0; i < pairs_.size(); ++i) {
      if (pairs_[i].whole() || !IsWanted(pairs_[i])) continue;
      const bool in_a = pairs_[i].a != nullptr;
      ++(in_a ? report_.only_in_a : report_.only_in_b);
      if (!options_.ignore_missing && GoesOn())
        Note({in_a ? Difference::Kind::kOnlyInA : Difference::Kind::kOnlyInB}, i);
    }
    return std::move(report_);
  }

 private:
  static std::string Label(const DumpEntry& entry) {
    return entry.origin.name + (entry.step ? " of step " + std::to_string(*entry.step) : "");
  }

  bool GoesOn() const { return !options_.only_first || report_.equal(); }
  bool IsWanted(const Pair& pair) const { return wanted_.empty() || wanted_.contains(pair.name()); }

  std::optional<Difference> ComparePair(Pair& pair) const {
    TensorReader first = pair.a->open();
    std::optional<Difference> found = Compare(std::move(first), pair.b->open(), options_);
    pair.agrees = !found;
    return found;
  }

  // It judges the input's latest tensor before its user, or else its first, within the user's step.
  std::optional<bool> InputAgrees(const std::string& name, size_t user) {
    const auto known = places_.find(name);
    if (known == places_.end()) return std::nullopt;
    const std::vector<size_t>& places = known->second;
    const auto later = std::ranges::lower_bound(places, user);
    const size_t place = later == places.begin() ? *later : later[-1];
    Pair& input = pairs_[place];
    if (place == user || input.step() != pairs_[user].step()) return std::nullopt;
    if (!input.agrees) ComparePair(input);
    return input.agrees;
  }

  void Note(Difference found, size_t place) {
    found.origin = pairs_[place].described().origin;
    found.step = pairs_[place].step();
    for (const std::string& input : found.origin.inputs)
      found.inputs.push_back({input, InputAgrees(input, place)});
    report_.differences.push_back(std::move(found));
  }

  const DiffOptions& options_;
  const std::set<std::string_view> wanted_;
  std::vector<Pair> pairs_;
  std::map<std::string_view, std::vector<size_t>> places_;  // It lists only tensors that both dumps have.
  DiffReport report_;
};

}  // namespace

std::optional<bool> Difference::InputsAgree() const {
  if (std::ranges::any_of(inputs, [](const Input& input) { return input.agrees == false; })) return false;
  const bool known = std::ranges::all_of(inputs, [](const Input& input) { return input.agrees.has_value(); });
  return known && !inputs.empty() ? std::optional(true) : std::nullopt;
}

DiffReport Diff(Dump a, Dump b, const DiffOptions& options) {
  for (const double tolerance : {options.threshold, options.rtol}) {
    if (!std::isfinite(tolerance) || tolerance < 0)
      throw Error("threshold and rtol must be finite, and 0 or more");
  }
  const auto topology =
      options.topo_file.empty() ? std::vector<TensorOrigin>() : ReadTopology(options.topo_file);
  const std::optional<int64_t> first_step = a.entries[0].step ? a.entries[0].step : b.entries[0].step;
  if (options.step && !first_step) throw Error("neither dump has steps; leave out --step");
  const std::optional<int64_t> step =
      options.step || (a.entries[0].step && b.entries[0].step) ? options.step : first_step;
  const size_t given = a.entries.size() + b.entries.size();
  for (Dump* dump : {&a, &b}) {
    if (step) KeepStep(*dump, *step);
    if (!topology.empty()) ApplyTopology(*dump, topology);
  }
  DiffReport report = Comparison(a, b, options).Run();
  if (step && !options.step && a.entries.size() + b.entries.size() < given)
    report.notes.push_back("only step " + std::to_string(*step) + " is compared; --step chooses another");
  for (const Dump* dump : {&a, &b}) {
    if (dump->skipped.empty()) continue;
    const auto named = std::span(dump->skipped).first(std::min<size_t>(dump->skipped.size(), 10));
    report.notes.push_back(fmt::format("{} not compared, as hidden or no .npy file: {}{}",
                                       dump->skipped.size(), fmt::join(named, ", "),
                                       named.size() < dump->skipped.size() ? ", ..." : ""));
  }
  if (!a.ordered && !b.ordered && !report.equal() && a.entries.size() > 1)
    report.notes.emplace_back(
        "the order is only that of the names; number the files as in 003_conv1.npy, or give --topo_file");
  return report;
}

DiffReport Diff(const std::string& a, const std::string& b, const DiffOptions& options) {
  Dump first = OpenDump(a);
  return Diff(std::move(first), OpenDump(b), options);
}

}  // namespace mlcomply
