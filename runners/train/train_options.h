#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "logger/scoped_logger.h"
#include "runners/executor/plan.h"
#include "runners/executor/precision.h"
#include "runners/executor/ranks/ranks.h"

namespace mlcomply::runners {

// What takes the place of a recipe's figures.
struct HyperparameterOverrides {
  std::string optimizer{};  // It is "sgd" or "lars".
  std::optional<double> learning_rate{};
  std::optional<double> warmup_epochs{};
  std::vector<double> decay_epochs{};
  std::optional<double> momentum{};
  std::optional<double> weight_decay{};
  std::optional<double> label_smoothing{};
  std::optional<int64_t> eval_every{};
  std::optional<int64_t> eval_offset{};
};

struct SavingOptions {
  std::string train_dir{};
  std::optional<int64_t> save_model_steps{};
  bool resume = false;
  std::string init_weights{};
  std::string backbone_model_path{};
};

struct ProbeOptions {
  std::string summary_dir{};
  int64_t save_summaries_steps = 100;
  int summary_verbosity = 1;
  std::string dump_dir{};
  std::string dump_format = "both";  // The others are "text" and "binary".
  std::string dump_passes = "both";  // The others are "forward" and "backward".
  std::string dump_steps{};          // Empty means the run's first step.
  std::vector<std::string> dump_operators{};
  bool dump_inputs = false;
  bool another_rank_dumps = false;
  std::function<void(const Plan&)> show_plan{};
};

// The flags of `mlcomply-run train`. What is left empty comes from the model's recipe.
struct TrainOptions {
  std::string model{};
  bool compliance_logging = false;
  LogOptions log{};
  std::string live_check = "warn";  // The others are "off" and "abort".
  std::string organisation = "mlcomply";
  int64_t log_every_n = 100;
  std::string data_name{};
  std::string data_dir{};
  std::optional<int64_t> batch_size{};  // This is the batch of one rank.
  std::optional<double> num_epochs{};
  std::optional<int64_t> num_batches{};
  std::optional<int64_t> num_eval_batches{};
  std::optional<uint64_t> seed{};  // If it is empty, one is drawn from the system's entropy.
  std::string device = "auto";
  Precision precision = Precision::kFp32;
  std::string engine_cache{};
  HyperparameterOverrides hyperparameters{};
  SavingOptions saving{};
  ProbeOptions probes{};
  Ranks* ranks = &Ranks::Alone();  // Only rank 0 reads weights, and writes anything.
};

}  // namespace mlcomply::runners
