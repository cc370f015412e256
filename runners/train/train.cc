#include "runners/train/train.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "compliance/live/live_check.h"
#include "logger/tags/registry.h"
#include "models/optional_log.h"
#include "runners/backends/cpu/cpu_backend.h"
#include "runners/train/device_choice.h"
#include "runners/train/probes.h"
#include "runners/train/progress.h"
#include "runners/train/quality/evaluation.h"
#include "runners/train/recipes.h"
#include "runners/train/run_records.h"
#include "runners/train/saving/run_store.h"

namespace mlcomply::runners {
namespace {

using Clock = std::chrono::steady_clock;

// Noise teaches nothing, so a synthetic run is short unless asked otherwise.
constexpr int64_t kSyntheticBatches = 100;
constexpr int64_t kSyntheticEvalBatches = 10;

// Fills in what the flags leave open, and refuses what cannot work before a log is created.
TrainOptions WithDefaults(TrainOptions options, const Recipe& recipe) {
  if (options.data_dir.empty() && recipe.data_dir != nullptr) options.data_dir = recipe.data_dir;
  if (options.data_name.empty())
    options.data_name = options.data_dir.empty() ? "synthetic" : recipe.data_name;
  if (options.data_name == "synthetic") {
    if (!options.num_batches && !options.num_epochs) options.num_batches = kSyntheticBatches;
    if (!options.num_eval_batches) options.num_eval_batches = kSyntheticEvalBatches;
  } else if (options.data_name != recipe.data_name) {
    throw Error(
        fmt::format("{} cannot train on {}, whose images have another size; use --data_name synthetic or {}",
                    recipe.model, options.data_name, recipe.data_name));
  } else if (options.data_dir.empty()) {
    throw Error(fmt::format("--data_name {} needs --data_dir, the folder that holds it", options.data_name));
  }
  if (!options.saving.backbone_model_path.empty() && !recipe.detects)
    throw Error("--backbone_model_path is for ssd300; give this model --init_weights");
  if (options.ranks->rank() != 0) options.probes = ProbesOfOtherRanks(options.probes);
  return options;
}

DeviceChoice ChooseDeviceOfRank(const TrainOptions& options) {
  Ranks& ranks = *options.ranks;
  if (ranks.size() > 1 && options.device != "cpu") ChooseGpu(ranks.place().rank_on_host);
  DeviceChoice choice = ChooseDevice(options.device, options.precision);
  if (ranks.Max(choice.gpu ? 1 : 0) == 1 && !choice.gpu)
    throw Error("other ranks have a GPU, but " + choice.why_not_gpu + "; or give all --device cpu");
  if (options.precision != Precision::kFp32 && !choice.gpu) {
    throw Error(fmt::format("{} needs a GPU, but {}; the CPU computes only in --precision fp32",
                            NameOf(options.precision),
                            choice.why_not_gpu.empty() ? "--device is cpu" : choice.why_not_gpu));
  }
  if (ranks.size() > 1) LimitCpuThreads(ranks.place().cores);
  return choice;
}

// Returns what a resumed run must share with its checkpoint. The clock must start before the data is touched,
// so these are for the usual number of examples. Throws an Error for a flag that does not apply, before a log
// is created.
auto CheckpointSettings(const Recipe& recipe, Ruleset ruleset, int64_t batch_size,
                        const TrainOptions& options) {
  return SettingsOf(options,
                    ChooseHyperparameters(recipe, {ruleset, batch_size, recipe.train_examples}, options),
                    batch_size);
}

LogOptions WithLiveCheck(const TrainOptions& options) {
  LogOptions log = options.log;
  if (options.compliance_logging && !log.live_check)
    log.live_check = LiveCheck(compliance::ParseLiveMode(options.live_check),
                               {.name = log.file.empty() ? "log" : log.file});
  return log;
}

// Every rank takes the same way through it: whatever may end the run is agreed on first.
class Run {
 public:
  Run(const TrainOptions& options, const std::atomic<bool>& stop, std::FILE* progress)
      : recipe_(FindRecipe(options.model)),
        options_(WithDefaults(options, recipe_)),
        ranks_(*options.ranks),
        ruleset_(ChooseRuleset(FindModel(options.model), options.log.usage, options.log.ruleset)),
        device_(ChooseDeviceOfRank(options)),
        rank_batch_size_(
            options.batch_size.value_or(device_.gpu ? recipe_.gpu_batch_size : recipe_.batch_size)),
        batch_size_(rank_batch_size_ * ranks_.size()),
        stop_(stop),
        progress_(ranks_.rank() == 0 ? progress : nullptr),
        store_(options_, CheckpointSettings(recipe_, ruleset_, batch_size_, options_)),
        data_(MakeDataSet()),
        logger_(options.compliance_logging && ranks_.rank() == 0, options.model, WithLiveCheck(options)),
        graph_(BeginInitialization()) {}

