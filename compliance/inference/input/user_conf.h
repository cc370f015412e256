// A user.conf, read as LoadGen's FromConfig reads it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compliance/inference/rules/scenario.h"

namespace mlcomply::compliance::inference {

struct UserConf {
  struct Setting {
    double value;
    int64_t line;
  };
  struct DroppedLine {
    int64_t line;
    std::string text;
    std::string cause;
    std::string cure;
    bool spoils_file = false;  // LoadGen then applies none of the file.
  };

  // Returns the line that LoadGen would apply, or null.
  const Setting* Find(std::string_view model, Scenario scenario, std::string_view key) const;

  std::map<std::string, Setting> settings{};  // They are by MODEL.SCENARIO.KEY.
  std::vector<DroppedLine> dropped{};         // It has the first 20.
};

UserConf ParseUserConf(std::string_view text);

}  // namespace mlcomply::compliance::inference
