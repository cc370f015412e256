#include "logger/core/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "base/files/write_signal_guard.h"
#include "logger/log.h"
#include "logger/tags/v05_shapes.h"

namespace mlcomply::internal {
namespace {

// A sink is the user's code, and may be running on a thread where an exception would end the process.
template <class Call>
Status Guarded(const Call& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    return Status::Failure(fmt::format("a sink failed: {}", error.what()));
  } catch (...) {
    return Status::Failure("a sink failed with an unknown exception");
  }
}

// Stands in a forked child for a sink of the user's, whose state belongs to the parent.
class ParentsSink : public Sink {
 public:
  Status Write(const Event& /*event*/, std::string_view /*line*/) override {
    return Status::Failure(
        "a record did not reach a sink that belongs to the parent process; open a guard in the child");
  }
};

Value NumberOf(const QueuedRecord& record) {
  Scalar scalar;
  scalar.type = record.type;
  scalar.bits = record.bits;
  return scalar.ToValue();
}

}  // namespace

Writer::Writer(const Model& model, LineFormat format, Sinks sinks, std::shared_ptr<Sink> live_check)
    : model_(model), format_(format), live_check_(std::move(live_check)), sinks_(std::move(sinks)) {
  if (format == LineFormat::kV05) event_.benchmark = model.v05_benchmark;
  if (live_check_) sinks_.push_back(live_check_);
  for (const auto& sink : sinks_) {
    if (auto* own = dynamic_cast<DescriptorSink*>(sink.get())) descriptor_sinks_.push_back(own);
  }
  takes_lines_ = format == LineFormat::kMllog && std::ranges::none_of(sinks_, &Sink::ReadsEvents);
}

Sinks Writer::SinksForChild() const {
  Sinks sinks;
  for (const DescriptorSink* sink : descriptor_sinks_) sinks.push_back(sink->ForChild());
  if (sinks.size() + (live_check_ ? 1 : 0) < sinks_.size()) sinks.push_back(std::make_shared<ParentsSink>());
  return sinks;
}

void Writer::SetTimeouts(Timeout flush, Timeout close) {
  for (DescriptorSink* sink : descriptor_sinks_) sink->SetTimeouts(flush, close);
}

bool Writer::IsBehind() const { return std::ranges::any_of(descriptor_sinks_, &DescriptorSink::behind); }

bool Writer::Admits(const TagInfo& tag) {
  // An empty key is a key like any other, and not one that the round lacks.
  if (tag.NameIn(format_).empty()) return tag.name.empty() && tag.v05_name.empty();
  if (format_ != LineFormat::kV05 || tag.v05_name == tag::kDeferredValuesDropped.v05_name) return true;
  if (const auto known = admitted_in_v05_.find(tag.v05_name); known != admitted_in_v05_.end())
    return known->second;
  const bool admitted = model_.HasV05Tag(tag.v05_name);
  admitted_in_v05_.emplace(tag.v05_name, admitted);
  if (!admitted) {
    Notify(fmt::format("ignoring {}: 0.5.0 has no such tag for the model {}", tag.v05_name, model_.name));
  }
  return admitted;
}

void Writer::FillEvent(QueuedRecord& record) {
  event_.key = record.tag->NameIn(format_);
  event_.kind = record.tag->kind;
  event_.file = record.file;
  event_.line = record.line;
  event_.deferred = record.deferred;
  event_.name_space.clear();
  if (record.details) {
    event_.name_space = std::move(record.details->name_space);
    event_.value = std::move(record.details->value);
    event_.metadata = std::move(record.details->metadata);
    return;
  }
  event_.value = NumberOf(record);
  auto& metadata = *event_.metadata.As<Value::Object>();
  metadata.clear();
  if (record.step != kNoStep) metadata.emplace_back("step_num", record.step);
}

const StepLineFormat& Writer::FormatOfSite(QueuedRecord& record) {
  const Site site{record.tag, record.file, record.line};
  if (const auto known = site_formats_.find(site); known != site_formats_.end()) return known->second;
  FillEvent(record);
  return site_formats_.try_emplace(site, event_).first->second;
}

Status Writer::ToSinks(std::string_view line) {
  Status status;
  for (const auto& sink : sinks_) status.Update(Guarded([&] { return sink->Write(event_, line); }));
  return status;
}

Status Writer::Write(QueuedRecord& record, double time_ms) {
  if (record.details && !record.details->finished_line.empty()) return ToSinks(record.details->finished_line);
  if (!Admits(*record.tag)) return {};
  // Only per-step tags last, so only their addresses tell the sites apart.
  if (takes_lines_ && !record.details && record.tag->delivery == Delivery::kPerStep) {
    if (const StepLineFormat& format = FormatOfSite(record); format.usable()) {
      format.Format(time_ms, NumberOf(record),
                    record.step == kNoStep ? std::nullopt : std::optional(record.step), line_);
      return ToSinks(line_);
    }
  }
  FillEvent(record);
  event_.time_ms = record.details ? record.details->time_ms.value_or(time_ms) : time_ms;
  Status status;
  if (format_ == LineFormat::kV05) {
    if (!ExistsInV05(event_, record.tag->v05_shape)) return {};
    status = ReshapeForV05(event_, record.tag->v05_shape);
  }
  status.Update(FormatLine(event_, format_, line_));
  status.Update(ToSinks(line_));
  return status;
}

Status Writer::Flush() {
  Status status;
  for (const auto& sink : sinks_) status.Update(Guarded([&] { return sink->Flush(); }));
  return status;
}

Status Writer::Sync() {
  Status status;
  for (DescriptorSink* sink : descriptor_sinks_) status.Update(sink->Sync());
  return status;
}

std::vector<Status> Writer::Close() {
  std::vector<Status> outcomes;
  outcomes.reserve(sinks_.size());
  for (const auto& sink : sinks_) outcomes.push_back(Guarded([&] { return sink->Close(); }));
  return outcomes;
}

void Notify(std::string_view message) {
  const WriteSignalGuard shield;
  std::fputs(fmt::format("mlcomply: {}\n", message).c_str(), stderr);
}

}  // namespace mlcomply::internal
