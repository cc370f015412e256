#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <random>

#include "base/text/strings.h"
#include "compliance/live/cluster/slurm.h"

namespace mlcomply::testing {
namespace {

std::string QueueLine(std::string_view task, std::string_view state, std::string_view output) {
  return ReplaceAll(
      fmt::format("12|10|{0}|{1}|1|768|5|me|node1.site|train|/w|{2}|{2}|9|0|\n", task, state, output), "|",
      "\x1f");
}

std::string OutputsOf(std::string_view task, std::string_view state, std::string_view pattern) {
  std::string text;
  const std::vector<compliance::SlurmJob> jobs = compliance::ParseQueue(QueueLine(task, state, pattern));
  for (const auto& [path, is_own] : jobs.at(0).outputs) text += path + (is_own ? " own" : " shared");
  return text;
}

BOOST_AUTO_TEST_CASE(AnOutputsPatternIsExpandedAsSlurmDoes) {
  BOOST_TEST(OutputsOf("N/A", "RUNNING", "/w/slurm-12.out") == "/w/slurm-12.out own");
  BOOST_TEST(OutputsOf("2", "RUNNING", "/w/slurm-12.out") == "/w/slurm-10_2.out own");
  BOOST_TEST(OutputsOf("N/A", "RUNNING", "%x-%u-%N-%4j%%") == "/w/train-me-node1-0012% own");
  BOOST_TEST(OutputsOf("2", "RUNNING", "/o/%A.out") == "/o/10.out shared");
  BOOST_TEST(OutputsOf("2", "PENDING", "/o/%j.out") == "");
  BOOST_TEST(OutputsOf("N/A", "RUNNING", "/o/\\%j") == "/o/%j shared");
}

BOOST_AUTO_TEST_CASE(AJobHasItsStateAndItsStatus) {
  const compliance::SlurmJob failed = compliance::ParseQueue(QueueLine("2", "FAILED", "/o")).at(0);
  BOOST_TEST((failed.id == "10_2" && failed.state == compliance::SlurmJob::State::kEnded &&
              failed.exit_status == 3));
  BOOST_TEST((compliance::ParseQueue(QueueLine("2", "COMPLETING", "/o")).at(0).state ==
              compliance::SlurmJob::State::kRunning));
  BOOST_TEST(compliance::ParseSubmission("A site's banner\nSubmitted batch job 7 on cluster c\n")->second ==
             "c");
  BOOST_TEST(compliance::ParseSubmission("7;c\n")->first == "7");
  BOOST_TEST(!compliance::ParseSubmission("Submitted batch job 7"));
}

// An id goes to scancel, so it must never be anything else.
BOOST_AUTO_TEST_CASE(AnyListingGivesOnlyPlainIds) {
  std::mt19937 random(1);
  const std::string alphabet = "%\x1f\n\\jAa09-_ ";
  int jobs = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string line = QueueLine("2", "RUNNING", "%3j-%A_%a");
    for (int edit = 0; edit < 2; ++edit) line[random() % line.size()] = alphabet[random() % alphabet.size()];
    for (const compliance::SlurmJob& job : compliance::ParseQueue(line)) {
      ++jobs;
      BOOST_REQUIRE(IsDigit(job.id.at(0)) && job.id.find_first_not_of("0123456789_") == std::string::npos);
    }
  }
  BOOST_TEST(jobs > 100);
}

}  // namespace
}  // namespace mlcomply::testing
