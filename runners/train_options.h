#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "logger/scoped_logger.h"
#include "runners/data/data_set.h"

namespace mlcomply::runners {

// The flags of `mlcomply-run train`. What is left empty comes from the model's recipe.
struct TrainOptions {
  std::string model{};
  bool compliance_logging = false;
  LogOptions log{};
  std::string live_check = "warn";  // Or "off", "abort".
  std::string organisation = "mlcomply";
  int64_t log_every_n = 100;
  std::string data_name{};
  std::string data_dir = kFashionMnistFolder;
  std::optional<int64_t> batch_size{};
  std::optional<double> num_epochs{};
  std::optional<int64_t> num_batches{};
  std::optional<int64_t> num_eval_batches{};
  std::optional<uint64_t> seed{};  // Drawn from the system's entropy if empty.
  std::string device = "auto";
  bool use_fp16 = false;
};

}  // namespace mlcomply::runners
