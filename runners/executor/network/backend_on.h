#pragma once

#include <array>
#include <bit>
#include <memory>

#include "runners/data/loader.h"
#include "runners/executor/network/network.h"
#include "runners/executor/network/objective.h"

namespace mlcomply::runners {

// The order of a step and of an evaluation, which is the same on every device.
template <class Workspace>
class BackendOn : public Backend {
 public:
  template <class... More>
  BackendOn(models::Graph graph, int64_t batch_size, const More&... for_workspace)
      : graph_(std::move(graph)),
        batch_size_(batch_size),
        workspace_(device_, graph_, batch_size, for_workspace...),
        network_(graph_, workspace_),
        objective_(device_, graph_, batch_size),
        report_(static_cast<StepReport*>(device_.AllocateMapped(sizeof(StepReport)))) {
    network_.PlanForward(evaluation_, Mode::kEvaluation, ObservedTensors(graph_, nullptr));
    Restart();
  }

  void Join(Ranks& ranks) override {
    ranks_ = &ranks;
    if (ranks.exchanges()) exchange_ = MakeExchange();
  }

  void Set(models::ParameterId id, Part part, std::span<const float> values) override {
    if (std::ssize(values) != graph_.parameters().at(id).size())
      throw Error("parameter " + graph_.parameters()[id].name + " has another number of values");
    workspace_.Set(id, Held(id, part), values);
  }

  TensorView View(models::ParameterId id, Part part) override {
    workspace_.PrepareInspection(objective_.state, false);
    return workspace_.Inspect(id, Held(id, part));
  }

  TensorView View(float StepState::*figure) override {
    return device_.Viewed(TensorOf(&(objective_.state->*figure), {}));
  }

  LossScale GetLossScale() override {
    LossScale scale{};
    device_.Download(&scale, &objective_.state->scale, sizeof(scale));
    return scale;
  }

  Plan PlanStepOnNoise(const StepSettings& settings) override {
    settings_ = settings;
    const ObservedTensors observed = Prepare(settings.observer);
    Restart();
    SetInputs({Noise(), false, settings.schedule});
    Plan plan;
    plan.Add("batch", [this, order = TrainingOrder()] {
      device_.Launch(batch_size_, PickTrainingBatch{inputs_, order, objective_.state, objective_.slots});
      QueueImages(&inputs_->examples);
    });
    network_.PlanForward(plan, Mode::kTraining, observed);
    PlanLoss(plan, observed);
    network_.PlanBackward(plan, observed, exchange_.get());
    PlanUpdate(plan, settings);
    plan.Add("next step", [this] { device_.Launch(1, FinishStep{kScalesLoss, objective_.state, report_}); });
    FinishPlan(plan);
    return plan;
  }

  void UseData(Plan& plan, const Examples& given, const Schedule& schedule) override {
    RequireFit(graph_, given);
    if (given.source == nullptr) return SetInputs({Resident(given), false, schedule});
    SetInputs({Open(training_, given, Loader::ForTraining(given, TrainingOrder(), settings_.first_step)),
               true, schedule});
    const auto fetch = [this] {
      LimitStepsInFlight(Loader::kHeld - 1);
      const std::span<const std::byte> batch = training_.loader->Next();
      device_.QueueUpload(training_.staged, batch.data(), batch.size());
    };
    plan.AddFirst({.name = "fetch", .role = Plan::Role::kCompute, .run = fetch, .on_host = true});
  }

  void EndSteps() override { training_.loader.reset(); }

  StepResult LatestStep() override {
    const auto steps = static_cast<int64_t>(internal::LoadAcquire(report_->steps));
    const auto figures =
        std::bit_cast<std::array<float, 2>>(internal::LoadAcquire(report_->loss_and_accuracy));
    return {steps, figures[0], figures[1]};
  }

  void FinishSteps() override { LimitStepsInFlight(0); }

