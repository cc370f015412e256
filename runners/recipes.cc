#include "runners/recipes.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "models/resnet.h"

namespace mlcomply::runners {
namespace {

constexpr std::array kRecipes = {
    Recipe{
        .model = "fashion_resnet",
        .build = models::FashionResNet,
        .data_name = "fashion_mnist",
        .image = {28, 28, 1},
        .classes = 10,
        .train_examples = 60000,
        .eval_examples = 10000,
        .batch_size = 128,
        .gpu_batch_size = 128,
        .epochs = 3,
        .target = [](Ruleset) { return 0.9; },
        .base_rate =
            [](int64_t batch_size) { return std::min(0.2 * static_cast<double>(batch_size) / 128, 0.4); },
        .decay = Schedule::Decay::kLinear,
        .warmup_share = 0.15,
        .boundary_epochs = {},
        .momentum = 0.9,
        .weight_decay = 5e-4,
        .random_flips = false,
    },
    Recipe{
        .model = "resnet50_v1.5",
        .build = models::ResNet50V15,
        .data_name = "synthetic",
        .image = {224, 224, 3},
        .classes = 1000,
        .train_examples = 1281167,
        .eval_examples = 50000,
        .batch_size = 8,
        .gpu_batch_size = 256,
        .epochs = 90,
        .target = [](Ruleset ruleset) { return FormatOf(ruleset) == LineFormat::kV05 ? 0.749 : 0.759; },
        .base_rate = [](int64_t batch_size) { return 0.128 * static_cast<double>(batch_size) / 256; },
        .decay = Schedule::Decay::kSteps,
        .warmup_share = 5.0 / 90,
        .boundary_epochs = {30, 60, 80},
        .momentum = 0.9,
        .weight_decay = 1e-4,
        .random_flips = true,
    },
};

}  // namespace

int64_t StepsFor(double epochs, int64_t batch_size, int64_t examples_per_epoch) {
  const int64_t examples = std::llround(epochs * static_cast<double>(examples_per_epoch));
  return (examples + batch_size - 1) / batch_size;
}

Schedule Recipe::MakeSchedule(int64_t batch, int64_t examples_per_epoch, int64_t total_steps) const {
  const int64_t span =
      decay == Schedule::Decay::kLinear ? total_steps : StepsFor(epochs, batch, examples_per_epoch);
  Schedule schedule{
      base_rate(batch), std::llround(warmup_share * static_cast<double>(span)), total_steps, decay, {}};
  for (int i = 0; i < Schedule::kBoundaries; ++i) {
    schedule.boundaries[i] = StepsFor(static_cast<double>(boundary_epochs[i]), batch, examples_per_epoch);
  }
  return schedule;
}

const Recipe& FindRecipe(std::string_view model) {
  std::vector<std::string_view> names;
  for (const Recipe& recipe : kRecipes) {
    if (recipe.model == model) return recipe;
    names.push_back(recipe.model);
  }
  throw Error(fmt::format("cannot train the model '{}'; choose one of: {}", model, fmt::join(names, ", ")));
}

}  // namespace mlcomply::runners
