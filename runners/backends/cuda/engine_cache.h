#pragma once

#include <string>

namespace mlcomply::runners::cuda {

// The engines that earlier runs chose, in a folder with one small file for each choice. Ranks and runs may
// share it. Everything throws an Error on failure.
class EngineCache {
 public:
  // Without a folder it holds nothing. A choice counts only for the same `platform`.
  EngineCache(std::string folder, std::string platform);

  // The name is empty if there is none. The answer may be any text, so compare it with the names on offer.
  std::string Find(const std::string& problem) const;

  void Store(const std::string& problem, const std::string& engine) const;

 private:
  std::string PathOf(const std::string& problem) const;

  const std::string folder_;
  const std::string platform_;
};

}  // namespace mlcomply::runners::cuda