  std::optional<int64_t> CountCorrect(const Examples& examples, const std::atomic<bool>& stop) override {
    int64_t batches = 0;
    const auto count = [&](int64_t /*first*/, int64_t /*count*/) {
      device_.Launch(batch_size_, CountCorrectImages{objective_.predictions, graph_.classes(), batches++ == 0,
                                                     objective_.slots});
    };
    if (!Evaluate(examples, stop, count)) return std::nullopt;
    std::vector<BatchSlot> slots(batch_size_);
    device_.Download(slots.data(), objective_.slots, slots.size() * sizeof(BatchSlot));
    int64_t correct = 0;
    for (const BatchSlot& slot : slots) correct += slot.correct_in_evaluation;
    return batches > 0 ? correct : 0;
  }

  bool Predict(const Examples& examples, const std::atomic<bool>& stop,
               const TakePredictions& take) override {
    const size_t bytes = graph_.CountPredictions() * sizeof(float);
    if (predictions_on_host_ == nullptr)
      predictions_on_host_ = static_cast<float*>(device_.AllocateMapped(batch_size_ * bytes));
    return Evaluate(examples, stop, [&](int64_t first, int64_t count) {
      device_.Download(predictions_on_host_, objective_.predictions, count * bytes);
      take(first, count, predictions_on_host_);
    });
  }

  void Replay(std::span<const float> images, Mode mode, const TensorObserver& observer) override {
    if (std::ssize(images) != batch_size_ * graph_.shape(models::Graph::kInput).size())
      throw Error("the images have another number of values than a batch");
    SetImages(images);
    Plan plan;
    network_.PlanForward(plan, mode, Prepare(&observer));
    plan.Run();
  }

 protected:
  virtual std::unique_ptr<Exchange> MakeExchange() = 0;
  // Fills the network's input with the images that the slots have picked. `examples` is in the device's
  // memory.
  virtual void QueueImages(const Examples* examples) = 0;
  virtual void SetImages(std::span<const float> images) = 0;
  // It also plans the deferred records of loss and learning rate.
  virtual void PlanUpdate(Plan& plan, const StepSettings& settings) = 0;
  virtual void FinishPlan(Plan& /*plan*/) {}
  // Returns when all but that many of the queued steps have ended.
  virtual void LimitStepsInFlight(int64_t /*steps*/) {}

  // Sets the step counter and the loss scale to where the settings begin. No step may be under way.
  void Restart() {
    const LossScale scale =
        kScalesLoss ? settings_.loss_scale.value_or(LossScale{LossScale::kFirst, 0}) : LossScale{1, 0};
    const StepState first{settings_.first_step, 0, 0, 0, scale, 1, 0};
    device_.Upload(objective_.state, &first, sizeof(first));
    *report_ = {static_cast<uint64_t>(settings_.first_step), 0};
  }

  const models::Graph graph_;
  const int64_t batch_size_;
  typename Workspace::Device device_;
  Workspace workspace_;
  Network<Workspace> network_;
  Objective<typename Workspace::Device> objective_;
  Ranks* ranks_ = &Ranks::Alone();

 private:
  static constexpr bool kScalesLoss = Workspace::kScalesLoss;

  // The way of a source's batches: a loader fills pinned memory, and the stream copies that to `staged`.
  struct Feed {
    std::byte* pinned = nullptr;
    std::byte* staged = nullptr;
    std::unique_ptr<Loader> loader;
  };

  Part Held(models::ParameterId id, Part part) const {
    if (part != Part::kValues && graph_.parameters().at(id).role == models::ParameterRole::kStatistic)
      throw Error(graph_.parameters()[id].name + " is not trained");
    return part;
  }

  ObservedTensors Prepare(const TensorObserver* observer) {
    if (observer != nullptr) workspace_.PrepareInspection(objective_.state, true);
    return {graph_, observer};
  }

  Examples Resident(Examples examples) {
    examples.pixels = device_.Mirror(examples.pixels,
                                     examples.count * examples.height * examples.width * examples.channels);
    examples.labels = device_.Mirror(examples.labels, examples.count);
    examples.objects = device_.Mirror(examples.objects, examples.count);
    return examples;
  }

