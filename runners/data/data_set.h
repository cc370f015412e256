#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "logger/helpers.h"
#include "runners/data/annotations.h"
#include "runners/executor/arithmetic/examples.h"

namespace mlcomply::runners {

struct Splits {
  Examples train;
  Examples eval;
  std::span<const AnnotatedImage> truth{};  // A detector's real data has an entry for each evaluation image.
};

// Making a data set reads none of it, so that the run's clock can start first.
class DataSet {
 public:
  DataSet() = default;
  DataSet(const DataSet&) = delete;
  DataSet& operator=(const DataSet&) = delete;
  virtual ~DataSet() = default;

  virtual std::vector<std::string> files() const = 0;

  // Throws an Error that names the file, the cause and the cure. The data set owns the examples' memory.
  virtual Splits Load() = 0;
};

inline constexpr const char* kFashionMnistFolder = "/usr/share/datasets/fashion-mnist";

// Throws an Error if one of the four files is not in the folder, with or without ".gz".
std::unique_ptr<DataSet> FashionMnist(const std::string& folder);

// These throw an Error if the folder is not laid out as docs/training.md says.
std::unique_ptr<DataSet> ImageNet(const std::string& folder);
std::unique_ptr<DataSet> Coco(const std::string& folder);

// Makes uniform noise with random labels and boxes.
std::unique_ptr<DataSet> SyntheticData(ImageShape shape, int64_t classes, int64_t train_count,
                                       int64_t eval_count, uint64_t run_seed);

}  // namespace mlcomply::runners
