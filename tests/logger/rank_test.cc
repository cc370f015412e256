#include "logger/rank.h"

#include <cstdlib>
#include <map>

#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

using Variables = std::map<std::string, int>;

int RankUnder(const Variables& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), std::to_string(value).c_str(), 1);
  const int rank = Rank();
  for (const auto& [name, value] : variables) unsetenv(name.c_str());
  return rank;
}

// Returns the processes that take themselves for rank 0, in a job of two nodes with four processes each.
std::string RanksZero(const std::function<Variables(int node, int local)>& launch) {
  Strings found;
  for (int process = 0; process < 8; ++process) {
    if (RankUnder(launch(process / 4, process % 4)) == 0) found.push_back(std::to_string(process));
  }
  return Joined(found);
}

Variables Torchrun(int node, int local) {
  return {{"RANK", 4 * node + local}, {"LOCAL_RANK", local}, {"GROUP_RANK", node}, {"LOCAL_WORLD_SIZE", 4}};
}

// The user starts each node's first process, which passes its variables on to the workers.
Variables Lightning(Variables inherited, int local) {
  if (local > 0) inherited["LOCAL_RANK"] = local;
  return inherited;
}

BOOST_AUTO_TEST_SUITE(rank_test)

BOOST_AUTO_TEST_CASE(TorchrunDecidesEvenWhereItOrdersTheNodesOtherwiseThanSlurm) {
  BOOST_TEST(RanksZero(Torchrun) == "0");
  const auto reversed = [](int node, int local) {
    Variables variables = Torchrun(1 - node, local);
    variables.insert({{"SLURM_PROCID", node}, {"NODE_RANK", node}});
    return variables;
  };
  BOOST_TEST(RanksZero(reversed) == "4");
}

BOOST_AUTO_TEST_CASE(SlurmAndMpiHaveOneRankZero) {
  for (const char* name : {"SLURM_PROCID", "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK"}) {
    // Inside a batch script, mpirun's processes inherit the script's SLURM_PROCID.
    const auto launch = [&](int node, int local) {
      return Variables{{name, 4 * node + local}, {"SLURM_PROCID", 0}};
    };
    BOOST_TEST(RanksZero(launch) == "0", name);
  }
}

BOOST_AUTO_TEST_CASE(DeepSpeedsLauncherHasOneRankZero) {
  const auto launch = [](int node, int local) {
    return Variables{{"RANK", 4 * node + local}, {"LOCAL_RANK", local}, {"SLURM_PROCID", 0}};
  };
  BOOST_TEST(RanksZero(launch) == "0");
}

BOOST_AUTO_TEST_CASE(LightningsLauncherHasOneRankZeroWhateverNumbersTheNodes) {
  for (const char* name : {"NODE_RANK", "GROUP_RANK", "RANK", "SLURM_PROCID"})
    BOOST_TEST(RanksZero([&](int node, int local) { return Lightning({{name, node}}, local); }) == "0", name);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
