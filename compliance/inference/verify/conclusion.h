#pragma once

#include <string>

#include "compliance/inference/verify/verifiers.h"

namespace mlcomply::compliance::inference {

// The official checker looks for this line.
inline constexpr std::string_view kTestPass = "TEST PASS";

// Ends the text with the verdict. The failure is empty for a pass.
inline Verification Conclude(std::string text, std::string failure) {
  return {std::move(text.append(failure.empty() ? kTestPass : "TEST FAIL").append("\n")), std::move(failure)};
}

}  // namespace mlcomply::compliance::inference
