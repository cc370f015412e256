// ImageNet as it is usually unpacked: train/ and val/, each with a folder of images for each class.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text/strings.h"
#include "runners/data/augmentation.h"
#include "runners/data/data_set.h"
#include "runners/data/image_file.h"
#include "runners/data/loader.h"

namespace mlcomply::runners {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kSide = 224;
constexpr int64_t kShorterSide = 256;  // An evaluation scales to it before the centre is cut out.
constexpr int64_t kClasses = 1000;
constexpr std::array kMeanLevels = {123.68F, 116.78F, 103.94F};
constexpr const char* kCure = "point --data_dir at a folder with train/CLASS/*.JPEG and val/CLASS/*.JPEG";

bool IsImage(const fs::directory_entry& entry) {
  const std::string extension = LowerCase(entry.path().extension().string());
  return extension == ".jpeg" || extension == ".jpg" || extension == ".png";
}

bool IsFolder(const fs::directory_entry& entry) {
  std::error_code ignored;
  return entry.is_directory(ignored);
}

// The names are in the order of their bytes, as torchvision numbers classes. Hidden ones are left out.
std::vector<std::string> NamesIn(const fs::path& folder, bool (*wanted)(const fs::directory_entry&)) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::string name = entry->path().filename();
    if (!name.starts_with('.') && wanted(*entry)) names.push_back(std::move(name));
  }
  if (error) throw Error(fmt::format("{}: {}; {}", folder.string(), error.message(), kCure));
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> ClassesIn(const fs::path& folder) {
  std::vector<std::string> classes = NamesIn(folder, IsFolder);
  if (!NamesIn(folder, IsImage).empty())
    throw Error(folder.string() +
                ": it holds images outside class folders; move each into the folder of its class");
  if (classes.empty() || std::ssize(classes) > kClasses)
    throw Error(fmt::format("{}: it has {} class folders, not 1 to {}; {}", folder.string(), classes.size(),
                            kClasses, kCure));
  return classes;
}

class Split : public ImageSource {
 public:
  Split(const fs::path& folder, const std::vector<std::string>& classes) {
    for (const std::string& name : ClassesIn(folder)) {
      const auto known = std::ranges::lower_bound(classes, name);
      if (known == classes.end() || *known != name)
        throw Error((folder / name).string() +
                    ": train has no class of that name; give both the same class folders");
      const std::vector<std::string> files = NamesIn(folder / name, IsImage);
      if (files.empty())
        throw Error((folder / name).string() + ": it holds no image; unpack the class into it");
      for (const std::string& file : files) paths_.push_back(folder / name / file);
      labels_.resize(paths_.size(), static_cast<int32_t>(known - classes.begin()));
    }
  }

  const std::vector<std::string>& paths() const { return paths_; }

  Examples examples() const {
    Examples all{std::ssize(paths_), kSide, kSide, 3, kClasses, {}};
    for (int channel = 0; channel < 3; ++channel) {
      all.normalization.mean[channel] = kMeanLevels[channel] / 255;
      all.normalization.deviation[channel] = 1.0F / 255;
    }
    all.source = this;
    return all;
  }

  void Read(int64_t example, std::optional<uint64_t> seed, Sample into) const override {
    constexpr Extent kSquare{kSide, kSide};
    *into.label = labels_[example];
    RandomStream random{seed.value_or(0)};
    const RgbImage rgb = ReadImage(paths_[example], [&](Extent whole) {
      return seed ? RandomCrop(whole, random) : Region{0, 0, whole};
    });
    if (seed) return Resize(rgb, kSquare, {0, 0, kSquare}, random.Below(2) == 1, into.pixels);
    const auto [width, height] = rgb.extent;
    const Extent scaled{width * kShorterSide / std::min(width, height),
                        height * kShorterSide / std::min(width, height)};
    const auto margin = [](int64_t side) { return std::lrint(static_cast<double>(side - kSide) / 2); };
    Resize(rgb, scaled, {margin(scaled.width), margin(scaled.height), kSquare}, false, into.pixels);
  }

 private:
  std::vector<std::string> paths_;
  std::vector<int32_t> labels_;
};

fs::path EvalFolder(const fs::path& folder) {
  std::error_code ignored;
  const bool long_name = !fs::exists(folder / "val", ignored) && fs::exists(folder / "validation", ignored);
  return folder / (long_name ? "validation" : "val");
}

class ImageNetFolders : public DataSet {
 public:
  explicit ImageNetFolders(const fs::path& folder)
      : classes_(ClassesIn(folder / "train")),
        train_(folder / "train", classes_),
        eval_(EvalFolder(folder), classes_) {}

  std::vector<std::string> files() const override {
    std::vector<std::string> all = train_.paths();
    all.insert(all.end(), eval_.paths().begin(), eval_.paths().end());
    return all;
  }

  Splits Load() override {
    Log(tag::kInputCropUsesBboxes, false);
    Log(tag::kInputDistortedCropMinObjectCovered, 0.0);
    Log(tag::kInputDistortedCropAreaRange, kCropAreas);
    Log(tag::kInputDistortedCropAspectRatioRange, kCropAspects);
    Log(tag::kInputDistortedCropMaxAttempts, kCropAttempts);
    Log(tag::kInputResize, {kSide, kSide});
    Log(tag::kInputResizeAspectPreserving, {{"min", kShorterSide}});
    Log(tag::kInputCentralCrop, {kSide, kSide});
    Log(tag::kInputMeanSubtraction, kMeanLevels);
    return {train_.examples(), eval_.examples()};
  }

 private:
  const std::vector<std::string> classes_;
  const Split train_;
  const Split eval_;
};

}  // namespace

std::unique_ptr<DataSet> ImageNet(const std::string& folder) {
  return std::make_unique<ImageNetFolders>(folder);
}

}  // namespace mlcomply::runners
