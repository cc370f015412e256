#include "runners/train/saving/checkpoint.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/json/writer.h"
#include "runners/train/saving/model_folder.h"

namespace mlcomply::runners {
namespace {

constexpr const char* kKind = "mlcomply_checkpoint";
constexpr const char* kVersion = "1";
constexpr const char* kChecksum = "crc32";
constexpr const char* kVelocity = "velocity.";

bool IsTrained(const models::Parameter& parameter) {
  return parameter.role != models::ParameterRole::kStatistic;
}

// The checksum covers the other fields, the weights and the velocities.
std::string ChecksumOf(TextFields fields, std::span<const NamedTensor> tensors) {
  uLong sum = 0;
  const auto add = [&](const void* bytes, size_t count) {
    sum = crc32_z(sum, static_cast<const Bytef*>(bytes), count);
  };
  fields.erase(kChecksum);
  for (const auto& [name, value] : fields) add(value.c_str(), value.size() + 1);
  for (const NamedTensor& tensor : tensors) add(tensor.values.data(), tensor.values.size() * sizeof(float));
  return fmt::format("{:08x}", sum);
}

}  // namespace

void SaveCheckpoint(const std::string& folder, Backend& backend, const models::Graph& graph,
                    const RunPosition& position, const TextFields& settings) {
  std::vector<NamedTensor> tensors = CollectWeights(backend, graph);
  const auto is_finite = [](const NamedTensor& tensor) {
    return std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); });
  };
  if (!std::ranges::all_of(tensors, is_finite)) return;
  for (models::ParameterId id = 0; id < graph.parameters().size(); ++id) {
    const models::Parameter& parameter = graph.parameters()[id];
    if (IsTrained(parameter))
      tensors.push_back({kVelocity + parameter.name, parameter.dims, backend.Get(id, Part::kVelocity)});
  }
  TextFields fields = settings;
  fields.insert(
      {{kKind, kVersion},
       {"steps", std::to_string(position.steps)},
       {"loss_scale", fmt::format("{} {}", position.loss_scale.factor, position.loss_scale.good_steps)}});
  fields[kChecksum] = ChecksumOf(fields, tensors);
  WriteSafetensors(CheckpointIn(folder), tensors, fields);
  SaveModel(folder, settings.at("model"), std::span(tensors).first(graph.parameters().size()));
}

Checkpoint::Checkpoint(const std::string& folder) : file_(CheckpointIn(folder)) {
  if (!file_.metadata().contains(kKind))
    throw Error(file_.path() +
                ": it is no checkpoint of mlcomply; to start from its weights, give it to --init_weights");
  if (Field(kKind) != kVersion)
    throw Error(fmt::format("{}: its version is {}; use the later mlcomply that wrote it", file_.path(),
                            ToJson(Field(kKind))));
  std::istringstream numbers(fmt::format("{} {} {}", Field("seed"), Field("steps"), Field("loss_scale")));
  if (!(numbers >> position_.seed >> position_.steps >> position_.loss_scale.factor >>
        position_.loss_scale.good_steps))
    throw Error(file_.path() +
                ": it is damaged: its seed, steps or loss_scale is no number; use another copy");
}

const std::string& Checkpoint::Field(const std::string& name) const {
  const auto field = file_.metadata().find(name);
  if (field != file_.metadata().end()) return field->second;
  throw Error(fmt::format("{}: it is damaged: it lacks the field {}; use another copy", file_.path(), name));
}

void Checkpoint::RequireSettings(const TextFields& settings) const {
  for (const auto& [name, value] : settings) {
    if (Field(name) == value) continue;
    throw Error(fmt::format(
        "{}: it is of a run whose {} is {}, not {}; repeat that run's flags, or choose another --train_dir",
        file_.path(), name, ToJson(Field(name)), ToJson(value)));
  }
}

void Checkpoint::Restore(Backend& backend, const models::Graph& graph) {
  std::vector<NamedTensor> tensors;
  for (const Part part : {Part::kValues, Part::kVelocity}) {
    for (models::ParameterId id = 0; id < graph.parameters().size(); ++id) {
      const models::Parameter& parameter = graph.parameters()[id];
      if (part == Part::kVelocity && !IsTrained(parameter)) continue;
      const std::string name = (part == Part::kVelocity ? kVelocity : "") + parameter.name;
      tensors.push_back({name, parameter.dims, file_.Read(name, parameter.dims)});
      backend.Set(id, part, tensors.back().values);
    }
  }
  if (ChecksumOf(file_.metadata(), tensors) != Field(kChecksum))
    throw Error(file_.path() + ": it is damaged: its checksum does not fit; use another copy");
}

}  // namespace mlcomply::runners
