#include "runners/executor/backend.h"

#include "probes/tensor/tensor.h"
#include "runners/executor/arithmetic/random.h"

namespace mlcomply::runners {

std::vector<float> Backend::Get(models::ParameterId id, Part part) {
  return internal::Fetch(View(id, part)).ToFloats();
}

Plan Backend::PlanStep(const Examples& examples, const StepSettings& settings) {
  Plan plan = PlanStepOnNoise(settings);
  UseData(plan, examples, settings.schedule);
  return plan;
}

void RequireFit(const models::Graph& graph, const Examples& examples) {
  const ImageShape shape{examples.height, examples.width, examples.channels};
  if (examples.count < 1 || shape != graph.shape(models::Graph::kInput) ||
      examples.classes != graph.classes()) {
    throw Error("the data is empty, or its images or classes are not those of the network");
  }
}

void Initialize(Backend& backend, const models::Graph& graph, uint64_t run_seed) {
  for (models::ParameterId id = 0; id < graph.parameters().size(); ++id) {
    const models::Parameter& parameter = graph.parameters()[id];
    const uint64_t seed = Draw(SeedFor(run_seed, Purpose::kWeights), id);
    std::vector<float> values(parameter.size(), parameter.mean);
    RandomStream random{seed};
    for (size_t i = 0; parameter.deviation != 0 && i < values.size(); ++i)
      values[i] +=
          parameter.deviation * (parameter.uniform ? random.Between(-1, 1) : TruncatedNormal(seed, i));
    backend.Set(id, Part::kValues, values);
    if (parameter.role != models::ParameterRole::kStatistic) {
      Log(tag::kWeightsInitialization, {{"tensor", parameter.name}});
    }
  }
}

}  // namespace mlcomply::runners
