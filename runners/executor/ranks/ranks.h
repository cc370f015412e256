#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

namespace mlcomply::runners {

// The processes that train one model. This class itself is a process that is alone.
//
// All ranks make the same calls in the same order. A call throws an Error when another rank does not answer.
class Ranks {
 public:
  struct Place {
    int rank = 0;
    int size = 1;
    int rank_on_host = 0;
    int cores = CountCores();  // This is the rank's share of the host's cores.
    double timeout_seconds = 600;
  };

  explicit Ranks(Place place) : place_(place) {}
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  static Ranks& Alone();

  const Place& place() const { return place_; }
  int rank() const { return place_.rank; }
  int size() const { return place_.size; }

  virtual bool exchanges() const { return size() > 1; }

  virtual int64_t Sum(int64_t own) { return own; }
  virtual int64_t Max(int64_t own) { return own; }
  void Barrier() { Max(0); }
  // Everyone gets rank 0's.
  virtual void Broadcast(std::span<std::byte> /*bytes*/) {}
  // Rank 0 gets those of all ranks, in order.
  virtual std::string Gather(std::string own) { return own; }

  // The sum replaces the values, some time before FinishSums returns. Advance helps it along, and never
  // waits.
  virtual void StartSum(std::span<float> /*values*/) {}
  virtual void Advance() {}
  virtual void FinishSums() {}

  // Call it after a failure. If there are others, this process is killed unless Abort follows within a
  // minute.
  virtual void ExpectAbort() {}

  // Ends every process of the job, if there are others.
  virtual void Abort(int /*status*/) {}

  // Throws an Error if a wait that began at `start` has outlasted the timeout.
  void ThrowIfTimedOut(std::chrono::steady_clock::time_point start) const;

  // Returns that Error's message.
  std::string DescribeSilence() const;

 private:
  static int CountCores();

  const Place place_;
};

}  // namespace mlcomply::runners
