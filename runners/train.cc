#include "runners/train.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <random>

#include "compliance/live/live_check.h"
#include "logger/tags/registry.h"
#include "runners/cpu/cpu_backend.h"
#include "runners/device_choice.h"
#include "runners/progress.h"
#include "runners/recipes.h"
#include "runners/run_records.h"

namespace mlcomply::runners {
namespace {

// Noise teaches nothing, so a synthetic run is short unless asked otherwise.
constexpr int64_t kSyntheticBatches = 100;
constexpr int64_t kSyntheticEvalBatches = 10;

// Fills in what the flags leave open, and refuses what cannot work before a log is created.
TrainOptions Completed(TrainOptions options, const Recipe& recipe) {
  if (options.data_name.empty()) options.data_name = recipe.data_name;
  if (options.data_name == "synthetic") {
    if (!options.num_batches && !options.num_epochs) options.num_batches = kSyntheticBatches;
    if (!options.num_eval_batches) options.num_eval_batches = kSyntheticEvalBatches;
  } else if (options.data_name != recipe.data_name) {
    throw Error(fmt::format("{} cannot train on {}, whose images have another size; use --data_name {}",
                            recipe.model, options.data_name, recipe.data_name));
  }
  return options;
}

DeviceChoice ChooseFor(const TrainOptions& options) {
  DeviceChoice choice = ChooseDevice(options.device);
  if (options.use_fp16 && !choice.gpu) {
    throw Error("--use_fp16 needs a GPU, but " +
                (choice.why_not_gpu.empty() ? "--device is cpu" : choice.why_not_gpu));
  }
  return choice;
}

LogOptions WithLiveCheck(const TrainOptions& options) {
  LogOptions log = options.log;
  if (options.compliance_logging && !log.live_check)
    log.live_check = LiveCheck(compliance::ParseLiveMode(options.live_check),
                               {.name = log.file.empty() ? "log" : log.file});
  return log;
}

class Run {
 public:
  Run(const TrainOptions& options, const std::atomic<bool>& stop, std::FILE* progress)
      : recipe_(FindRecipe(options.model)),
        options_(Completed(options, recipe_)),
        ruleset_(ChooseRuleset(FindModel(options.model), options.log.usage, options.log.ruleset)),
        device_(ChooseFor(options)),
        batch_size_(options.batch_size.value_or(device_.gpu ? recipe_.gpu_batch_size : recipe_.batch_size)),
        seed_(options.seed ? *options.seed : std::random_device()()),
        target_(recipe_.target(ruleset_)),
        stop_(stop),
        progress_(progress),
        data_(MakeDataSet()),
        logger_(options.compliance_logging, options.model, WithLiveCheck(options)) {}

