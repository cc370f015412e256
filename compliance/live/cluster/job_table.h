// Shows the rows of `watch`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compliance/live/cluster/watched_job.h"

namespace mlcomply::compliance {

// On a terminal it redraws one table. Otherwise it prints the rows that have changed.
class JobTable {
 public:
  JobTable(bool json, bool redraws) : json_(json), redraws_(redraws && !json) {}

  void Show(const std::vector<JobRow>& rows, bool last);

  // Writes to standard error, above a table that is redrawn.
  void Say(const std::string& text);

 private:
  void Erase();

  const bool json_;
  const bool redraws_;
  size_t drawn_lines_ = 0;
  std::map<std::string, std::string> printed_;
};

}  // namespace mlcomply::compliance