  // Returns the staged batch.
  Examples Open(Feed& feed, const Examples& examples, Loader::Order order) {
    const BatchLayout layout(examples, batch_size_);
    feed.loader.reset();
    if (feed.pinned == nullptr) {
      feed.pinned = static_cast<std::byte*>(device_.AllocateMapped(Loader::kBatches * layout.bytes()));
      feed.staged = device_.template Allocate<std::byte>(layout.bytes());
    }
    feed.loader = std::make_unique<Loader>(layout, feed.pinned, ranks_->place().cores, std::move(order));
    return layout.At(feed.staged);
  }

  BatchOrder TrainingOrder() const {
    return {settings_.seed, settings_.random_flips, batch_size_ * ranks_->size(),
            batch_size_ * ranks_->rank()};
  }

  Examples Noise() const {
    const ImageShape image = graph_.shape(models::Graph::kInput);
    return {batch_size_, image.height, image.width, image.channels, graph_.classes(), kNormalizationOfNoise};
  }

  void SetInputs(const StepInputs& inputs) { device_.Upload(inputs_, &inputs, sizeof(inputs)); }

  // Calls visit(activation, its shape, its place among an image's predictions).
  template <class Visit>
  void ForEachOutput(const Visit& visit) const {
    int64_t offset = 0;
    for (const models::NodeId id : graph_.outputs()) {
      visit(network_.output(id), graph_.shape(id), offset);
      offset += graph_.shape(id).size();
    }
  }

  void QueuePredictions() {
    ForEachOutput([&](const auto& output, ImageShape shape, int64_t offset) {
      workspace_.Export(output, shape.channels, objective_.predictions + offset, graph_.CountPredictions());
    });
  }

  void PlanLoss(Plan& plan, const ObservedTensors& observed) {
    observed.Add(plan, "labels", [this] {
      return device_.Viewed(
          TensorOf(&objective_.slots->label, {batch_size_}, {sizeof(BatchSlot) / sizeof(int32_t)}));
    });
    plan.Add("loss", [this] {
      QueuePredictions();
      objective_.QueueLoss(&inputs_->examples, settings_.label_smoothing);
      ForEachOutput([&](const auto& output, ImageShape shape, int64_t offset) {
        workspace_.ImportGradient(output, shape.channels, objective_.gradient + offset,
                                  graph_.CountPredictions());
      });
      device_.Launch(1, SummarizeBatch{objective_.slots, batch_size_, &inputs_->schedule, objective_.state});
    });
    observed.Add(plan, "loss", [this] { return View(&StepState::loss); });
  }

  bool Evaluate(const Examples& given, const std::atomic<bool>& stop,
                const std::function<void(int64_t first, int64_t count)>& after_batch) {
    RequireFit(graph_, given);
    const int64_t begin = given.count * ranks_->rank() / ranks_->size();
    const int64_t end = given.count * (ranks_->rank() + 1) / ranks_->size();
    const bool streamed = given.source != nullptr;
    if (streamed) device_.Wait();
    evaluated_ =
        streamed ? Open(evaluating_, given, Loader::ForEvaluation(begin, end, batch_size_)) : Resident(given);
    const std::unique_ptr<Loader> loader = std::move(evaluating_.loader);
    device_.QueueUpload(evaluated_on_device_, &evaluated_, sizeof(evaluated_));
    for (int64_t first = begin; first < end; first += batch_size_) {
      if (stop) return false;
      if (streamed) {
        const std::span<const std::byte> batch = loader->Next();
        device_.Upload(evaluating_.staged, batch.data(), batch.size());
      }
      const int64_t count = std::min(batch_size_, end - first);
      device_.Launch(batch_size_, PickInOrder{evaluated_, streamed ? 0 : first, count, objective_.slots});
      QueueImages(evaluated_on_device_);
      evaluation_.Run();
      QueuePredictions();
      after_batch(first, count);
    }
    return true;
  }

  StepReport* const report_;
  StepSettings settings_;
  StepInputs* const inputs_ = device_.template Allocate<StepInputs>(1);
  Examples evaluated_{};  // It is a member so that it outlasts its queued copy.
  Examples* const evaluated_on_device_ = device_.template Allocate<Examples>(1);
  Plan evaluation_;
  std::unique_ptr<Exchange> exchange_;
  Feed training_;
  Feed evaluating_;
  float* predictions_on_host_ = nullptr;
};

}  // namespace mlcomply::runners
