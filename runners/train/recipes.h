#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "logger/ruleset.h"
#include "models/graph.h"
#include "runners/data/data_set.h"
#include "runners/executor/arithmetic/optimizer.h"
#include "runners/train/train_options.h"

namespace mlcomply::runners {

struct RecipeInputs {
  Ruleset ruleset;
  int64_t global_batch_size;
  int64_t train_examples;
};

// How a model is trained in one round, at one batch size.
struct Hyperparameters {
  double target;
  double epochs;
  double base_rate;
  Schedule::Decay decay;
  std::optional<double> warmup_epochs;  // Without it, the warm-up is 15% of the run.
  std::vector<double> decay_epochs{};
  bool lars = false;
  double momentum = 0.9;
  double weight_decay;
  bool decays_offsets = false;
  double label_smoothing = 0;
  // Evaluations follow the listed epochs, the end of the run, and after the list every `eval_every`-th epoch
  // from `eval_offset` on.
  std::vector<double> eval_epochs{};
  int64_t eval_every = 1;
  int64_t eval_offset = 0;

  // A linear decay is fitted to `run_steps`, and the others to `epochs`.
  Schedule MakeSchedule(int64_t batch, int64_t examples_per_epoch, int64_t run_steps) const;

  // Returns the first number of steps above `steps` at which an evaluation is due, in a run without an end.
  int64_t NextEvaluation(int64_t steps, int64_t batch, int64_t examples_per_epoch) const;
};

struct Recipe {
  std::string_view model;
  models::Graph (*build)();
  std::string_view data_name;
  std::unique_ptr<DataSet> (*open_data)(const std::string& folder);
  // It is null if there is no usual place, and then the data is synthetic unless one is given.
  const char* data_dir;
  // The sizes of its real data set, which synthetic data takes over.
  ImageShape image;
  int64_t classes;
  int64_t train_examples;
  int64_t eval_examples;
  int64_t batch_size;
  int64_t gpu_batch_size;
  bool random_flips;
  bool detects;
  Hyperparameters (*hyperparameters)(const RecipeInputs& inputs, std::string_view optimizer);
};

// Throws an Error that lists the models that can be trained.
const Recipe& FindRecipe(std::string_view model);

// Returns the recipe's hyperparameters, with the options' figures in place of its own. Throws an Error for
// one that does not apply.
Hyperparameters ChooseHyperparameters(const Recipe& recipe, const RecipeInputs& inputs,
                                      const TrainOptions& options);

// Returns the number of steps after which at least that many epochs are done.
int64_t StepsFor(double epochs, int64_t batch_size, int64_t examples_per_epoch);

}  // namespace mlcomply::runners
