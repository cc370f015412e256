#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "logger/ruleset.h"
#include "models/graph.h"
#include "runners/arithmetic/optimizer.h"

namespace mlcomply::runners {

// How a built-in model is trained.
struct Recipe {
  std::string_view model;
  models::Graph (*build)();
  std::string_view data_name;
  // The sizes of its real data set, which synthetic data takes over.
  ImageShape image;
  int64_t classes;
  int64_t train_examples;
  int64_t eval_examples;
  int64_t batch_size;
  int64_t gpu_batch_size;
  double epochs;
  double (*target)(Ruleset);
  double (*base_rate)(int64_t batch_size);
  Schedule::Decay decay;
  // Of the whole run for a linear decay, which is fitted to the run; of `epochs` otherwise.
  double warmup_share;
  std::array<int64_t, Schedule::kBoundaries> boundary_epochs;
  double momentum;
  double weight_decay;
  bool random_flips;

  Schedule MakeSchedule(int64_t batch, int64_t examples_per_epoch, int64_t total_steps) const;
};

// Throws an Error that lists the models that can be trained.
const Recipe& FindRecipe(std::string_view model);

// The number of steps after which at least that many epochs are done.
int64_t StepsFor(double epochs, int64_t batch_size, int64_t examples_per_epoch);

}  // namespace mlcomply::runners