  TrainResult Execute() {
    FinishInitialization();
    ranks_.Barrier();
    const auto started = Clock::now();
    try {
      Log(tag::kRunStart).ThrowIfFailed();
      ranks_.Barrier();
      TrainBlocks();
      ranks_.Barrier();
    } catch (const std::exception&) {
      Abandon();
      LogEnd("aborted");
      throw;
    }
    LogEnd(result_.stop_reason == StopReason::kReachedTarget ? "success" : "aborted");
    ranks_.Barrier();
    logger_.Close().status.ThrowIfFailed();
    SayStopReason(std::chrono::duration<double>(Clock::now() - started).count());
    probes_->Close(step_);
    if (probes_->has_empty_dump())
      progress_.Say("the dump is empty: no step and no pass that ran was one of those asked for");
    result_.backend->EndSteps();
    return std::move(result_);
  }

 private:
  uint64_t seed() const { return store_.start().seed; }

  std::unique_ptr<DataSet> MakeDataSet() const {
    if (options_.data_name != "synthetic") return recipe_.open_data(options_.data_dir);
    return SyntheticData(recipe_.image, recipe_.classes, recipe_.train_examples, recipe_.eval_examples,
                         seed());
  }

  models::Graph BeginInitialization() {
    LogSubmission(recipe_, ruleset_, options_.organisation, device_.gpu ? GpuName() : "");
    if (options_.compliance_logging && !ClearCaches(*data_, ranks_))
      progress_.Say("the data could not be evicted from memory, and the log says so");
    Log(tag::kInitStart);
    models::LogIfInRound(tag::kSeed, seed());
    Log(tag::kDataName, options_.data_name);
    return recipe_.build();
  }

  std::unique_ptr<Backend> MakeGpuBackend() {
    const auto slow = std::make_shared<std::vector<std::string>>();
    auto backend =
        MakeCudaBackend(graph_, rank_batch_size_,
                        {.precision = options_.precision,
                         .engine_cache = options_.engine_cache,
                         .on_no_tensor_cores = [slow](const std::string& pass) { slow->push_back(pass); }});
    if (!slow->empty()) {
      progress_.Say(
          fmt::format("warning: on this GPU, cuDNN has no tensor-core engine for {} of the convolution "
                      "passes, such as {}; "
                      "they will be slow, so try a newer cuDNN",
                      slow->size(), slow->front()));
    }
    return backend;
  }

  void FinishInitialization() {
    if (!device_.why_not_gpu.empty()) progress_.Say("using the CPU: " + device_.why_not_gpu);
    result_.backend = device_.gpu ? MakeGpuBackend() : MakeCpuBackend(graph_, rank_batch_size_);
    result_.backend->Join(ranks_);
    store_.Fill(*result_.backend, graph_);
    result_.steps = store_.start().steps;
    probes_ = std::make_unique<Probes>(options_.probes, *result_.backend, graph_, device_.gpu, result_.steps);
    progress_.Say(Describe());
    if (result_.steps > 0) {
      Log(tag::kInitCheckpointStep, result_.steps);
      progress_.Say(fmt::format("going on from the checkpoint after {} steps", result_.steps));
    } else if (options_.saving.resume) {
      progress_.Say("there is no checkpoint yet, so the run starts afresh");
    }
    const SavingOptions& saving = options_.saving;
    if (options_.data_name == "coco" && result_.steps == 0 && saving.backbone_model_path.empty() &&
        saving.init_weights.empty())
      progress_.Say(
          "warning: the backbone is random; an MLPerf result takes a pretrained one, through "
          "--backbone_model_path");
    PlanStep();
    Log(tag::kInitStop);
  }

  std::string Describe() const {
    return fmt::format("{}: {} parameters, {}, batch {}, seed {}, {}{}", recipe_.model,
                       fmt::group_digits(graph_.CountTrainedValues()), options_.data_name, batch_size_,
                       seed(), result_.backend->Describe(),
                       ranks_.size() > 1 ? fmt::format(" on each of {} ranks", ranks_.size()) : "");
  }

