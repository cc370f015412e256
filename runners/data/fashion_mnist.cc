// Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research (2017).
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "runners/data/data_set.h"
#include "runners/data/idx.h"

namespace mlcomply::runners {
namespace {

constexpr int64_t kSide = 28;
constexpr int64_t kClasses = 10;
// These are the mean and the deviation of the training images.
constexpr Normalization kNormalization = Normalization::Alike(0.2860F, 0.3530F);

constexpr const char* kCure =
    "install Debian's dataset-fashion-mnist again, or point --data_dir at the four Fashion-MNIST files";

std::string Locate(const std::string& folder, const std::string& name) {
  const std::string path = (std::filesystem::path(folder) / name).string();
  std::error_code ignored;
  for (const std::string& candidate : {path + ".gz", path}) {
    if (std::filesystem::exists(candidate, ignored)) return candidate;
  }
  throw Error(fmt::format("{}.gz: there is no such file; {}", path, kCure));
}

class Split {
 public:
  Split(const std::string& folder, const std::string& prefix)
      : images_path_(Locate(folder, prefix + "-images-idx3-ubyte")),
        labels_path_(Locate(folder, prefix + "-labels-idx1-ubyte")) {}

  const std::string& images_path() const { return images_path_; }
  const std::string& labels_path() const { return labels_path_; }

  Examples Load() {
    images_ = ReadIdx(images_path_);
    const int64_t count = images_.dims[0];
    if (count == 0 || images_.dims != std::vector{count, kSide, kSide}) {
      throw Error(fmt::format("{}: it holds an array of {}, not 28x28 images", images_path_,
                              fmt::join(images_.dims, "x")));
    }
    const IdxArray labels = ReadIdx(labels_path_);
    if (labels.dims != std::vector{count}) {
      throw Error(fmt::format("{}: it holds an array of {}, not one label for each of the {} images",
                              labels_path_, fmt::join(labels.dims, "x"), count));
    }
    if (const auto largest = std::ranges::max_element(labels.values); *largest >= kClasses) {
      throw Error(fmt::format("{}: label {} is {}, but the classes are 0 to 9", labels_path_,
                              largest - labels.values.begin() + 1, *largest));
    }
    labels_.assign(labels.values.begin(), labels.values.end());
    return {count, kSide, kSide, 1, kClasses, kNormalization, images_.values.data(), labels_.data()};
  }

 private:
  const std::string images_path_;
  const std::string labels_path_;
  IdxArray images_;
  std::vector<int32_t> labels_;
};

class FashionMnistFiles : public DataSet {
 public:
  explicit FashionMnistFiles(const std::string& folder) : train_(folder, "train"), eval_(folder, "t10k") {}

  std::vector<std::string> files() const override {
    return {train_.images_path(), train_.labels_path(), eval_.images_path(), eval_.labels_path()};
  }

  Splits Load() override {
    try {
      return {train_.Load(), eval_.Load()};
    } catch (const Error& error) {
      throw Error(fmt::format("{}; {}", error.what(), kCure));
    }
  }

 private:
  Split train_;
  Split eval_;
};

}  // namespace

std::unique_ptr<DataSet> FashionMnist(const std::string& folder) {
  return std::make_unique<FashionMnistFiles>(folder);
}

}  // namespace mlcomply::runners
