#include "logger/tags/v05_shapes.h"

#include <fmt/format.h>

namespace mlcomply {
namespace {

// "epoch" is 0.5.0's own number. "epoch_num" counts from 1, and is lowered by `offset`.
Value EpochOf(const Event& event, int offset) {
  if (const Value* epoch = event.metadata.Find("epoch")) return *epoch;
  const Value* number = event.metadata.Find("epoch_num");
  if (number == nullptr) return {};
  if (const auto* whole = number->As<int64_t>(); whole != nullptr && *whole > 0) return *whole - offset;
  if (const auto* real = number->As<double>(); real != nullptr && *real >= 1) return *real - offset;
  return *number;
}

// ResNet and SSD number an evaluation by the epochs done; the others must have an evaluation 0.
Value EvalEpochOf(const Event& event) {
  return EpochOf(event, event.benchmark == "resnet" || event.benchmark == "ssd" ? 0 : 1);
}

Status NeedsEpoch(const Event& event, const Value& epoch) {
  if (!epoch.is_null()) return {};
  return Status::Failure(
      fmt::format("{}:{}: in 0.5.0, {} needs an epoch; pass the metadata {{\"epoch_num\", N}}", event.file,
                  event.line, event.key));
}

}  // namespace

bool ExistsInV05(const Event& event, V05Shape shape) {
  return shape != V05Shape::kBareIfTrue || event.value != Value(false);
}

Status ReshapeForV05(Event& event, V05Shape shape) {
  switch (shape) {
    case V05Shape::kSame:
      break;
    case V05Shape::kBareIfTrue:
      event.value = {};
      break;
    case V05Shape::kSuccessObject:
      if (const Value* status = event.metadata.Find("status")) {
        event.value = Value::Object{{"success", *status == Value("success")}};
      }
      break;
    case V05Shape::kEpochIndex:
      event.value = EpochOf(event, 1);
      return NeedsEpoch(event, event.value);
    case V05Shape::kEvalEpoch:
      event.value = EvalEpochOf(event);
      break;
    case V05Shape::kEpochAndValue: {
      const Value epoch = EvalEpochOf(event);
      event.value = Value::Object{{"epoch", epoch}, {"value", event.value}};
      return NeedsEpoch(event, epoch);
    }
  }
  return {};
}

}  // namespace mlcomply
