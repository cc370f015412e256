#pragma once

#include <cstdint>
#include <memory>

#include "logger/argument.h"

namespace mlcomply {
namespace internal {
class HostRing;
}  // namespace internal

// Logs a value that does not exist yet when the step is planned:
//
//   DeferredProbe probe = DeferredProbe::Of(tag::kOptLearningRate, &rate, 100);  // While planning.
//   probe.Fire(step);  // In each step, once `rate` is computed.
//
// A probe belongs to the logger that is installed when it is made, and may outlive it.
class DeferredProbe {
 public:
  // `source` must outlive the last Fire. Throws an Error if `every_n` is
  // below 1. It is no constructor, since make_unique and emplace would then be the call site.
  template <class T, class Source>
  requires Number<Source> && Fits < ValueTypeOf<T>()
  , Source > static DeferredProbe Of(const Tag<T>& tag, const Source* source, int64_t every_n = 1,
                                     CallSite site = CallSite::Here()) {
    return {tag, source, [](const void* erased) { return Scalar(*static_cast<const Source*>(erased)); },
            every_n, site};
  }

  // Does the same for a tag of logger/dynamic.h.
  template <Number Source>
  static DeferredProbe OfKey(const TagInfo& tag, const Source* source, int64_t every_n, CallSite site) {
    return {tag, source, [](const void* erased) { return Scalar(*static_cast<const Source*>(erased)); },
            every_n, site};
  }

  DeferredProbe(DeferredProbe&&) = default;
  DeferredProbe& operator=(DeferredProbe&& other) noexcept;
  ~DeferredProbe();

  // It is false under the null logger and in a round that lacks the tag: leave the probe out of the plan.
  bool active() const { return ring_ != nullptr; }

  // Records the value if `step` is a multiple of every_n. Never waits, locks or allocates: a full ring
  // drops the value, which the log and the close report then state. Call it from one thread at a time. In a
  // forked child, and under LogOptions::write_through, it writes the value itself.
  void Fire(int64_t step) {
    if (active() && step % every_n_ == 0) Publish(step);
  }

 private:
  using Read = Scalar (*)(const void*);

  DeferredProbe(const TagInfo& tag, const void* source, Read read, int64_t every_n, CallSite site);
  void Publish(int64_t step);

  const void* source_;
  Read read_;
  int64_t every_n_;
  std::shared_ptr<internal::HostRing> ring_;
};

}  // namespace mlcomply