  void LoadData() {
    splits_ = data_->Load();
    if (batch_size_ > splits_.train.count) {
      throw Error(
          fmt::format("a batch of {} is more than the {} training images; choose a smaller --batch_size",
                      batch_size_, splits_.train.count));
    }
    store_.AddSetting("train_samples", std::to_string(splits_.train.count));
    hyperparameters_ = ChooseHyperparameters(recipe_, {ruleset_, batch_size_, splits_.train.count}, options_);
    const int64_t whole = splits_.eval.count;
    if (options_.num_eval_batches)
      splits_.eval.count = std::min(whole, *options_.num_eval_batches * batch_size_);
    can_reach_target_ = splits_.eval.count == whole && options_.data_name != "synthetic";
    models::LogIfInRound(tag::kTrainSamples, splits_.train.count);
    models::LogIfInRound(tag::kEvalSamples, splits_.eval.count);
  }

  // Only the schedule depends on the number of examples, so all else is planned before the clock starts.
  void PlanStep() {
    const Hyperparameters usual =
        ChooseHyperparameters(recipe_, {ruleset_, batch_size_, recipe_.train_examples}, options_);
    settings_ = {.momentum = static_cast<float>(usual.momentum),
                 .weight_decay = static_cast<float>(usual.weight_decay),
                 .seed = seed(),
                 .random_flips = recipe_.random_flips,
                 .log_every_n = options_.log_every_n,
                 .lars = usual.lars,
                 .decays_offsets = usual.decays_offsets,
                 .label_smoothing = static_cast<float>(usual.label_smoothing),
                 .first_step = result_.steps,
                 .loss_scale = store_.start().loss_scale,
                 .observer = probes_->observer()};
    step_ = result_.backend->PlanStepOnNoise(settings_);
    if (device_.gpu && ranks_.exchanges()) probes_->MarkDumpedSteps(step_);
    try {
      result_.backend->WarmUp(step_);
    } catch (const std::exception&) {
      Abandon();
      throw;
    }
  }

  void UseData() {
    total_steps_ =
        std::max<int64_t>(1, options_.num_batches.value_or(StepsForEpochs(hyperparameters_.epochs)));
    settings_.schedule = hyperparameters_.MakeSchedule(batch_size_, splits_.train.count, total_steps_);
    LogHyperparameters(
        {recipe_, ruleset_, hyperparameters_, settings_, splits_.train, rank_batch_size_, batch_size_});
    LogPrecision(ruleset_, options_.precision);
    FlushLog().ThrowIfFailed();
    result_.backend->UseData(step_, splits_.train, settings_.schedule);
    probes_->Join(step_, batch_size_, Describe());
  }

  void Abandon() {
    ranks_.ExpectAbort();
    result_.backend->Abandon();
  }

  int64_t StepsForEpochs(double epochs) const { return StepsFor(epochs, batch_size_, splits_.train.count); }
  int64_t EpochOf(int64_t step) const { return step * batch_size_ / splits_.train.count + 1; }
  int64_t NextEvaluation(int64_t steps) const {
    return std::min(total_steps_, hyperparameters_.NextEvaluation(steps, batch_size_, splits_.train.count));
  }

  // A block ends with an evaluation.
  void TrainBlocks() {
    LoadData();
    UseData();
    int64_t& steps = result_.steps;
    progress_.Begin(steps, total_steps_, batch_size_);
    Log(tag::kTrainLoop);
    // A checkpoint is saved before the evaluation of its step.
    if (steps > 0 && NextEvaluation(steps - 1) <= steps) Evaluate();
    while (steps < total_steps_ && ShouldContinue()) {
      const int64_t first = EpochOf(steps);
      const int64_t end = NextEvaluation(steps);
      Log(tag::kBlockStart, {{"first_epoch_num", first},
                             {"epoch_count", EpochOf(end - 1) - first + 1},
                             {"samples_count", samples()}});
      while (steps < end && ShouldContinue()) TrainEpoch(end);
      if (ShouldContinue()) Evaluate();
      Log(tag::kBlockStop, {{"first_epoch_num", first}, {"samples_count", samples()}}).ThrowIfFailed();
    }
  }

  // Trains one epoch, or as much of it as lies before the block's end.
  void TrainEpoch(int64_t block_end) {
    const int64_t epoch = EpochOf(result_.steps);
    const int64_t epoch_end = std::min(total_steps_, StepsForEpochs(static_cast<double>(epoch)));
    if (std::exchange(begun_epoch_, epoch) != epoch)
      Log(tag::kEpochStart, {{"epoch_num", epoch}, {"samples_count", samples()}}).ThrowIfFailed();
    progress_.BeginEpoch(epoch);
    while (result_.steps < std::min(epoch_end, block_end) && ShouldContinue()) {
      step_.Run();
      ++result_.steps;
      Observe(false);
      LogStatus().ThrowIfFailed();
      if (store_.IsDue(result_.steps)) store_.Save(*result_.backend, graph_, result_.steps);
    }
    result_.backend->FinishSteps();
    Observe(true);
    progress_.EraseBar();
    if (!ShouldContinue() || result_.steps == epoch_end)
      Log(tag::kEpochStop, {{"epoch_num", epoch}, {"samples_count", samples()}});
    store_.Save(*result_.backend, graph_, result_.steps);
  }

