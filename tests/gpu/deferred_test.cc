#include <cuda_bf16.h>
#include <unistd.h>

#include <chrono>
#include <optional>
#include <thread>

#include "bindings/c/mlcomply.h"
#include "logger/cuda/device_ring.h"
#include "logger/cuda/log_deferred.h"
#include "runners/backends/cuda/context.h"
#include "tests/gpu/test_kernels.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

using runners::cuda::CapturedGraph;
using runners::cuda::Context;

constexpr Tag<double> kValue{"value", Delivery::kPerStep};

double WallMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

// A stream with a counter on the device.
struct Counter {
  // Its kernel is loaded now, since loading can wait for the device.
  Counter() {
    context.Seconds([&] { context.Launch(1, Increment{context.Allocate<float>(1)}); });
  }

  void StepAndLog(int64_t every_n = 1, CallSite site = CallSite::Here()) {
    context.Launch(1, Increment{value});
    LogDeferred(kValue, value, context.stream(), every_n, nullptr, site).ThrowIfFailed();
  }

  void Wait() {
    context.Seconds([] {});
  }

  Context context;
  float* value = context.Allocate<float>(1);
};

// "step=value" for each deferred record, and the key of any other.
std::string Summary(const RecordingSink& sink) {
  Strings parts;
  for (const Event& event : sink.events()) {
    parts.push_back(event.deferred ? ToJson(*event.metadata.Find("step_num")) + "=" + ToJson(event.value)
                                   : event.key);
  }
  return Joined(parts);
}

BOOST_AUTO_TEST_SUITE(deferred_test)

BOOST_AUTO_TEST_CASE(EveryScalarTypeIsRead) {
  Context context;
  Recording log;
  const auto upload_and_log = [&](auto value) {
    auto* on_device = context.Allocate<decltype(value)>(1);
    context.Upload(on_device, &value, sizeof(value));
    BOOST_TEST(LogDeferred(kValue, on_device, context.stream()).message() == "");
  };
  upload_and_log(0.1F);
  upload_and_log(0.1 + 0.2);
  upload_and_log(__float2half(-1.5F));
  upload_and_log(__float2bfloat16(INFINITY));
  upload_and_log(int8_t{-3});
  upload_and_log(uint16_t{65535});
  upload_and_log(int32_t{-70000});
  upload_and_log(UINT64_MAX);
  BOOST_TEST(log.guard.Close().ok());
  BOOST_TEST(Summary(*log.sink) ==
             "0=0.1 1=0.30000000000000004 2=-1.5 3=Infinity 4=-3 5=65535 6=-70000 7=18446744073709551615");
}

BOOST_AUTO_TEST_CASE(TheCallReturnsWhileTheStreamIsHeldAndRunStopFollowsItsValue) {
  Counter counter;
  auto* flags = static_cast<Hold::Flags*>(counter.context.AllocateMapped(sizeof(Hold::Flags)));
  const Recording log;
  BOOST_TEST(PrepareDeferred().message() == "");
  counter.context.Launch(1, Hold{flags});
  counter.StepAndLog();
  Log(tag::kEpochStop);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  BOOST_TEST(log.keys() == "epoch_stop");
  const double released_at = WallMs();
  internal::StoreRelease(flags->released, 1);
  Log(tag::kRunStop);
  BOOST_TEST(internal::LoadAcquire(flags->timed_out) == 0U);
  BOOST_REQUIRE_EQUAL(Summary(*log.sink), "epoch_stop 0=1.0 run_stop");
  const std::vector<Event> events = log.sink->events();
  BOOST_TEST(events[1].time_ms >= released_at - 25);
  BOOST_TEST(events[1].time_ms <= events[2].time_ms);
}

BOOST_AUTO_TEST_CASE(TheWaitForAHeldDeviceEndsAtItsLimit) {
  Context context;
  auto* flags = static_cast<Hold::Flags*>(context.AllocateMapped(sizeof(Hold::Flags)));
  internal::DeviceRing ring(0, 4);
  context.Launch(1, Hold{flags});
  EXPECT_CONTAINS(ring.WaitForPending(std::chrono::milliseconds(100)).message(),
                  "deferred values may be lost: GPU 0 did not finish its work");
  internal::StoreRelease(flags->released, 1);
  BOOST_TEST(ring.WaitForPending(std::chrono::minutes(1)).message() == "");
  BOOST_TEST(internal::LoadAcquire(flags->timed_out) == 0U);
}

// The GPU keeps writing to the pages that it was given. If a child sees the parent's store, no page was
// copied.
BOOST_AUTO_TEST_CASE(AForkLeavesTheRingInItsPages) {
  internal::DeviceRing ring(0, 4);
  uint64_t& word = ring.view().counters->consumed;
  const Child child(
      [&]() -> int { _exit(Eventually([&] { return internal::LoadAcquire(word) == 1; }) ? 0 : 1); });
  internal::StoreRelease(word, 1);
  BOOST_TEST(child.Wait().status == 0);
}

