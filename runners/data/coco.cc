// COCO 2017 (Lin et al., 2014) as it is unpacked: annotations/, train2017/ and val2017/.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "runners/data/augmentation.h"
#include "runners/data/data_set.h"
#include "runners/data/image_file.h"
#include "runners/data/loader.h"

namespace mlcomply::runners {
namespace {

namespace fs = std::filesystem;

constexpr Extent kSquare{300, 300};
constexpr int64_t kCategories = 80;
constexpr Normalization kNormalization{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};
constexpr const char* kCure = "point --data_dir at a folder with COCO's annotations, train2017 and val2017";

// Leaves out crowds, and boxes that cover nothing of the image.
std::vector<Object> ObjectsToLearn(const AnnotatedImage& image) {
  const auto share = [](double pixels, int64_t side) {
    return static_cast<float>(std::clamp(pixels / static_cast<double>(side), 0.0, 1.0));
  };
  std::vector<Object> objects;
  for (const auto& [place, label, crowd] : image.annotations) {
    const models::Box box{share(place.left, image.width), share(place.top, image.height),
                          share(place.left + place.width, image.width),
                          share(place.top + place.height, image.height)};
    if (!crowd && box.width() > 1e-6F && box.height() > 1e-6F) objects.push_back({box, label});
  }
  return objects;
}

class Split : public ImageSource {
 public:
  Split(const fs::path& root, const std::string& name)
      : json_(root / "annotations" / ("instances_" + name + ".json")), folder_(root / name) {
    for (const fs::path& path : {json_, folder_}) {
      if (std::error_code ignored; !fs::exists(path, ignored))
        throw Error(fmt::format("{}: it does not exist; {}", path.string(), kCure));
    }
  }

  void AppendFiles(std::vector<std::string>& files) const {
    files.push_back(json_);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
  }

  Examples Load(bool for_training) {
    all_ = ReadAnnotations(json_);
    if (std::ssize(all_.category_ids) > kCategories)
      Refuse(fmt::format("it has {} categories, and the model {}", all_.category_ids.size(), kCategories));
    if (for_training)
      std::erase_if(all_.images, [](const AnnotatedImage& image) { return ObjectsToLearn(image).empty(); });
    if (all_.images.empty()) Refuse("no image has a box to learn from");
    for (const AnnotatedImage& image : all_.images) {
      if (for_training && std::ssize(ObjectsToLearn(image)) > Objects::kMost)
        Refuse(fmt::format("image {} has more boxes than the limit of {}", image.id, Objects::kMost));
    }
    Examples examples{std::ssize(all_.images), kSquare.height, kSquare.width, 3,
                      kCategories + 1,         kNormalization};
    examples.source = this;
    return examples;
  }

  const Annotations& annotations() const { return all_; }

  [[noreturn]] void Refuse(const std::string& cause) const {
    throw Error(fmt::format("{}: {}; correct it, or {}", json_.string(), cause, kCure));
  }

  void Read(int64_t example, std::optional<uint64_t> seed, Sample into) const override {
    const AnnotatedImage& image = all_.images[example];
    std::vector<Object> objects = seed ? ObjectsToLearn(image) : std::vector<Object>();
    RandomStream random{seed.value_or(0)};
    const RgbImage rgb = ReadImage(folder_ / image.file, [&](Extent whole) {
      if (whole.width != image.width || whole.height != image.height) {
        throw Error(fmt::format("it has {}x{} pixels, but its annotations are for {}x{}", whole.width,
                                whole.height, image.width, image.height));
      }
      return seed ? CropAroundObjects(whole, objects, random) : Region{0, 0, whole};
    });
    const bool flipped = seed && random.Below(2) == 1;
    Resize(rgb, kSquare, {0, 0, kSquare}, flipped, into.pixels);
    if (seed) JitterColours({into.pixels, 3 * kSquare.width * kSquare.height}, random);
    *into.label = 0;
    into.objects->count = 0;
    for (auto [box, label] : objects) {
      if (flipped) box = {1 - box.right, box.top, 1 - box.left, box.bottom};
      into.objects->each[into.objects->count++] = {box, label};
    }
  }

 private:
  const fs::path json_;
  const fs::path folder_;
  Annotations all_;
};

class CocoFolders : public DataSet {
 public:
  explicit CocoFolders(const fs::path& root) : train_(root, "train2017"), eval_(root, "val2017") {}

  std::vector<std::string> files() const override {
    std::vector<std::string> all;
    train_.AppendFiles(all);
    eval_.AppendFiles(all);
    return all;
  }

  Splits Load() override {
    Splits splits{train_.Load(true), eval_.Load(false)};
    if (train_.annotations().category_ids != eval_.annotations().category_ids)
      eval_.Refuse("its categories are not those of the training set");
    splits.truth = eval_.annotations().images;
    return splits;
  }

 private:
  Split train_;
  Split eval_;
};

}  // namespace

std::unique_ptr<DataSet> Coco(const std::string& folder) { return std::make_unique<CocoFolders>(folder); }

}  // namespace mlcomply::runners
