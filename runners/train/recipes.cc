// The figures for ResNet-50 and SSD are those of MLPerf's reference implementations and convergence points.
#include "runners/train/recipes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "models/resnet.h"
#include "models/ssd.h"

namespace mlcomply::runners {
namespace {

using Decay = Schedule::Decay;

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

Hyperparameters FashionHyperparameters(const RecipeInputs& inputs, std::string_view /*optimizer*/) {
  return {.target = 0.9,
          .epochs = 3,
          .base_rate = std::min(0.2 * static_cast<double>(inputs.global_batch_size) / 128, 0.4),
          .decay = Decay::kLinear,
          .warmup_epochs = std::nullopt,
          .weight_decay = 5e-4};
}

Hyperparameters ResNetHyperparameters(const RecipeInputs& inputs, std::string_view optimizer) {
  const bool first_round = FormatOf(inputs.ruleset) == LineFormat::kV05;
  Hyperparameters hyperparameters{.target = first_round ? 0.749 : 0.759,
                                  .epochs = 90,
                                  .base_rate = 0.128 * static_cast<double>(inputs.global_batch_size) / 256,
                                  .decay = Decay::kSquare,
                                  .warmup_epochs = 5,
                                  .lars = optimizer.empty() ? !first_round : optimizer == "lars",
                                  .weight_decay = 1e-4,
                                  .label_smoothing = first_round ? 0 : 0.1,
                                  .eval_every = 4,
                                  .eval_offset = 1};
  if (hyperparameters.lars) {
    hyperparameters.epochs = 37;
    hyperparameters.base_rate = 7.4 * std::sqrt(static_cast<double>(inputs.global_batch_size) / 1632);
    hyperparameters.warmup_epochs = 2;
    hyperparameters.weight_decay = 5e-5;
  } else if (inputs.ruleset.round < Round{0, 7}) {
    hyperparameters.decay = Decay::kSteps;
    hyperparameters.decay_epochs = {30, 60, 80};
  } else {
    hyperparameters.base_rate = std::max(std::round(hyperparameters.base_rate * 1000), 1.0) / 1000;
  }
  return hyperparameters;
}

Hyperparameters SsdHyperparameters(const RecipeInputs& inputs, std::string_view /*optimizer*/) {
  if (inputs.ruleset.round >= Round{2, 0})
    throw Error("from 2.0.0 on, the benchmark ssd is RetinaNet; give ssd300 a --ruleset up to 1.1.0");
  Hyperparameters hyperparameters{.target = 0.23,
                                  .epochs = 80,
                                  .base_rate = 2.5e-3 * static_cast<double>(inputs.global_batch_size) / 32,
                                  .decay = Decay::kSteps,
                                  .warmup_epochs = 2.62,
                                  .decay_epochs = {40, 50},
                                  .weight_decay = 5e-4,
                                  .decays_offsets = true,
                                  .eval_epochs = {40, 50},
                                  .eval_every = 5};
  if (FormatOf(inputs.ruleset) != LineFormat::kV05) return hyperparameters;
  // That round counts thousands of steps of 32 images.
  const auto at = [&](double thousands) {
    return thousands * 32000 / static_cast<double>(inputs.train_examples);
  };
  hyperparameters.target = 0.212;
  hyperparameters.epochs = at(240);
  hyperparameters.base_rate = 1e-3 * static_cast<double>(inputs.global_batch_size) / 32;
  hyperparameters.warmup_epochs = 0;
  hyperparameters.eval_every = 0;
  hyperparameters.decay_epochs = {at(160), at(200)};
  hyperparameters.eval_epochs = {at(120), at(160), at(180), at(200), at(220), at(240)};
  return hyperparameters;
}

constexpr std::array kRecipes = {
    Recipe{
        .model = "fashion_resnet",
        .build = models::FashionResNet,
        .data_name = "fashion_mnist",
        .open_data = FashionMnist,
        .data_dir = kFashionMnistFolder,
        .image = {28, 28, 1},
        .classes = 10,
        .train_examples = 60000,
        .eval_examples = 10000,
        .batch_size = 128,
        .gpu_batch_size = 128,
        .random_flips = false,
        .detects = false,
        .hyperparameters = FashionHyperparameters,
    },
    Recipe{
        .model = "resnet50_v1.5",
        .build = models::ResNet50V15,
        .data_name = "imagenet",
        .open_data = ImageNet,
        .data_dir = nullptr,
        .image = {224, 224, 3},
        .classes = 1000,
        .train_examples = 1281167,
        .eval_examples = 50000,
        .batch_size = 8,
        .gpu_batch_size = 256,
        .random_flips = true,
        .detects = false,
        .hyperparameters = ResNetHyperparameters,
    },
    Recipe{
        .model = "ssd300",
        .build = models::Ssd300,
        .data_name = "coco",
        .open_data = Coco,
        .data_dir = nullptr,
        .image = {300, 300, 3},
        .classes = 81,
        .train_examples = 118287,
        .eval_examples = 5000,
        .batch_size = 4,
        .gpu_batch_size = 32,
        .random_flips = true,
        .detects = true,
        .hyperparameters = SsdHyperparameters,
    },
};

}  // namespace

int64_t StepsFor(double epochs, int64_t batch_size, int64_t examples_per_epoch) {
  const int64_t examples = std::llround(epochs * static_cast<double>(examples_per_epoch));
  return (examples + batch_size - 1) / batch_size;
}

Schedule Hyperparameters::MakeSchedule(int64_t batch, int64_t examples_per_epoch, int64_t run_steps) const {
  const auto steps_for = [&](double count) { return StepsFor(count, batch, examples_per_epoch); };
  const int64_t span = decay == Decay::kLinear ? run_steps : steps_for(epochs);
  int64_t warmup = warmup_epochs ? steps_for(*warmup_epochs) : std::llround(0.15 * static_cast<double>(span));
  if (decay != Decay::kSteps) warmup = std::min(warmup, span);
  Schedule schedule{base_rate, warmup, decay == Decay::kSteps ? run_steps : span, decay, {}};
  for (size_t i = 0; i < Schedule::kBoundaries; ++i)
    schedule.boundaries[i] = i < decay_epochs.size() ? steps_for(decay_epochs[i]) : kNever;
  return schedule;
}

int64_t Hyperparameters::NextEvaluation(int64_t steps, int64_t batch, int64_t examples_per_epoch) const {
  for (const double epoch : eval_epochs) {
    if (const int64_t due = StepsFor(epoch, batch, examples_per_epoch); due > steps) return due;
  }
  if (eval_every == 0) return kNever;
  int64_t epoch = steps * batch / examples_per_epoch + 1;
  epoch += ((eval_offset - epoch) % eval_every + eval_every) % eval_every;
  return StepsFor(static_cast<double>(epoch), batch, examples_per_epoch);
}

const Recipe& FindRecipe(std::string_view model) {
  std::vector<std::string_view> names;
  for (const Recipe& recipe : kRecipes) {
    if (recipe.model == model) return recipe;
    names.push_back(recipe.model);
  }
  throw Error(fmt::format("cannot train the model '{}'; choose one of: {}", model, fmt::join(names, ", ")));
}

Hyperparameters ChooseHyperparameters(const Recipe& recipe, const RecipeInputs& inputs,
                                      const TrainOptions& options) {
  const HyperparameterOverrides& given = options.hyperparameters;
  Hyperparameters hyperparameters = recipe.hyperparameters(inputs, given.optimizer);
  const auto refuse = [&](const char* flag) {
    throw Error(fmt::format("{} does not apply to how {} is trained in {}; leave it out", flag, recipe.model,
                            ToString(inputs.ruleset)));
  };
  if (given.optimizer == "lars" && !hyperparameters.lars) refuse("--optimizer lars");
  if (given.label_smoothing && recipe.detects) refuse("--label_smoothing");
  if (!given.decay_epochs.empty()) {
    if (hyperparameters.decay != Decay::kSteps) refuse("--decay_epochs");
    if (given.decay_epochs.size() > Schedule::kBoundaries || !std::ranges::is_sorted(given.decay_epochs))
      throw Error("--decay_epochs takes up to three epochs, in rising order");
    hyperparameters.decay_epochs = given.decay_epochs;
  }
  if (given.eval_every) {
    hyperparameters.eval_epochs.clear();
    hyperparameters.eval_every = *given.eval_every;
    hyperparameters.eval_offset = 0;
  }
  if (given.eval_offset && hyperparameters.eval_every == 0) refuse("--eval_offset without --eval_every");
  if (given.warmup_epochs) hyperparameters.warmup_epochs = given.warmup_epochs;
  hyperparameters.eval_offset = given.eval_offset.value_or(hyperparameters.eval_offset);
  hyperparameters.epochs = options.num_epochs.value_or(hyperparameters.epochs);
  hyperparameters.base_rate = given.learning_rate.value_or(hyperparameters.base_rate);
  hyperparameters.momentum = given.momentum.value_or(hyperparameters.momentum);
  hyperparameters.weight_decay = given.weight_decay.value_or(hyperparameters.weight_decay);
  hyperparameters.label_smoothing = given.label_smoothing.value_or(hyperparameters.label_smoothing);
  return hyperparameters;
}

}  // namespace mlcomply::runners
