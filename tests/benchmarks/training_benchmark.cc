// training_benchmark MODEL STEPS [FILE]: prints, as JSON, the median step at the model's own batch
// size or, given a log FILE, what compliance mode adds to it.
#include <ctime>
#include <iostream>
#include <thread>

#include "logger/json/spelling.h"
#include "logger/scoped_logger.h"
#include "runners/cpu/cpu_backend.h"
#include "runners/data/data_set.h"
#include "runners/recipes.h"
#include "tests/benchmarks/timing.h"

namespace mlcomply::testing {
namespace {

using namespace runners;

class Trainer {
 public:
  explicit Trainer(const Recipe& recipe)
      : recipe_(recipe), examples_(SyntheticData(recipe.image, recipe.classes, 10000, 1, 1)->Load().train) {
    const models::Graph graph = recipe.build();
    backend_ = MakeCpuBackend(graph, recipe.batch_size);
    Initialize(*backend_, graph, 1);
  }

  // Logs the loss and the rate in every step, a hundred times as often as a run does.
  Plan MakePlan() {
    return backend_->PlanStep(examples_,
                              {{0.01, 0, 1 << 30, Schedule::Decay::kLinear, {}}, 0.9F, 1e-4F, 1, false, 1});
  }

  double MedianStep(int steps, int warm_up) {
    const Plan plan = MakePlan();
    for (int i = 0; i < warm_up; ++i) plan.Run();
    std::vector<double> seconds(steps);
    for (double& sample : seconds) sample = SecondsOf([&] { plan.Run(); });
    return Quantile(seconds, 0.5);
  }

  // The processor time, on all threads, of steps whose computing is replaced by a sleep.
  double IdleStepCpuSeconds(double step_seconds) {
    constexpr int kSteps = 100;
    const Plan plan = MakePlan();
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    const std::clock_t start = std::clock();
    for (int i = 0; i < kSteps; ++i) {
      for (const Plan::Node& node : plan.nodes()) {
        if (node.role == Plan::Role::kProbe) node.run();
      }
      LogStatus().ThrowIfFailed();
      std::this_thread::sleep_for(std::chrono::duration<double>(step_seconds));
    }
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kSteps;
  }

  Value Overhead(int pairs, const std::string& file) {
    const auto with_logging = [&](bool enabled, const auto& measure) {
      const ScopedLogger guard(enabled, recipe_.model, {.file = file, .if_exists = IfExists::kAppend});
      return measure();
    };
    std::vector<double> ratios;
    for (int pair = 0; pair < pairs; ++pair) {
      const bool on_first = pair % 2 == 0;
      const double first = with_logging(on_first, [&] { return MedianStep(1, 1); });
      const double second = with_logging(!on_first, [&] { return MedianStep(1, 1); });
      ratios.push_back(on_first ? first / second : second / first);
    }
    const double step = MedianStep(9, 1);
    const auto idle = [&] { return IdleStepCpuSeconds(step); };
    const double reach = 1 / std::sqrt(pairs);  // Of the ranks that bound a median with 95% confidence.
    return Value::Object{{"median", Quantile(ratios, 0.5) - 1},
                         {"low", Quantile(ratios, std::max(0.5 - reach, 0.0)) - 1},
                         {"high", Quantile(ratios, std::min(0.5 + reach, 1.0)) - 1},
                         {"cpu_share", (with_logging(true, idle) - with_logging(false, idle)) / step}};
  }

 private:
  const Recipe& recipe_;
  const Examples examples_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace
}  // namespace mlcomply::testing

int main(int argc, char** argv) {
  using namespace mlcomply;
  if (argc < 3) return 2;
  try {
    const runners::Recipe& recipe = runners::FindRecipe(argv[1]);
    testing::Trainer trainer(recipe);
    const int steps = std::stoi(argv[2]);
    std::cout << (argc > 3 ? trainer.Overhead(steps, argv[3])
                           : Value::Object{{"batch", recipe.batch_size},
                                           {"seconds", trainer.MedianStep(steps, 2)}})
              << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
