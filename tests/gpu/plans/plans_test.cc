// The real cuDNN, without a device, plans every graph of every model for described GPUs. That shows that it
// accepts the graphs and can compile them. It shows nothing about results or speed.
#include <set>

#include "models/resnet.h"
#include "models/ssd.h"
#include "runners/backends/cuda/engine_selection.h"
#include "runners/bench/convolution_config.h"
#include "tests/runners/convolution_samples.h"

namespace mlcomply::testing {
namespace {

using namespace runners;
using namespace runners::cuda;

DescribedGpu Described(const std::string& name, int sm_version) {
  return {ReadFile("tests/gpu/plans/" + name + ".json"), sm_version};
}

DescribedGpu H100() { return Described("h100", 90); }

struct Plan {
  Engine engine;
  size_t workspace;
};

std::optional<Plan> FirstPlan(CudnnGraph& graph, const std::vector<Engine>& engines) {
  for (const Engine& engine : engines) {
    if (const std::optional<size_t> workspace = graph.BuildPlan(engine, kLargestWorkspace))
      return Plan{engine, *workspace};
  }
  return std::nullopt;
}

std::set<ConvolutionProblem> ProblemsOf(const models::Graph& model, int64_t batch_size, Precision precision) {
  std::set<ConvolutionProblem> problems;
  for (const auto& [weights, layer] : ListConvolutions(model, batch_size, precision)) {
    problems.insert({layer.forward, layer.backward_filter});
    if (layer.fused_forward) problems.insert(*layer.fused_forward);
    if (layer.backward_data) problems.insert(*layer.backward_data);
  }
  return problems;
}

// The fused graphs that cuDNN 9.19 cannot plan. Their layers take the unfused form.
bool MayLackAnEngine(const DescribedGpu& gpu, const ConvolutionProblem& problem) {
  if (problem.fusion != Fusion::kStatistics) return false;
  return problem.precision == Precision::kFp32 || problem.shape.x_dims[1] == 4 || gpu.sm_version == 75;
}

// On a B300, cuDNN 9.19 and 9.28 have only plain engines for some backward passes, and the runner says so.
bool MayLackTensorCores(const DescribedGpu& gpu, const ConvolutionProblem& problem) {
  return gpu.sm_version == 103 && problem.pass != ConvolutionPass::kForward;
}

void ExpectKeptPromises(const DescribedGpu& gpu, const ConvolutionProblem& problem, const Plan& plan) {
  const Engine& engine = plan.engine;
  BOOST_TEST((!engine.reduced_precision_sums && !engine.fft && !engine.winograd));
  if (problem.precision == Precision::kFp32) BOOST_TEST(!engine.tensor_cores);
  // These are well below the limit, so that the plans also fit a GPU that is shared or smaller.
  const bool floats = problem.precision == Precision::kFp32 || problem.precision == Precision::kTf32;
  const size_t mebibytes = floats ? 1280 : gpu.sm_version == 103 ? 640 : 256;
  BOOST_TEST(plan.workspace <= mebibytes << 20);
}

// An engine that cuDNN compiles takes a second, so only `most_compiled` are built for each precision. The
// other graphs that need one count as offered.
void ExpectPlans(const DescribedGpu& gpu, const models::Graph& model, int64_t batch_size, size_t shapes,
                 size_t most_compiled) {
  for (const Precision precision : kPrecisions) {
    if (gpu.sm_version < 80 && (precision == Precision::kTf32 || precision == Precision::kBf16)) continue;
    const std::set<ConvolutionProblem> problems = ProblemsOf(model, batch_size, precision);
    BOOST_TEST(std::ranges::count(problems, ConvolutionPass::kBackwardFilter, &ConvolutionProblem::pass) ==
               shapes);
    size_t planned = 0;
    size_t compiled = 0;
    size_t offered = 0;
    size_t without_tensor_cores = 0;
    for (const ConvolutionProblem& problem : problems) {
      BOOST_TEST_INFO_SCOPE("sm_" << gpu.sm_version << " " << ToString(problem));
      CudnnGraph graph(gpu, problem);
      const std::vector<Engine> engines = EnginesForTraining(graph, precision);
      // The H100's engine for fp16 statistics carries no note at all.
      if (problem.fusion != Fusion::kStatistics) {
        if (precision == Precision::kTf32) BOOST_TEST(std::ranges::any_of(engines, &Engine::tensor_cores));
        if (LacksTensorCores(graph, precision)) {
          ++without_tensor_cores;
          BOOST_TEST(MayLackTensorCores(gpu, problem));
        }
      }
      if (!engines.empty() && engines[0].compiled_at_run_time && ++compiled > most_compiled) {
        ++offered;
        continue;
      }
      const std::optional<Plan> plan = FirstPlan(graph, engines);
      BOOST_TEST((plan || MayLackAnEngine(gpu, problem)), graph.refusal());
      if (!plan) continue;
      ++planned;
      ExpectKeptPromises(gpu, problem, *plan);
    }
    BOOST_TEST_MESSAGE("sm_" << gpu.sm_version << " " << NameOf(precision) << ": " << planned << " of "
                             << problems.size() << " graphs planned, " << offered << " more offered, "
                             << without_tensor_cores << " without tensor cores");
  }
}

void ExpectPlansOfAllModels(const DescribedGpu& gpu, size_t most_compiled) {
  ExpectPlans(gpu, models::ResNet50V15(), 256, 23, most_compiled);
  ExpectPlans(gpu, models::Ssd300(), 32, 24, most_compiled);
  ExpectPlans(gpu, models::FashionResNet(), 128, 8, most_compiled);
}

BOOST_AUTO_TEST_SUITE(plans_test)

BOOST_AUTO_TEST_CASE(HopperH100) { ExpectPlansOfAllModels(H100(), SIZE_MAX); }
BOOST_AUTO_TEST_CASE(BlackwellB200) { ExpectPlansOfAllModels(Described("b200", 100), 1); }
BOOST_AUTO_TEST_CASE(BlackwellB300) { ExpectPlansOfAllModels(Described("b300", 103), 0); }
BOOST_AUTO_TEST_CASE(TuringT4) { ExpectPlansOfAllModels(Described("t4", 75), 0); }

// cuDNN 9.28 refuses a description without this key, and 9.19 ignores it.
BOOST_AUTO_TEST_CASE(TheDescriptionsServeLaterVersionsOfCudnn) {
  for (const char* name : {"h100", "b200", "b300", "t4"})
    EXPECT_CONTAINS(Described(name, 0).json, R"("memoryBusWidth")");
}

// Otherwise the notes asserted above might never be set.
BOOST_AUTO_TEST_CASE(CudnnsFirstChoicesWouldBreakThePrecisions) {
  const auto first_choice = [](Precision precision) {
    const auto layers = ListConvolutions(models::ResNet50V15(), 256, precision);
    return CudnnGraph(H100(), layers.at(0).forward).engines().at(0);
  };
  BOOST_TEST(first_choice(Precision::kFp32).tensor_cores);
  BOOST_TEST(first_choice(Precision::kFp16).reduced_precision_sums);
}

BOOST_AUTO_TEST_CASE(TheBenchmarksDefaults) {
  for (ConvolutionConfig config : DefaultConvolutionConfigs()) {
    for (const bool auto_algorithm : {false, true}) {
      config.auto_algorithm = auto_algorithm;
      CudnnGraph graph(H100(), ProblemOf(config));
      // Two defaults ask for Winograd, which cuDNN does not offer on an H100.
      const bool planned = auto_algorithm || config.algorithm <= 1;
      BOOST_TEST(FirstPlan(graph, EnginesForBenchmark(graph, config)).has_value() == planned, config.text);
    }
  }
}

// Those that backend_test.cc runs on a GPU.
BOOST_AUTO_TEST_CASE(TheBenchmarksRandomConfigurations) {
  for (const ConvolutionConfig& config : ConvolutionsForCudnn()) {
    CudnnGraph graph(H100(), ProblemOf(config));
    BOOST_TEST(FirstPlan(graph, EnginesForBenchmark(graph, config)).has_value(),
               config.text << graph.refusal());
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
