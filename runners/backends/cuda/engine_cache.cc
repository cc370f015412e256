#include "runners/backends/cuda/engine_cache.h"

#include <algorithm>
#include <fstream>
#include <iomanip>

#include "base/files/new_file.h"
#include "base/files/output_file.h"

namespace mlcomply::runners::cuda {

EngineCache::EngineCache(std::string folder, std::string platform)
    : folder_(std::move(folder)), platform_(std::move(platform)) {
  if (!folder_.empty()) internal::MakeFolder(folder_);
}

std::string EngineCache::PathOf(const std::string& problem) const {
  std::string name = platform_ + " " + problem;
  std::ranges::replace_if(
      name, [](char c) { return c == ' ' || c == '/'; }, '_');
  return folder_ + "/" + name;
}

std::string EngineCache::Find(const std::string& problem) const {
  constexpr int kLongestName = 1000;
  std::string engine;
  if (!folder_.empty()) std::ifstream(PathOf(problem)) >> std::setw(kLongestName) >> engine;
  return engine;
}

void EngineCache::Store(const std::string& problem, const std::string& engine) const {
  if (!folder_.empty()) ReplaceFile(PathOf(problem), engine + "\n");
}

}  // namespace mlcomply::runners::cuda
