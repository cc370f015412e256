#include <array>
#include <atomic>
#include <optional>
#include <thread>

#include "logger/deferred/probe.h"
#include "logger/deferred/ring_protocol.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

BOOST_AUTO_TEST_SUITE(deferred_test)

BOOST_AUTO_TEST_CASE(AProbeLogsTheValueOfEveryNthStepBeforeRunStop) {
  const Recording log("resnet50_v1.5");
  float rate = 0;
  DeferredProbe probe = DeferredProbe::Of(tag::kOptLearningRate, &rate, 2);
  for (int step = 0; step < 4; ++step) {
    rate = 0.0019F * static_cast<float>(step) / 2;
    probe.Fire(step);
  }
  Log(tag::kRunStop);
  BOOST_TEST(log.tails() == R"(opt_learning_rate : { "deferred": true, "value": 0.0 }
opt_learning_rate : { "deferred": true, "value": 0.0019 }
run_stop
)");
  BOOST_TEST(log.sink->events()[0].file == __FILE__);
}

BOOST_AUTO_TEST_CASE(LaterRoundsGetTheStepAndAProbeMayEndFirst) {
  const Recording log;
  const int64_t samples = -7;
  DeferredProbe::Of(tag::kTrainedSamples, &samples).Fire(41);
  BOOST_TEST(log.keys() == "trained_samples");
  EXPECT_CONTAINS(log.sink->lines()[0], R"("value": -7,)");
  EXPECT_CONTAINS(log.sink->lines()[0], R"("step_num": 41})");
}

BOOST_AUTO_TEST_CASE(AProbeIsInactiveWithoutALoggerOrATagAndMayOutliveItsGuard) {
  const double loss = 1;
  DeferredProbe probe = DeferredProbe::Of(tag::kTrainLoss, &loss);
  BOOST_TEST(!probe.active());
  {
    const Recording old("resnet");
    BOOST_TEST(!DeferredProbe::Of(tag::kTrainLoss, &loss).active());
    probe = DeferredProbe::Of(tag::kOptLearningRate, &loss);
    BOOST_TEST(probe.active());
  }
  const Recording next;
  probe.Fire(0);
  BOOST_TEST(next.keys() == "");
  EXPECT_CONTAINS(ErrorOf([&] { DeferredProbe::Of(tag::kTrainLoss, &loss, 0); }), "at least 1");
}

BOOST_AUTO_TEST_CASE(AFullRingCountsItsLossInTheLogAndTheReport) {
  const auto sink = std::make_shared<RecordingSink>();
  ScopedLogger guard(true, "bert", {.sinks = {sink}, .ring_slots = 4});
  const float loss = 1;
  DeferredProbe probe = DeferredProbe::Of(tag::kTrainLoss, &loss);
  for (int step = 0; step < 100000; ++step) probe.Fire(step);
  const CloseReport report = guard.Close();
  uint64_t written = 0;
  uint64_t declared = 0;
  for (const Event& event : sink->events()) {
    event.deferred ? ++written : declared += *event.value.Find("count")->As<int64_t>();
  }
  EXPECT_CONTAINS(report.status.message(), "ring_slots above 4");
  BOOST_TEST(declared == report.dropped);
  BOOST_TEST(written + declared == 100000U);
}

BOOST_AUTO_TEST_CASE(TheRingDeliversWholeRecordsInOrderBetweenThreads) {
  using namespace internal;
  constexpr int64_t kRecords = 300000;
  std::array<RingSlot, 7> slots{};
  RingCounters counters{};
  const RingView ring{slots.data(), slots.size(), &counters};
  std::atomic<bool> done{false};
  std::thread producer([&] {
    RingCursor cursor{};
    for (int64_t i = 0; i < kRecords; ++i)
      Publish(ring, cursor, {i, 3 * static_cast<uint64_t>(i), ~static_cast<uint64_t>(i), 1});
    done = true;
  });
  uint64_t whole = 0;
  int64_t previous = -1;
  for (bool last_round = false; !last_round;) {
    last_round = done;
    for (RingRecord record{}; Consume(ring, record); previous = record.step) {
      const auto step = static_cast<uint64_t>(record.step);
      if (record.step > previous && record.ticks == 3 * step && record.bits == ~step) ++whole;
    }
  }
  producer.join();
  BOOST_TEST(whole >= slots.size());
  BOOST_TEST(whole + counters.dropped == static_cast<uint64_t>(kRecords));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
