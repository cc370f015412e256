#include "compliance/training/profile/profile.h"

#include <fmt/format.h>
#include <cmath>
#include <deque>
#include <map>

#include "base/files/folder.h"
#include "base/status.h"
#include "base/text/figures.h"
#include "base/text/strings.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/log/each_run.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kMaxKeys = 500;
constexpr size_t kMaxKeyBytes = 200;
constexpr size_t kMaxEvaluations = 100'000;

std::optional<double> FiniteNumber(const Value* value) {
  const std::optional<double> number = value == nullptr ? std::nullopt : value->ToNumber();
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// Gathers the records of one run. What they mean is settled at the end, when the benchmark is known.
class ProfileReader : public RecordObserver {
 public:
  bool Wants(std::string_view /*key*/, std::string_view /*record*/) override { return true; }

  // Lines of an older format that a job prints beside its records are left out.
  void Accept(const Event* record, const Place& /*place*/, LineFormat format) override {
    if (record == nullptr || format < format_) return;
    if (format > format_) *this = {};
    format_ = format;
    const Event& event = *record;
    if (event.key == tag::kRunStop.name && status_.is_null()) {
      if (const Value* status = event.metadata.Find("status")) status_ = KeptValue(*status).value();
    }
    if (timeline_.Add(event.key, event.time_ms)) return;
    if (event.key == tag::kEvalAccuracy.name || event.key == tag::kEvalError.name) {
      if (evaluations_.size() == kMaxEvaluations) return;
      evaluations_.push_back({.key = event.key,
                              .time_ms = event.time_ms,
                              .value = KeptValue(event.value).value(),
                              .metadata = Scalars(event.metadata)});
    } else if (const auto known = keys_.find(event.key); known != keys_.end()) {
      known->second.varies = known->second.varies || !known->second.first.Equals(event.value);
    } else if (!event.value.is_null() && keys_.size() < kMaxKeys && event.key.size() <= kMaxKeyBytes) {
      order_.emplace_back(keys_.emplace(event.key, Key{KeptValue(event.value)}).first->first);
    }
  }

  void Fill(Profile& profile) const {
    profile.status = status_;
    for (const std::string_view name : order_) {
      const Key& key = keys_.find(name)->second;
      if (!key.varies || profile.benchmark.settings.contains(name) || name == tag::kSeed.name)
        profile.settings.emplace_back(name, key.first.value());
    }
    const bool has_own_key = std::ranges::count(evaluations_, profile.benchmark.quality_key, &Event::key) > 0;
    std::optional<double> last_ms;
    for (const Event& event : evaluations_) {
      if (has_own_key && event.key != profile.benchmark.quality_key) continue;
      AddEvaluation(event, profile);
      if (std::isfinite(event.time_ms)) last_ms = event.time_ms;
    }
    profile.seconds = timeline_.Measure(last_ms);
  }

 private:
  struct Key {
    KeptValue first;
    bool varies = false;
  };

  // The members that can say how far a run has come, or which metric a record is of.
  static Value::Object Scalars(const Value& metadata) {
    constexpr size_t kMaxMembers = 16;
    Value::Object kept;
    if (metadata.As<Value::Object>() == nullptr) return kept;
    for (const auto& [name, value] : *metadata.As<Value::Object>()) {
      const auto* text = value.As<std::string>();
      const bool small = text != nullptr ? text->size() <= kMaxKeyBytes : value.ToNumber().has_value();
      if (small && name != "file" && name.size() <= kMaxKeyBytes && kept.size() < kMaxMembers)
        kept.emplace_back(name, value);
    }
    return kept;
  }

  void AddEvaluation(const Event& event, Profile& profile) const {
    const Benchmark& benchmark = profile.benchmark;
    // 0.5.0 puts the epoch and the quality into the value.
    const Value* inner = event.value.Find("value");
    // Some logs of 0.6.0 wrap their metrics in "accuracy".
    const Value* wrapped = event.value.Find("accuracy");
    const Value& quality = inner != nullptr                             ? *inner
                           : wrapped != nullptr && !wrapped->ToNumber() ? *wrapped
                                                                        : event.value;
    const std::optional<double> progress =
        FiniteNumber(inner != nullptr ? event.value.Find("epoch") : event.metadata.Find(benchmark.progress));
    // Its epochs are numbered from 0 in some logs, and from 1 in others.
    if (inner == nullptr) profile.progress = progress;
    profile.samples = FiniteNumber(event.metadata.Find("samples_count"));
    const std::optional<double> start_ms = timeline_.run_start_ms();
    const auto add = [&](const std::string& metric, const Value& value) {
      if (!value.ToNumber()) return;
      profile.evaluations.push_back(
          {progress, *value.ToNumber(), metric,
           start_ms ? std::optional((event.time_ms - *start_ms) / 1000) : std::nullopt});
    };
    if (const auto* members = quality.As<Value::Object>()) {
      for (const auto& [metric, member] : *members) add(metric, member);
      return;
    }
    const Value* metric = benchmark.gathered != nullptr
                              ? event.metadata.Find(benchmark.gathered->aggregation->named.member)
                              : nullptr;
    add(metric != nullptr && metric->As<std::string>() != nullptr ? *metric->As<std::string>() : "", quality);
  }

  LineFormat format_ = LineFormat::kV05;
  Timeline timeline_;
  Value status_;
  std::map<std::string, Key, std::less<>> keys_;
  std::vector<std::string_view> order_;
  std::vector<Event> evaluations_;
};

}  // namespace

std::optional<double> Profile::throughput() const {
  return progress > 0 && seconds.train > 0 ? std::optional(*progress / *seconds.train) : std::nullopt;
}

std::vector<Profile> ReadProfiles(const Checker& checker, const std::string& path) {
  const size_t mark = PathExists(path) ? std::string::npos : path.rfind('#');
  const size_t wanted =
      mark == std::string::npos ? 0 : ParseNumber<size_t>(path.substr(mark + 1)).value_or(0);
  const std::string log = wanted > 0 ? path.substr(0, mark) : path;
  std::deque<ProfileReader> readers;
  const std::vector<RunInFile> runs =
      CheckEachRun(checker, log, [&]() -> RecordObserver& { return readers.emplace_back(); });
  if (runs.back().report.records == 0)
    throw Error(log + ": it has no MLPerf records that can be read; `mlcomply check` on it says why");
  if (wanted > runs.size())
    throw Error(fmt::format("{}: it holds {}; name one of those", log, Counted(std::ssize(runs), "run")));
  std::vector<Profile> profiles;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (wanted > 0 && i + 1 != wanted) continue;
    const Report& report = runs[i].report;
    readers[i].Fill(profiles.emplace_back(
        Profile{.path = log,
                .number = runs.size() > 1 ? static_cast<int>(i) + 1 : 0,
                .ruleset = report.ruleset,
                .benchmark = DescribeBenchmark(checker.book(), report.ruleset, report.benchmark),
                .division = report.division,
                .passed = report.passed}));
  }
  return profiles;
}

}  // namespace mlcomply::compliance
