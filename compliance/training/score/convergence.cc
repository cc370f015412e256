#include "compliance/training/score/convergence.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "compliance/engine/conditions.h"
#include "compliance/engine/record_aggregator.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

// Each of the names has an underscore and a record has few, so only those places are compared.
template <class... Tags>
bool Mentions(std::string_view record, const Tags&... tags) {
  const std::array<std::pair<std::string_view, size_t>, sizeof...(tags)> names = {
      std::pair(tags.name, tags.name.find('_'))...};
  for (size_t at = record.find('_'); at != std::string_view::npos; at = record.find('_', at + 1)) {
    for (const auto& [name, before] : names) {
      if (at >= before && record[at - before] == name[0] && record.substr(at - before).starts_with(name))
        return true;
    }
  }
  return false;
}

}  // namespace

bool ConvergenceReader::Wants(std::string_view record) const {
  return Mentions(record, tag::kEvalAccuracy, tag::kEvalError, tag::kGlobalBatchSize,
                  tag::kSubmissionBenchmark, tag::kRunStop) ||
         (from_samples_ && Mentions(record, tag::kTrainSamples));
}

void ConvergenceReader::SetBenchmark(const Benchmark& benchmark, const RoundRules& rules,
                                     bool allows_samples) {
  from_samples_ = from_samples_ && allows_samples;
  unit_ = benchmark.progress;
  gathered_ = benchmark.gathered;
  rules_ = &rules;
}

void ConvergenceReader::Fault(const Place& place, const std::string& cause) {
  if (convergence_.fault) return;
  convergence_.fault = KeptPlace(place).Locate(MakeFinding(
      RuleId::kConvergenceUnknown, {.message = "the convergence test cannot read this log: " + cause,
                                    .help = "mend the record; the official test stops with an error at it"}));
}

bool ConvergenceReader::Matches(const Event& event, const Place& place, std::string_view key) {
  if (match_ == KeyMatch::kParsed || place.text.find(key) == std::string_view::npos) return false;
  // A fault ends the official test, and a batch size is the last word on that.
  std::optional<Finding>& misread = convergence_.misread;
  const bool settled = convergence_.fault || (misread && misread->line == convergence_.batch_place.line &&
                                              key != tag::kGlobalBatchSize.name);
  if (settled) return true;
  const std::string where = event.file.find(key) != std::string::npos
                                ? "the name of its source file, " + Show(event.file) + ","
                            : event.key.find(key) != std::string::npos ? "its key"
                                                                       : "its text";
  misread = KeptPlace(place).Locate(MakeFinding(
      RuleId::kMisreadRecord,
      {.key = std::string(key),
       .message =
           fmt::format("the official convergence test takes this {} for {}, since {} has that word in it",
                       Show(event.key), key, where),
       .help =
           fmt::format("keep the word {} out of other records, and out of the names of source files", key)}));
  return true;
}

void ConvergenceReader::Accept(const Event* event, const Place& place) {
  if (event == nullptr) return Fault(place, "the record is malformed");
  const auto is = [&](const auto&... tags) {
    return ((event->key == tags.name) || ...) || (Matches(*event, place, tags.name) || ...);
  };
  if (is(tag::kGlobalBatchSize)) {
    convergence_.batch = KeptValue(event->value).value();
    convergence_.batch_place.Keep(place);
  }
  if (is(tag::kSubmissionBenchmark)) convergence_.benchmark = KeptValue(event->value).value();
  if (from_samples_) {
    if (is(tag::kTrainSamples)) latest_ = event->value.ToNumber();
  } else if (is(tag::kEvalAccuracy, tag::kEvalError)) {
    AcceptEvaluation(*event, place);
  }
  if (event->key == tag::kRunStop.name) AcceptStop(*event, place);
}

void ConvergenceReader::AcceptEvaluation(const Event& event, const Place& place) {
  const Value* progress = event.metadata.Find(unit_);
  latest_ = progress == nullptr ? std::nullopt : progress->ToNumber();
  if (progress == nullptr || (!latest_ && (gathered_ != nullptr || unit_ == "epoch_num")))
    return Fault(
        place,
        fmt::format("it takes this record for an evaluation, and finds no number {} in its metadata", unit_));
  if (gathered_ == nullptr || std::isnan(*latest_)) return;
  const Value* metric = MemberOf(event, gathered_->aggregation->named);
  if (metric == nullptr) return Fault(place, "the evaluation has no " + gathered_->aggregation->named.member);
  const auto* name = metric->As<std::string>();
  const auto is_judged = [&](const Condition& condition) {
    return name != nullptr && condition.subject.member == *name;
  };
  if (scores_.size() > RecordAggregator::kMaxRecords) return;
  Value::Object& scores = scores_[*latest_];
  if (std::ranges::none_of(gathered_->target, is_judged)) return;
  std::erase_if(scores, [&](const auto& score) { return score.first == *name; });
  scores.emplace_back(*name, KeptValue(event.value).value());
}

std::optional<double> ConvergenceReader::FirstOnTarget(const Place& stop) {
  const History history(*rules_);
  std::optional<double> first;
  for (const auto& [progress, scores] : scores_) {
    const Event evaluation{.value = scores};
    Outcome outcome;
    for (const Condition& condition : gathered_->target) {
      if (outcome.holds()) outcome = Apply(condition, {evaluation, history});
    }
    if (outcome.holds()) first = first.value_or(progress);
    if (!outcome.holds() && outcome.kind != Outcome::Kind::kWrongValue)
      Fault(stop, fmt::format("the evaluation at {} {} lacks a score by this record", unit_, progress));
  }
  return first;
}

void ConvergenceReader::AcceptStop(const Event& event, const Place& place) {
  convergence_.progress.reset();
  const Value* status = event.metadata.Find("status");
  if (status == nullptr) return Fault(place, "run_stop has no status");
  if (*status != Value("success")) return;
  std::optional<double> progress = gathered_ != nullptr ? FirstOnTarget(place) : latest_;
  if (!progress || std::isnan(*progress))
    return Fault(place, "run_stop says \"success\", and no evaluation before it says when");
  // Python's round(x, 3), which goes by the decimal digits.
  if (unit_ == "epoch_num" && !from_samples_)
    progress = std::strtod(fmt::format("{:.3f}", *progress).c_str(), nullptr);
  convergence_.progress = progress;
}

}  // namespace mlcomply::compliance
