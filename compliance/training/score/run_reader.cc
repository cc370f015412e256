#include "compliance/training/score/run_reader.h"

#include <cmath>

#include "base/json/writer.h"
#include "compliance/reader/kept_value.h"
#include "compliance/training/score/reference_points.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

constexpr size_t kMaxKeys = 500;
constexpr size_t kMaxKeyBytes = 200;
constexpr size_t kMaxPathBytes = 500;
constexpr size_t kMaxSeeds = 100'000;
constexpr size_t kMaxMetrics = 4;

}  // namespace

bool RunReader::IsNew(std::string_view key) const {
  return run_.first_records.size() < kMaxKeys && key.size() <= kMaxKeyBytes &&
         !run_.first_records.contains(key);
}

bool RunReader::IsTested(std::string_view record) {
  if (!tested_) tested_ = convergence_.Wants(record);
  return *tested_;
}

bool RunReader::Wants(std::string_view key, std::string_view record) {
  return IsTested(record) || key == tag::kSeed.name || IsNew(key);
}

void RunReader::Accept(const Event* event, const Place& place, LineFormat format) {
  if (event != nullptr) Note(*event, place, format);
  if (format == LineFormat::kMllog && IsTested(place.text)) {
    convergence_.Accept(event, place);
    official_convergence_.Accept(event, place);
  }
  tested_.reset();
}

Run RunReader::Finish(Report report) {
  run_.report = std::move(report);
  run_.unit = benchmark_.progress;
  run_.convergence = convergence_.convergence();
  run_.official_convergence = official_convergence_.convergence();
  return std::move(run_);
}

void RunReader::NoteTime(double time_ms) {
  if (!(time_ms > run_.latest_ms)) return;
  if (run_.start_ms) run_.longest_gap_ms = std::max(run_.longest_gap_ms, time_ms - run_.latest_ms);
  run_.latest_ms = time_ms;
}

void RunReader::Note(const Event& event, const Place& place, LineFormat format) {
  const std::string& key = event.key;
  const auto logged = [&] {
    return Logged{KeptValue(event.value).value(), KeptPlace(place),
                  event.file.size() <= kMaxPathBytes ? event.file : "", event.line};
  };
  NoteTime(event.time_ms);
  if (IsNew(key)) run_.first_records.emplace(key, logged());
  // As in the official summarizer, a repeat of run_start moves the start.
  if (key == tag::kRunStart.name && !(run_.start_ms && run_.stop_ms)) run_.start_ms = event.time_ms;
  if (key == tag::kRunStop.name && !(run_.start_ms && run_.stop_ms)) run_.stop_ms = event.time_ms;
  if (key == tag::kRunStop.name) run_.claims_success = TextOf(event.metadata.Find("status")) == "success";
  if (key == tag::kSubmissionBenchmark.name) NoteBenchmark(event, format);
  if (key == tag::kEvalAccuracy.name || key == tag::kEvalError.name) NoteEvaluation(event);
  if (key == tag::kSeed.name && run_.seeds.size() < kMaxSeeds) {
    const Value* file = event.metadata.Find("file");
    const Value* line = event.metadata.Find("lineno");
    const bool located = file != nullptr && line != nullptr;
    run_.seeds.push_back({logged(), located ? ToJson(KeptValue(Value::Array{*file, *line}).value()) : ""});
  }
}

void RunReader::NoteBenchmark(const Event& event, LineFormat format) {
  const auto* name = event.value.As<std::string>();
  if (name == nullptr || *name == benchmark_.name) return;
  std::vector<Ruleset> fitting;
  std::ranges::copy_if(checker_.candidates(), std::back_inserter(fitting),
                       [&](Ruleset each) { return FormatOf(each) == format; });
  const Ruleset ruleset = checker_.book().Infer(fitting, *name, event.time_ms);
  benchmark_ = DescribeBenchmark(checker_.book(), ruleset, *name);
  for (ConvergenceReader* reader : {&convergence_, &official_convergence_})
    reader->SetBenchmark(benchmark_, checker_.book().Select(ruleset, 2), AllowsTrainSamples(*name));
}

void RunReader::NoteEvaluation(const Event& event) {
  // 0.5.0 puts the epoch and the quality into the value.
  const Value* inner = event.value.Find("value");
  const Value& quality = inner != nullptr ? *inner : event.value;
  const Value* progress =
      inner != nullptr ? event.value.Find("epoch") : event.metadata.Find(benchmark_.progress);
  if (progress == nullptr) progress = event.metadata.Find("epoch_num");
  if (progress == nullptr) return;
  if (const auto* members = quality.As<Value::Object>()) {
    for (const auto& [metric, member] : *members) AddPoint(metric, *progress, member);
    return;
  }
  const Value* metric = benchmark_.gathered != nullptr
                            ? event.metadata.Find(benchmark_.gathered->aggregation->named.member)
                            : nullptr;
  const auto* name = metric == nullptr ? nullptr : metric->As<std::string>();
  if (event.key == benchmark_.quality_key || run_.curves.empty())
    AddPoint(name == nullptr ? "" : *name, *progress, quality);
}

void RunReader::AddPoint(const std::string& metric, const Value& progress, const Value& quality) {
  const Curve::Point point{progress.ToNumber().value_or(NAN), quality.ToNumber().value_or(NAN)};
  const bool has_room =
      run_.curves.contains(metric) || (run_.curves.size() < kMaxMetrics && metric.size() <= kMaxKeyBytes);
  if (std::isfinite(point.progress)) run_.evaluation = {point.progress, point.quality, run_.latest_ms};
  if (has_room && std::isfinite(point.progress) && std::isfinite(point.quality))
    run_.curves[metric].Add(point);
}

}  // namespace mlcomply::compliance
