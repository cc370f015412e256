#include <array>
#include <atomic>
#include <optional>
#include <thread>

#include "logger/core/logger.h"
#include "logger/deferred/probe.h"
#include "logger/deferred/ring_protocol.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

// Stands for a device that never finishes, and notes how many seconds it was given each time.
class HungDevice : public internal::DeferredSource {
 public:
  static std::shared_ptr<HungDevice> AddToLogger() {
    auto device = std::make_shared<HungDevice>();
    internal::WithLogger([&](internal::Logger& logger, internal::ThreadState&) {
      logger.AddSource(device);
      return Status();
    });
    return device;
  }

  internal::RingView view() override { return {&slot_, 1, &counters_}; }
  internal::DeferredSite site(uint32_t /*index*/) const override { return {}; }
  std::string name() const override { return "a device"; }
  Status WaitForPending(std::chrono::milliseconds limit) override {
    waits.push_back(std::to_string(limit.count() / 1000));
    return Status::Failure("the device hangs");
  }

  Strings waits;

 private:
  internal::RingSlot slot_{};
  internal::RingCounters counters_{};
};

BOOST_AUTO_TEST_SUITE(deferred_test)

BOOST_AUTO_TEST_CASE(AHungDeviceIsWaitedForOnceAndBrieflyAfterAFailure) {
  for (const auto& [status, seconds] : {std::pair("aborted", "60"), {"success", "600"}}) {
    Recording log;
    const auto device = HungDevice::AddToLogger();
    EXPECT_CONTAINS(Log(tag::kRunStop, {{"status", status}}).message(), "the device hangs");
    Log(tag::kTrainLoss, 0.5, Step{1});
    BOOST_TEST(!log.guard.Close().ok());
    BOOST_TEST(log.keys() == "run_stop train_loss");
    BOOST_TEST(Joined(device->waits) == seconds);
  }
  std::shared_ptr<HungDevice> device;
  ErrorOf([&] {
    const Recording log;
    device = HungDevice::AddToLogger();
    throw Error("a rank has died");
  });
  BOOST_TEST(Joined(device->waits) == "60");
}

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

BOOST_AUTO_TEST_CASE(TheRingDeliversWholeRecordsInOrderFromSeveralProducers) {
  using namespace internal;
  constexpr uint64_t kRecords = 100000;
  constexpr uint32_t kProducers = 3;
  std::array<RingSlot, 7> slots{};
  RingCounters counters{};
  RingCursor cursor{};
  const RingView ring{slots.data(), slots.size(), &counters};
  std::atomic<uint32_t> done{0};
  std::vector<std::thread> producers;
  producers.reserve(kProducers);
  for (uint32_t site = 0; site < kProducers; ++site) {
    producers.emplace_back([&, site] {
      for (uint64_t i = 1; i <= kRecords; ++i) {
        Publish(ring, cursor, {static_cast<int64_t>(i), 3 * i + site, ~i, 1, site});
        if (i % 8 == 0) std::this_thread::yield();
      }
      ++done;
    });
  }
  uint64_t whole = 0;
  std::array<int64_t, kProducers> previous{};
  for (bool last_pass = false; !last_pass; std::this_thread::yield()) {
    last_pass = done == kProducers;
    for (RingRecord record{}; Consume(ring, record); previous.at(record.site) = record.step) {
      const auto step = static_cast<uint64_t>(record.step);
      if (record.step > previous.at(record.site) && record.time == 3 * step + record.site &&
          record.bits == ~step)
        ++whole;
    }
  }
  for (std::thread& producer : producers) producer.join();
  BOOST_TEST(whole >= slots.size());
  BOOST_TEST(whole + counters.dropped == kProducers * kRecords);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
