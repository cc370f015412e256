#include "runners/data/data_set.h"

namespace mlcomply::runners {
namespace {

class Synthetic : public DataSet {
 public:
  explicit Synthetic(const Splits& splits) : splits_(splits) {}

  std::vector<std::string> files() const override { return {}; }
  Splits Load() override { return splits_; }

 private:
  const Splits splits_;
};

}  // namespace

std::unique_ptr<DataSet> SyntheticData(ImageShape shape, int64_t classes, int64_t train_count,
                                       int64_t eval_count, uint64_t run_seed) {
  const auto noise = [&](int64_t count, Purpose purpose) {
    Examples examples{count, shape.height, shape.width, shape.channels, classes, kNormalizationOfNoise};
    examples.synthetic_seed = SeedFor(run_seed, purpose);
    return examples;
  };
  return std::make_unique<Synthetic>(
      Splits{noise(train_count, Purpose::kSyntheticTrain), noise(eval_count, Purpose::kSyntheticEval)});
}

}  // namespace mlcomply::runners
