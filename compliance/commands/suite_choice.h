#pragma once

#include <vector>

#include "compliance/live/judge/source.h"
#include "compliance/suite/suite.h"

namespace mlcomply::compliance {

// BUILD has the table.
std::vector<const Suite*> AllSuites();

struct SuiteRequest {
  const Suite* suite;
  Request request;
};

// Gives each suite the operands that are its own. Throws an Error for an option with a value that is of none
// of those suites. A switch of that kind gets a notice, unless nobody would see that.
std::vector<SuiteRequest> ChooseSuites(const Request& request, Reply& reply, bool shows_notices);

// They are for the suite that --usage names, or else for all. Throws an Error if an option fits none.
LiveCheckers MakeLiveCheckers(const Request& request);

}  // namespace mlcomply::compliance
