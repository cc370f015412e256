// Waits for the verdict on one growing file.
#pragma once

#include <optional>

#include "compliance/live/judge/live_job.h"

namespace mlcomply::compliance {

struct Patience {
  double settling_seconds = 2;  // A file whose runs all pass is taken to be whole after so long.
  std::optional<double>
      idle_seconds{};  // The wait ends once the file is silent for so long, whatever it holds.
};

// Returns when a setting dooms the job, with true, or when the file seems to be whole. A failure that the job
// may outlive, such as a missed target, ends the wait only after a minute of silence. Throws an Error if the
// file cannot be read, or has no record.
bool Follow(LiveJob& job, Source& source, const Patience& patience,
            const std::function<void(const std::string&)>& on_notice);

}  // namespace mlcomply::compliance
