#include "runners/cpu/cpu_backend.h"

#include <algorithm>

#include "runners/arithmetic/loss.h"
#include "runners/cpu/kernels.h"
#include "runners/cpu/layer.h"

namespace mlcomply::runners {
namespace cpu {
namespace {

constexpr int64_t kUpdateChunk = 16384;

int64_t NativeChannelBlock() {
  constexpr auto kAvx512 = static_cast<unsigned>(dnnl::cpu_isa::avx512_core);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & kAvx512) == kAvx512 ? 16 : 8;
}

class CpuBackend : public Backend {
 public:
  CpuBackend(const models::Graph& graph, int64_t batch_size, int64_t channel_block)
      : graph_(graph),
        batch_size_(batch_size),
        workspace_(batch_size, channel_block, graph.parameters().size()),
        network_(graph, workspace_),
        logits_stride_(FloatsIn(network_.logits().layout) / batch_size),
        labels_(batch_size) {
    network_.PlanForward(evaluation_, Mode::kEvaluation);
  }

  std::string Describe() const override {
    return "cpu, " + std::to_string(workspace_.threads()) + " threads";
  }

  void SetParameter(models::ParameterId id, std::span<const float> values) override {
    const Weights& weights = workspace_.weights(id);
    if (std::ssize(values) != FloatsIn(weights.plain)) {
      throw Error("parameter " + graph_.parameters()[id].name + " has another number of values");
    }
    Copy(weights.plain, values.data(), weights.layout, weights.values);
  }

  std::vector<float> GetParameter(models::ParameterId id) override { return Read(id, &Weights::values); }
  std::vector<float> GetGradient(models::ParameterId id) override { return Read(id, &Weights::gradient); }

  Plan PlanStep(const Examples& examples, const StepSettings& settings) override {
    RequireFit(graph_, examples);
    step_ = 0;
    Plan plan;
    plan.Add("batch", [this, examples, settings] {
      LoadBatch(examples, [&](int64_t i) {
        return PickForTraining(examples, settings.seed, settings.random_flips, step_ * batch_size_ + i);
      });
    });
    network_.PlanForward(plan, Mode::kTraining);
    plan.Add("loss", [this] { ComputeLoss(); });
    plan.AddProbe("log loss", DeferredProbe::Of(tag::kTrainLoss, &latest_.loss, settings.log_every_n), step_);
    network_.PlanBackward(plan);
    plan.Add("schedule", [this, schedule = settings.schedule] { rate_ = LearningRate(schedule, step_); });
    plan.AddProbe("log rate", DeferredProbe::Of(tag::kOptLearningRate, &rate_, settings.log_every_n), step_);
    PlanUpdate(plan, settings);
    plan.Add("next step", [this] { ++step_; });
    return plan;
  }

  StepResult LatestStep() override { return latest_; }

  std::optional<int64_t> CountCorrect(const Examples& examples, const std::atomic<bool>& stop) override {
    RequireFit(graph_, examples);
    int64_t correct = 0;
    const int64_t end = examples.count;
    for (int64_t first = 0; first < end; first += batch_size_) {
      if (stop) return std::nullopt;
      // A short last batch is filled up with its last example, which is counted once.
      LoadBatch(examples, [&](int64_t i) { return Pick{std::min(first + i, end - 1), false}; });
      evaluation_.Run();
      correct += CountCorrectLogits(std::min(batch_size_, end - first));
    }
    return correct;
  }

 private:
  void Copy(const Layout& from, const float* source, const Layout& to, float* target) {
    const Call reorder = workspace_.Reorder(workspace_.Wrap(from, source), workspace_.Wrap(to, target));
    workspace_.Run({&reorder, 1});
  }

  std::vector<float> Read(models::ParameterId id, float* Weights::*buffer) {
    const Weights& weights = workspace_.weights(id);
    std::vector<float> values(FloatsIn(weights.plain));
    Copy(weights.layout, weights.*buffer, weights.plain, values.data());
    return values;
  }

  template <class Choose>
  void LoadBatch(const Examples examples, const Choose& choose) {
#pragma omp parallel for
    for (int64_t i = 0; i < batch_size_; ++i) {
      const Pick pick = choose(i);
      labels_[i] = LabelOf(examples, pick.example);
      float* pixel = network_.input().values + i * examples.channels * examples.height * examples.width;
      for (int64_t channel = 0; channel < examples.channels; ++channel) {
        for (int64_t row = 0; row < examples.height; ++row) {
          for (int64_t column = 0; column < examples.width; ++column)
            *pixel++ = PixelOf(examples, pick, row, column, channel);
        }
      }
    }
  }

  const float* Logits(int64_t image) const { return network_.logits().values + image * logits_stride_; }

  int64_t CountCorrectLogits(int64_t images) const {
    int64_t correct = 0;
    for (int64_t i = 0; i < images; ++i) correct += ArgMax(Logits(i), graph_.classes()) == labels_[i] ? 1 : 0;
    return correct;
  }

  void ComputeLoss() {
    const float share = 1.0F / static_cast<float>(batch_size_);
    float* gradient = network_.logits_gradient();
    std::fill_n(gradient, batch_size_ * logits_stride_, 0.0F);
    double total = 0;
    for (int64_t i = 0; i < batch_size_; ++i) {
      total += CrossEntropy(Logits(i), graph_.classes(), labels_[i], share, gradient + i * logits_stride_);
    }
    latest_ = {step_ + 1, static_cast<float>(total * share),
               static_cast<float>(CountCorrectLogits(batch_size_)) * share};
  }

  void PlanUpdate(Plan& plan, const StepSettings& settings) {
    struct Chunk {
      const Weights* weights;
      int64_t start;
      int64_t size;
      float weight_decay;
    };
    std::vector<Chunk> chunks;
    for (models::ParameterId id = 0; id < graph_.parameters().size(); ++id) {
      const models::ParameterRole role = graph_.parameters()[id].role;
      if (role == models::ParameterRole::kStatistic) continue;
      const Weights& weights = workspace_.weights(id);
      const int64_t size = FloatsIn(weights.layout);
      for (int64_t start = 0; start < size; start += kUpdateChunk) {
        chunks.push_back({&weights, start, std::min(kUpdateChunk, size - start),
                          role == models::ParameterRole::kWeight ? settings.weight_decay : 0});
      }
    }
    plan.Add("update", [this, chunks = std::move(chunks), momentum = settings.momentum] {
#pragma omp parallel for
      for (const Chunk& chunk : chunks) {
        const Weights& of = *chunk.weights;
        UpdateWeights({rate_, momentum, chunk.weight_decay}, of.gradient + chunk.start, chunk.size,
                      of.velocity + chunk.start, of.values + chunk.start);
      }
    });
  }

  const models::Graph graph_;
  const int64_t batch_size_;
  Workspace workspace_;
  Network<Workspace> network_;
  const int64_t logits_stride_;
  std::vector<int32_t> labels_;
  Plan evaluation_;
  int64_t step_ = 0;
  float rate_ = 0;
  StepResult latest_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Backend> MakeCpuBackend(const models::Graph& graph, int64_t batch_size,
                                        int64_t channel_block) {
  if (batch_size < 1) throw Error("the batch size must be at least 1");
  if (channel_block == 0) channel_block = cpu::NativeChannelBlock();
  if (channel_block != 8 && channel_block != 16) throw Error("the channel block must be 8 or 16");
  return std::make_unique<cpu::CpuBackend>(graph, batch_size, channel_block);
}

}  // namespace mlcomply::runners