  void Observe(bool epoch_ended) {
    const StepResult latest = result_.backend->LatestStep();
    if (!std::isfinite(latest.loss)) result_.stop_reason = StopReason::kDiverged;
    progress_.Show(latest, epoch_ended);
  }

  void Evaluate() {
    const int64_t epoch = EpochOf(result_.steps - 1);
    // 0.5.0 numbers an evaluation by the whole epochs done; later rounds by the epoch that it ends.
    const int64_t number = FormatOf(ruleset_) == LineFormat::kV05 ? samples() / splits_.train.count : epoch;
    const Value::Object when = {{"epoch_num", number}, {"samples_count", samples()}};
    const auto started = Clock::now();
    Log(tag::kEvalStart, when);
    const std::optional<double> quality = MeasureQuality(*result_.backend, graph_, splits_, ranks_, stop_);
    Log(tag::kEvalStop, when);
    if (!quality) {
      result_.stop_reason = StopReason::kInterrupted;
      return;
    }
    result_.accuracy = *quality;
    Log(tag::kEvalSize, splits_.eval.count);
    Log(tag::kEvalAccuracy, *quality, when);
    if (recipe_.detects)
      Log(tag::kEvalIterationAccuracy, {{"iteration", result_.steps}, {"value", *quality}});
    Log(tag::kEvalTarget, hyperparameters_.target);
    probes_->NoteEvaluation(*quality, Clock::now() - started);
    progress_.Say(fmt::format("epoch {}  evaluation: {} {:.4f} on {} images", epoch,
                              recipe_.detects ? "mAP" : "accuracy", *quality,
                              fmt::group_digits(splits_.eval.count)));
    if (*quality < hyperparameters_.target) return;
    if (can_reach_target_) {
      result_.stop_reason = StopReason::kReachedTarget;
    } else {
      progress_.Say("the target counts only on all evaluation images of real data");
    }
  }

  // The ranks take the worst of their endings.
  bool ShouldContinue() {
    if (result_.stop_reason == StopReason::kMissedTarget && stop_)
      result_.stop_reason = StopReason::kInterrupted;
    result_.stop_reason = static_cast<StopReason>(ranks_.Max(static_cast<int64_t>(result_.stop_reason)));
    return result_.stop_reason == StopReason::kMissedTarget;
  }

  int64_t samples() const { return result_.steps * batch_size_; }

  void LogEnd(const char* status) {
    progress_.EraseBar();
    Log(tag::kRunStop, {{"status", status}, {"samples_count", samples()}});
    Log(tag::kRunFinal);
  }

  void SayStopReason(double seconds) {
    std::string what = fmt::format("aborted: missed the target of {}", hyperparameters_.target);
    if (result_.stop_reason == StopReason::kReachedTarget)
      what = fmt::format("success: reached the target of {}", hyperparameters_.target);
    if (result_.stop_reason == StopReason::kInterrupted) what = "aborted: interrupted";
    if (result_.stop_reason == StopReason::kDiverged) what = "aborted: the loss is not finite";
    progress_.Say(fmt::format("{} after {} steps and {:.1f} s", what, result_.steps, seconds));
  }

  const Recipe& recipe_;
  const TrainOptions options_;
  Ranks& ranks_;
  const Ruleset ruleset_;
  const DeviceChoice device_;
  const int64_t rank_batch_size_;
  const int64_t batch_size_;
  Hyperparameters hyperparameters_{};  // LoadData sets them, as they depend on the number of examples.
  const std::atomic<bool>& stop_;
  Progress progress_;
  RunStore store_;
  const std::unique_ptr<DataSet> data_;
  ScopedLogger logger_;
  const models::Graph graph_;
  Splits splits_{};
  bool can_reach_target_ = false;
  int64_t total_steps_ = 0;
  int64_t begun_epoch_ = 0;
  TrainResult result_;
  std::unique_ptr<Probes> probes_;
  StepSettings settings_;
  Plan step_;
};

}  // namespace

TrainResult Train(const TrainOptions& options, const std::atomic<bool>& stop, std::FILE* progress) {
  return Run(options, stop, progress).Execute();
}

}  // namespace mlcomply::runners