BOOST_AUTO_TEST_CASE(EachReplayRecordsANewValueStepAndTime) {
  Counter counter;
  const Recording log;
  const CapturedGraph graph(counter.context.stream(), [&] { counter.StepAndLog(2); });
  for (int replay = 0; replay < 5; ++replay) {
    graph.Launch();
    counter.Wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  Log(tag::kRunStop);
  BOOST_REQUIRE_EQUAL(Summary(*log.sink), "0=1.0 2=3.0 4=5.0 run_stop");
  BOOST_TEST(log.sink->events()[2].time_ms - log.sink->events()[0].time_ms > 50);
}

BOOST_AUTO_TEST_CASE(AGraphMayOutliveItsGuardAndOneCapturedWithoutALoggerNeverLogs) {
  Counter counter;
  const CapturedGraph silent(counter.context.stream(), [&] { counter.StepAndLog(); });
  std::optional<CapturedGraph> stale;
  {
    const ScopedLogger guard(true, "bert", {.file = "/dev/null", .ring_slots = 2});
    stale.emplace(counter.context.stream(), [&] { counter.StepAndLog(); });
  }
  Recording next;
  for (int replay = 0; replay < 5; ++replay) {
    silent.Launch();
    stale->Launch();
  }
  counter.StepAndLog();
  BOOST_TEST(next.guard.Close().ok());
  BOOST_TEST(Summary(*next.sink) == "0=11.0");
}

BOOST_AUTO_TEST_CASE(SeveralStreamsLogAtOnce) {
  std::array<Counter, 4> counters;
  Recording log;
  for (int step = 0; step < 500; ++step) {
    for (int stream = 0; stream < 4; ++stream) counters[stream].StepAndLog(1, {"stream", stream});
  }
  BOOST_TEST(log.guard.Close().ok());
  std::array<int, 4> in_order{};
  for (const Event& event : log.sink->events()) {
    int& next = in_order.at(event.line);
    if (*event.metadata.Find("step_num") == Value(next) && event.value == Value(next + 1)) ++next;
  }
  BOOST_TEST(std::ranges::count(in_order, 500) == 4);
}

BOOST_AUTO_TEST_CASE(AFullRingDoesNotStallTheStreamAndItsLossFailsTheRun) {
  Counter counter;
  const auto sink = std::make_shared<RecordingSink>();
  ScopedLogger guard(true, "bert", {.sinks = {sink}, .ring_slots = 4});
  const CapturedGraph graph(counter.context.stream(), [&] {
    for (int i = 0; i < 1000; ++i) counter.StepAndLog();
  });
  graph.Launch();
  EXPECT_CONTAINS(Log(tag::kRunStop).message(), "lost deferred values of GPU");
  const CloseReport report = guard.Close();
  BOOST_TEST(!report.ok());
  BOOST_TEST(CountOf(Summary(*sink), "=") + report.dropped == 1000U);
  EXPECT_CONTAINS(Summary(*sink), "deferred_values_dropped");
  BOOST_TEST(sink->keys().back() == "run_stop");
}

BOOST_AUTO_TEST_CASE(ABadCallFailsTheLog) {
  Counter counter;
  Recording log;
  EXPECT_CONTAINS(LogDeferred(kValue, counter.value, counter.context.stream(), 0).message(), "every_n");
  EXPECT_CONTAINS(LogDeferred(kValue, static_cast<float*>(nullptr), counter.context.stream()).message(),
                  "null");
  const float on_host = 1;
  EXPECT_CONTAINS(LogDeferred(kValue, &on_host, counter.context.stream()).message(), "host memory");
  BOOST_TEST(!log.guard.Close().ok());
}

BOOST_AUTO_TEST_CASE(TheCInterfaceTakesTheStepFromTheHost) {
  Counter counter;
  const Recording log;
  const mlcomply_site* site = nullptr;
  BOOST_REQUIRE(mlcomply_site_of(&site, "value", MLCOMPLY_HERE) == MLCOMPLY_OK);
  for (const int64_t step : {10, 11, 12, -1}) {
    counter.context.Launch(1, Increment{counter.value});
    BOOST_TEST(mlcomply_log_device(site, counter.value, MLCOMPLY_REAL, 32, 0, counter.context.stream(), step,
                                   2) == MLCOMPLY_OK);
  }
  BOOST_TEST(mlcomply_log_device(site, counter.value, MLCOMPLY_REAL, 8, 0, nullptr, 0, 1) == MLCOMPLY_ERROR);
  counter.Wait();
  FlushLog();
  Strings seen;
  for (const Event& event : log.sink->events())
    seen.push_back(ToJson(*event.metadata.Find("step_num")) + ":" + ToJson(event.value));
  BOOST_TEST(Joined(seen) == "10:1.0 12:3.0 0:4.0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
