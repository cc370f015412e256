#include "logger/tags/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <mutex>

#include "base/status.h"
#include "base/text/strings.h"
#include "logger/process.h"
#include "logger/tags/loadgen_tags.h"
#include "logger/tags/tags.h"
#include "logger/tags/v05_tag_sets.h"

namespace mlcomply {
namespace {

constexpr auto kBuiltinTags = std::to_array<const TagInfo*>({
#define MLCOMPLY_TAG(constant, ...) &tag::constant,
#include "logger/tags/builtin_tags.def"
#undef MLCOMPLY_TAG
});

constexpr auto kLoadGenTags = std::to_array<const TagInfo*>({
#define MLCOMPLY_TAG(constant, ...) &tag::constant,
#include "logger/tags/loadgen_tags.def"
#undef MLCOMPLY_TAG
});

bool IsLowerCaseLetter(char c) { return c >= 'a' && c <= 'z'; }

Model Completed(Model model) {
  if (model.benchmark.empty()) model.benchmark = model.name;
  if (model.v05_benchmark.empty()) {
    model.v05_benchmark = LowerCase(model.benchmark);
    std::erase_if(model.v05_benchmark, [](char c) { return !IsLowerCaseLetter(c); });
  }
  for (const auto& tags : {CommonV05Tags(), OwnV05Tags(model.v05_benchmark)}) {
    model.v05_tags.insert(model.v05_tags.end(), tags.begin(), tags.end());
  }
  return model;
}

std::deque<Model> BuiltinModels() {
  std::deque<Model> models;
  const auto add = [&](Ruleset ruleset, std::initializer_list<const char*> names) {
    for (const char* name : names) models.push_back(Completed({.name = name, .default_ruleset = ruleset}));
  };
  const Ruleset v05{Usage::kTraining, {0, 5}};
  models.push_back(Completed({.name = "resnet50_v1.5", .benchmark = "resnet", .default_ruleset = v05}));
  models.push_back(Completed({.name = "ssd300", .benchmark = "ssd", .default_ruleset = v05}));
  models.push_back(Completed(
      {.name = "fashion_resnet", .default_ruleset = {Usage::kDemo, {1, 0}}, .v05_benchmark = "resnet"}));
  add(v05, {"gnmt", "maskrcnn", "minigo", "ncf", "resnet", "ssd", "transformer"});
  add({Usage::kTraining, {2, 1}}, {"dlrm"});
  add({Usage::kTraining, {3, 1}}, {"rnnt"});
  add({Usage::kTraining, {4, 0}}, {"unet3d"});
  add({Usage::kTraining, {4, 1}}, {"gnn", "gpt3"});
  add({Usage::kTraining, {5, 0}}, {"bert", "stable_diffusion"});
  add({Usage::kTraining, {5, 1}}, {"retinanet", "rgat"});
  add({Usage::kTraining, {6, 0}}, {"dlrm_dcnv2", "llama31_405b"});
  add({Usage::kTraining, {6, 1}}, {"deepseekv3_671b", "dlrmv4", "flux1", "gpt_oss_20b", "llama2_70b_lora",
                                   "llama31_8b", "qwen35_397b_grpo"});
  add({Usage::kHpc, {3, 0}}, {"cosmoflow", "deepcam", "oc20", "openfold"});
  return models;
}

struct Models {
  std::deque<Model> all = BuiltinModels();
};

// It is never destroyed: a logger may still be writing while the process exits.
Models& TheModels() {
  static auto* models = new Models;
  return *models;
}

}  // namespace

bool Model::HasV05Tag(std::string_view v05_name) const {
  return std::ranges::any_of(v05_tags, [&](const TagInfo* tag) { return tag->v05_name == v05_name; });
}

void RegisterModel(Model model) {
  model = Completed(std::move(model));
  if (model.name.empty()) throw Error("a model needs a name");
  if (model.v05_benchmark.empty() || !std::ranges::all_of(model.v05_benchmark, IsLowerCaseLetter)) {
    throw Error(fmt::format("model '{}': set v05_benchmark to a word of the letters a to z", model.name));
  }
  if (std::ranges::count(model.v05_tags, nullptr) > 0) {
    throw Error(fmt::format("model '{}': v05_tags holds a null pointer", model.name));
  }
  if (!Exists(model.default_ruleset)) {
    throw Error(
        fmt::format("model '{}': there is no ruleset {}", model.name, ToString(model.default_ruleset)));
  }
  for (const TagInfo*& tag : model.v05_tags) tag = &Lasting(*tag);
  Models& models = TheModels();
  const std::scoped_lock lock(internal::RegistryMutex());
  if (std::ranges::count(models.all, model.name, &Model::name) > 0) {
    throw Error(fmt::format("model '{}' is already registered; choose another name", model.name));
  }
  models.all.push_back(std::move(model));
}

std::vector<const Model*> AllModels() {
  Models& models = TheModels();
  const std::scoped_lock lock(internal::RegistryMutex());
  std::vector<const Model*> all;
  all.reserve(models.all.size());
  for (const Model& model : models.all) all.push_back(&model);
  return all;
}

const Model& FindModel(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Model* model : AllModels()) {
    if (model->name == name) return *model;
    names.push_back(model->name);
  }
  throw Error(fmt::format("unknown model '{}'; choose one of: {}", name, fmt::join(names, ", ")));
}

Ruleset ChooseRuleset(const Model& model, std::string_view usage, std::string_view round) {
  const Ruleset usual = model.default_ruleset;
  const Usage chosen = usage.empty() ? usual.usage : ParseUsage(usage);
  if (round.empty()) return chosen == usual.usage ? usual : LatestRuleset(chosen);
  const bool of_another_usage = usage.empty() && !Exists({chosen, ParseRound(round).value_or(Round())});
  return ParseRuleset(of_another_usage ? Usage::kTraining : chosen, round);
}

std::span<const TagInfo* const> BuiltinTags() { return kBuiltinTags; }
std::span<const TagInfo* const> LoadGenTags() { return kLoadGenTags; }

const TagInfo& Lasting(const TagInfo& tag) {
  if (tag.lasting != nullptr) return *tag.lasting;
  using Key = std::tuple<std::string_view, std::string_view, Kind, V05Shape, Delivery>;
  struct Copies {
    std::deque<std::string> names;
    std::map<Key, TagInfo> tags;
  };
  static auto& copies = *new Copies;
  const auto key_of = [](const TagInfo& of) {
    return Key(of.name, of.v05_name, of.kind, of.v05_shape, of.delivery);
  };
  const std::scoped_lock lock(internal::RegistryMutex());
  if (const auto known = copies.tags.find(key_of(tag)); known != copies.tags.end()) return known->second;
  TagInfo copy = tag;
  copy.name = copies.names.emplace_back(tag.name);
  copy.v05_name = copies.names.emplace_back(tag.v05_name);
  return copies.tags.emplace(key_of(copy), copy).first->second;
}

const TagInfo* FindTag(std::string_view name, LineFormat format) {
  if (name.empty()) return nullptr;
  const auto* const found =
      std::ranges::find_if(kBuiltinTags, [&](const TagInfo* tag) { return tag->NameIn(format) == name; });
  return found == kBuiltinTags.end() ? nullptr : *found;
}

}  // namespace mlcomply
