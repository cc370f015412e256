#include "runners/train/saving/run_store.h"

#include <random>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/files/output_file.h"
#include "models/ssd.h"
#include "runners/train/saving/model_folder.h"

namespace mlcomply::runners {
namespace {

// A checkpoint is saved first, so a model without one is not an earlier attempt of this run.
void RefuseToOverwriteModel(const std::string& folder) {
  for (const std::string& path : {WeightsIn(folder), folder + "/model.json"}) {
    if (PathExists(path))
      throw Error(path +
                  ": training would overwrite it, and no checkpoint is beside it; choose another "
                  "--train_dir, and give this folder to --init_weights");
  }
}

}  // namespace

RunStore::RunStore(const TrainOptions& options, TextFields settings)
    : options_(options.saving), ranks_(*options.ranks), settings_(std::move(settings)) {
  if (ranks_.rank() == 0) Open(options);
  ranks_.Broadcast(std::as_writable_bytes(std::span(&start_, 1)));
  saved_steps_ = start_.steps;
}

void RunStore::Open(const TrainOptions& options) {
  const std::string& folder = options_.train_dir;
  if (!folder.empty() && PathExists(CheckpointIn(folder))) {
    if (!options_.resume)
      throw Error(CheckpointIn(folder) +
                  ": an earlier run has saved it; add --resume, or choose another --train_dir");
    checkpoint_.emplace(folder);
    checkpoint_->RequireSettings({{"model", options.model}});
    checkpoint_->RequireSettings(settings_);
    start_ = checkpoint_->position();
  } else {
    if (!folder.empty()) RefuseToOverwriteModel(folder);
    start_.seed = options.seed ? *options.seed : std::random_device()();
    const std::string& path =
        options_.init_weights.empty() ? options_.backbone_model_path : options_.init_weights;
    if (!path.empty()) weights_.emplace(IsFolder(path) ? WeightsIn(path) : path);
  }
  AddSetting("seed", std::to_string(options.seed.value_or(start_.seed)));
  if (folder.empty()) return;
  // A folder that cannot be written must show now, and not an epoch later.
  internal::MakeFolder(folder);
  const NewFile never_published(CheckpointIn(folder), NewFile::Existing::kReplace);
}

void RunStore::Fill(Backend& backend, const models::Graph& graph) {
  Initialize(backend, graph, start_.seed);
  if (checkpoint_) checkpoint_->Restore(backend, graph);
  if (weights_)
    LoadWeights(*weights_, backend, graph, options_.init_weights.empty() ? models::InSsdBackbone : nullptr);
  for (models::ParameterId id = 0; ranks_.size() > 1 && id < graph.parameters().size(); ++id) {
    for (const Part part : {Part::kValues, Part::kVelocity}) {
      if (part == Part::kVelocity && graph.parameters()[id].role == models::ParameterRole::kStatistic)
        continue;
      std::vector<float> values = backend.Get(id, part);
      ranks_.Broadcast(std::as_writable_bytes(std::span(values)));
      backend.Set(id, part, values);
    }
  }
}

void RunStore::AddSetting(const std::string& name, std::string value) {
  if (checkpoint_) checkpoint_->RequireSettings({{name, value}});
  settings_[name] = std::move(value);
}

void RunStore::Save(Backend& backend, const models::Graph& graph, int64_t steps) {
  if (options_.train_dir.empty() || ranks_.rank() != 0 || std::exchange(saved_steps_, steps) == steps) return;
  backend.FinishSteps();
  SaveCheckpoint(options_.train_dir, backend, graph, {start_.seed, steps, backend.GetLossScale()}, settings_);
}

}  // namespace mlcomply::runners
