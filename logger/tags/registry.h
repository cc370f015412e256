// The tags and models known to this process. Every function is safe to call from any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logger/ruleset.h"
#include "logger/tags/tag.h"

namespace mlcomply {

struct Model {
  std::string name{};
  // The model runs this benchmark. If it is empty, the name is taken.
  std::string benchmark{};
  // It applies where the guard names no ruleset.
  Ruleset default_ruleset = {Usage::kTraining, {5, 1}};
  // 0.5.0 allows these tags besides those of `v05_benchmark`.
  std::vector<const TagInfo*> v05_tags{};
  // 0.5.0's lines carry this word of lower-case letters. If it is empty, the benchmark's letters are taken.
  std::string v05_benchmark{};

  bool HasV05Tag(std::string_view v05_name) const;
};

// Throws an Error if the name is empty or taken.
void RegisterModel(Model model);

// Throws an Error that lists the valid names. The model lives as long as the process.
const Model& FindModel(std::string_view name);

std::vector<const Model*> AllModels();

// Returns the ruleset meant by a usage and a round, either of which may be empty. Throws an Error.
Ruleset ChooseRuleset(const Model& model, std::string_view usage, std::string_view round);

std::span<const TagInfo* const> BuiltinTags();

// The tags of MLPerf Inference that the checker reads. Only LoadGen writes them, so FindTag passes over them.
std::span<const TagInfo* const> LoadGenTags();

// Returns an equal tag that lives as long as the process.
const TagInfo& Lasting(const TagInfo& tag);

// Returns the first built-in tag of that name in that format, or null.
const TagInfo* FindTag(std::string_view name, LineFormat format);

}  // namespace mlcomply
