#include "compliance/training/log/run_splitter.h"

#include "tests/compliance/sample_submission.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

// Returns the numbers of the lines at which the later runs begin. Each line must be passed on once, in order.
std::vector<int64_t> StartsOfRuns(const Strings& lines) {
  std::vector<int64_t> starts;
  Strings passed;
  RunSplitter splitter(
      [&](const MarkedLine& first) {
        BOOST_REQUIRE(first.number == std::ssize(passed) + 1);
        starts.push_back(first.number);
      },
      [&](const MarkedLine& line) { passed.emplace_back(line.text); });
  int64_t number = 0;
  for (const std::string& line : lines) splitter.Accept({std::string(line), ++number, true});
  splitter.Finish();
  BOOST_REQUIRE(passed == lines);
  return starts;
}

BOOST_AUTO_TEST_SUITE(run_splitter_test)

BOOST_AUTO_TEST_CASE(EachLaunchIsOneRunWhereverItDiesAndHoweverManyRanksLog) {
  RandomInput random(21);
  for (int i = 0; i < 200; ++i) {
    Strings lines;
    std::vector<int64_t> expected;
    const size_t ranks = 1 + random.Below(3);
    for (int run = 0, runs = 1 + static_cast<int>(random.Below(4)); run < runs; ++run) {
      if (run > 0) expected.push_back(std::ssize(lines) + 1);
      SampleLog log = SampleSubmission::Run(run, 10);
      const auto started = static_cast<size_t>(&log["run_start"] - log.events.data()) + 1;
      if (random.Below(2) == 0) log.events.resize(started + random.Below(log.events.size() - started));
      for (const std::string& line : SplitLines(log.Text())) lines.insert(lines.end(), ranks, line);
    }
    BOOST_REQUIRE_MESSAGE(StartsOfRuns(lines) == expected, Joined(lines, "\n"));
  }
}

BOOST_AUTO_TEST_CASE(NoOrderOfRecordsLosesALine) {
  RandomInput random(22);
  const Strings records =
      SplitLines(SampleSubmission::Run(0, 10, 1).Text() + SampleSubmission::Run(1, 10, 1).Text() +
                 SampleLog::MaskRcnnV05().Text());
  size_t splits = 0;
  for (int i = 0; i < 300; ++i) {
    Strings lines(random.Below(80));
    for (std::string& line : lines) {
      line = records[random.Below(records.size())];
      if (random.Below(10) == 0) line = random.Damaged(line);
    }
    splits += StartsOfRuns(lines).size();
  }
  BOOST_TEST(splits > 20U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