  TrainResult Execute() {
    Prepare();
    const auto started = std::chrono::steady_clock::now();
    try {
      Log(tag::kRunStart).ThrowIfFailed();
      TrainEpochs();
    } catch (const std::exception&) {
      LogEnd("aborted");
      throw;
    }
    LogEnd(result_.ending == Ending::kReachedTarget ? "success" : "aborted");
    logger_.Close().status.ThrowIfFailed();
    SayEnding(std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    return std::move(result_);
  }

 private:
  std::unique_ptr<DataSet> MakeDataSet() const {
    if (options_.data_name != "synthetic") return FashionMnist(options_.data_dir);
    return SyntheticData(recipe_.image, recipe_.classes, recipe_.train_examples, recipe_.eval_examples,
                         seed_);
  }

  void Prepare() {
    LogSubmission(recipe_, options_.organisation, device_.gpu ? GpuName() : "");
    if (!ClearCaches(*data_)) progress_.Say("the data could not be evicted from memory, and the log says so");
    Log(tag::kInitStart);
    Log(tag::kSeed, seed_);
    Log(tag::kDataName, options_.data_name);
    const models::Graph graph = recipe_.build();
    if (!device_.why_not_gpu.empty()) progress_.Say("using the CPU: " + device_.why_not_gpu);
    result_.backend = device_.gpu ? MakeCudaBackend(graph, batch_size_, options_.use_fp16)
                                  : MakeCpuBackend(graph, batch_size_);
    Initialize(*result_.backend, graph, seed_);
    progress_.Say(fmt::format("{}: {} parameters, {}, batch {}, seed {}, {}", recipe_.model,
                              fmt::group_digits(graph.CountTrainedValues()), options_.data_name, batch_size_,
                              seed_, result_.backend->Describe()));
    Log(tag::kInitStop);
  }

  void LoadData() {
    splits_ = data_->Load();
    if (batch_size_ > splits_.train.count) {
      throw Error(
          fmt::format("a batch of {} is more than the {} training images; choose a smaller --batch_size",
                      batch_size_, splits_.train.count));
    }
    const int64_t whole = splits_.eval.count;
    if (options_.num_eval_batches)
      splits_.eval.count = std::min(whole, *options_.num_eval_batches * batch_size_);
    can_reach_target_ = splits_.eval.count == whole && options_.data_name != "synthetic";
    Log(tag::kTrainSamples, splits_.train.count);
    Log(tag::kEvalSamples, splits_.eval.count);
  }

  int64_t StepsForEpochs(double epochs) const { return StepsFor(epochs, batch_size_, splits_.train.count); }

  void TrainEpochs() {
    LoadData();
    const int64_t total_steps = std::max<int64_t>(
        1, options_.num_batches.value_or(StepsForEpochs(options_.num_epochs.value_or(recipe_.epochs))));
    const StepSettings settings{recipe_.MakeSchedule(batch_size_, splits_.train.count, total_steps),
                                static_cast<float>(recipe_.momentum),
                                static_cast<float>(recipe_.weight_decay),
                                seed_,
                                recipe_.random_flips,
                                options_.log_every_n};
    LogHyperparameters(recipe_, ruleset_, batch_size_, settings);
    FlushLog().ThrowIfFailed();
    const Plan step = result_.backend->PlanStep(splits_.train, settings);
    progress_.Begin(total_steps, batch_size_);
    Log(tag::kEvalOffset, 0);
    Log(tag::kTrainLoop);
    for (int64_t epoch = 1; result_.steps < total_steps && GoesOn(); ++epoch) {
      Log(tag::kBlockStart, {{"first_epoch_num", epoch}, {"epoch_count", 1}, {"samples_count", samples()}});
      TrainEpoch(step, epoch, std::min(total_steps, StepsForEpochs(static_cast<double>(epoch))));
      if (GoesOn()) Evaluate(epoch);
      Log(tag::kBlockStop, {{"first_epoch_num", epoch}, {"samples_count", samples()}}).ThrowIfFailed();
    }
  }

  void TrainEpoch(const Plan& step, int64_t epoch, int64_t end_step) {
    Log(tag::kEpochStart, {{"epoch_num", epoch}, {"samples_count", samples()}}).ThrowIfFailed();
    progress_.BeginEpoch(epoch);
    while (result_.steps < end_step && GoesOn()) {
      step.Run();
      ++result_.steps;
      Observe(false);
      LogStatus().ThrowIfFailed();
    }
    result_.backend->FinishSteps();
    Observe(true);
    progress_.EraseBar();
    Log(tag::kEpochStop, {{"epoch_num", epoch}, {"samples_count", samples()}});
  }

  void Observe(bool epoch_ended) {
    const StepResult latest = result_.backend->LatestStep();
    if (!std::isfinite(latest.loss)) result_.ending = Ending::kDiverged;
    progress_.Show(latest, epoch_ended);
  }

  void Evaluate(int64_t epoch) {
    // 0.5.0 numbers an evaluation by the whole epochs done; later rounds by the epoch that it ends.
    const int64_t number = FormatOf(ruleset_) == LineFormat::kV05 ? samples() / splits_.train.count : epoch;
    const Value::Object when = {{"epoch_num", number}, {"samples_count", samples()}};
    const Examples& eval = splits_.eval;
    Log(tag::kEvalStart, when);
    const std::optional<int64_t> correct = result_.backend->CountCorrect(eval, stop_);
    Log(tag::kEvalStop, when);
    if (!correct) {
      result_.ending = Ending::kInterrupted;
      return;
    }
    result_.accuracy = static_cast<double>(*correct) / static_cast<double>(eval.count);
    Log(tag::kEvalSize, eval.count);
    Log(tag::kEvalAccuracy, result_.accuracy, when);
    Log(tag::kEvalTarget, target_);
    progress_.Say(fmt::format("epoch {}  evaluation: accuracy {:.4f} on {} images", epoch, result_.accuracy,
                              fmt::group_digits(eval.count)));
    if (result_.accuracy < target_) return;
    if (can_reach_target_) {
      result_.ending = Ending::kReachedTarget;
    } else {
      progress_.Say("the target counts only on all evaluation images of real data");
    }
  }

  bool GoesOn() {
    if (result_.ending == Ending::kMissedTarget && stop_) result_.ending = Ending::kInterrupted;
    return result_.ending == Ending::kMissedTarget;
  }

  int64_t samples() const { return result_.steps * batch_size_; }

  void LogEnd(const char* status) {
    progress_.EraseBar();
    Log(tag::kRunStop, {{"status", status}, {"samples_count", samples()}});
    Log(tag::kRunFinal);
  }

  void SayEnding(double seconds) {
    std::string what = fmt::format("aborted: missed the target of {}", target_);
    if (result_.ending == Ending::kReachedTarget)
      what = fmt::format("success: reached the target of {}", target_);
    if (result_.ending == Ending::kInterrupted) what = "aborted: interrupted";
    if (result_.ending == Ending::kDiverged) what = "aborted: the loss is not finite";
    progress_.Say(fmt::format("{} after {} steps and {:.1f} s", what, result_.steps, seconds));
  }

  const Recipe& recipe_;
  const TrainOptions options_;
  const Ruleset ruleset_;
  const DeviceChoice device_;
  const int64_t batch_size_;
  const uint64_t seed_;
  const double target_;
  const std::atomic<bool>& stop_;
  Progress progress_;
  const std::unique_ptr<DataSet> data_;
  ScopedLogger logger_;
  Splits splits_{};
  bool can_reach_target_ = false;
  TrainResult result_;
};

}  // namespace

TrainResult Train(const TrainOptions& options, const std::atomic<bool>& stop, std::FILE* progress) {
  return Run(options, stop, progress).Execute();
}

}  // namespace mlcomply::runners
