// These serve code that runs in every round. Log reports a tag that the round lacks as a mistake, and these
// skip it.
#pragma once

#include "logger/log.h"

namespace mlcomply::models {

inline void LogIfInRound(const Tag<void>& tag, CallSite site = CallSite::Here()) {
  if (LogsTag(tag)) Log(tag, {}, site);
}

template <class T>
void LogIfInRound(const Tag<T>& tag, const Argument<ValueTypeOf<T>()>& value,
                  CallSite site = CallSite::Here()) {
  if (LogsTag(tag)) Log(tag, value, {}, site);
}

}  // namespace mlcomply::models
