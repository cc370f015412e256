// dump_step MODEL BATCH FOLDER: trains one step, and writes what went in and came out as raw floats.
#include <fstream>
#include <iostream>

#include "runners/cpu/cpu_backend.h"
#include "runners/data/data_set.h"
#include "runners/recipes.h"

namespace mlcomply::runners {
namespace {

void Dump(const Recipe& recipe, int64_t batch_size, const std::string& folder) {
  const auto save = [&](const std::string& name, const std::vector<float>& values) {
    std::ofstream(folder + "/" + name, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size() * sizeof(float)));
  };
  const models::Graph graph = recipe.build();
  const auto backend = MakeCpuBackend(graph, batch_size);
  Initialize(*backend, graph, 1);
  const auto save_parameters = [&](const char* suffix,
                                   std::vector<float> (Backend::*get)(models::ParameterId)) {
    for (size_t id = 0; id < graph.parameters().size(); ++id)
      save(graph.parameters()[id].name + suffix, (*backend.*get)(id));
  };

  const Examples examples = SyntheticData(recipe.image, recipe.classes, 100, 100, 1)->Load().train;
  const StepSettings settings{{0.1, 0, 1, Schedule::Decay::kLinear, {}}, 0.9F, 0.01F, 1, true, 1};
  std::vector<float> images;
  std::vector<float> labels;
  for (int64_t i = 0; i < batch_size; ++i) {
    const Pick pick = PickForTraining(examples, settings.seed, settings.random_flips, i);
    labels.push_back(static_cast<float>(LabelOf(examples, pick.example)));
    for (int64_t at = 0; at < recipe.image.size(); ++at) {
      const int64_t pixel = at / examples.channels;
      images.push_back(
          PixelOf(examples, pick, pixel / examples.width, pixel % examples.width, at % examples.channels));
    }
  }
  save("images", images);
  save("labels", labels);
  save_parameters(".before", &Backend::GetParameter);
  backend->PlanStep(examples, settings).Run();
  save("loss", {backend->LatestStep().loss});
  save_parameters(".gradient", &Backend::GetGradient);
  save_parameters(".after", &Backend::GetParameter);
}

}  // namespace
}  // namespace mlcomply::runners

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  try {
    mlcomply::runners::Dump(mlcomply::runners::FindRecipe(argv[1]), std::stoll(argv[2]), argv[3]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
