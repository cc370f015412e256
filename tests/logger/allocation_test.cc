#include <cstdlib>
#include <new>

#include "logger/helpers.h"
#include "logger/scoped_logger.h"
#include "tests/support/support.h"

namespace {
thread_local size_t allocations = 0;
}  // namespace

void* operator new(size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

namespace mlcomply::testing {
namespace {

BOOST_AUTO_TEST_SUITE(allocation_test)

BOOST_AUTO_TEST_CASE(TheNullLoggerAllocatesNothing) {
  const std::vector<int> boundaries = {30, 60, 80};
  const size_t before = allocations;
  Log(tag::kOptName, "a name that is too long for the small-string buffer");
  Log(tag::kRunStop, {{"status", "a text that is too long for the small-string buffer"}});
  Log(tag::kOptLearningRateDecayBoundaryEpochs, boundaries);
  Log(tag::kTrackedStats, {{"throughput", 1.5}}, {{"step", 3}});
  LogConv2d({224, 224, 3}, {112, 112, 64}, 2, 2, 64, "truncated_normal", false);
  LogEvalAccuracy(0.5, 10, 10, 10);
  const size_t made = allocations - before;
  BOOST_TEST(made == 0U);
}

BOOST_AUTO_TEST_CASE(APerStepCallAllocatesOnlyItsThreadsQueue) {
  const ScopedLogger guard(true, "bert", {.file = "/dev/null"});
  const size_t at_start = allocations;
  Log(tag::kTrainLoss, 0.5, Step{0});
  const size_t after_first = allocations;
  for (int step = 1; step < 1000; ++step) Log(tag::kTrainLoss, 0.5, Step{step});
  const size_t later = allocations - after_first;
  BOOST_TEST(after_first > at_start);
  BOOST_TEST(later == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
