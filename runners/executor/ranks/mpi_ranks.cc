// The one door to MPI. Every wait polls or has a watchdog, so that it can end when a rank has died and the
// launcher lets the rest live.
#include "runners/executor/ranks/mpi_ranks.h"

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <fmt/format.h>
#include <mpi/mpi.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

#include "base/status.h"
#include "base/text/strings.h"
#include "runners/executor/ranks/watchdog.h"

namespace mlcomply::runners {
namespace {

void Check(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(
      fmt::format("the ranks cannot reach each other: {}; look at the other ranks' output", text.data()));
}

// SLURM_NTASKS would also be set in a batch script that starts one process.
int LaunchedRanks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* text = std::getenv(name)) return ParseNumber<int>(text).value_or(1);
  }
  return 1;
}

// torchrun and its like start processes that MPI cannot join, and each would train alone.
void RefuseOtherLaunchers(int launched) {
  const char* text = std::getenv("WORLD_SIZE");
  const int64_t world_size = text == nullptr ? 1 : ParseNumber<int64_t>(text).value_or(1);
  if (world_size <= 1 || world_size == launched) return;
  throw Error(
      fmt::format("WORLD_SIZE is {0}, but mpirun or srun has not started {0} ranks, and only they can "
                  "be joined; start the job with mpirun -n {0}, or unset WORLD_SIZE",
                  world_size));
}

// Without PMIx, Open MPI ends the process inside MPI_Init, and advises the user to rebuild it.
void RequirePmixUnderSrun() {
#ifdef OPEN_MPI
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (!is_set("SLURM_STEP_NUM_TASKS") || is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMIX_RANK")) return;
  if (!is_set("PMI_SIZE")) {
    throw Error(
        "srun has started the ranks without PMIx, so MPI cannot join them; use srun --mpi=pmix, or mpirun");
  }
  // Some builds of Open MPI 4 can use PMI-2, so it is tried.
  if (const char* task = std::getenv("SLURM_PROCID"); task == nullptr || ParseNumber<int>(task) == 0)
    std::fputs("mlcomply-run: srun offers PMI-2; if MPI fails to start, use srun --mpi=pmix\n", stderr);
#endif
}

// Ranks that the launcher has not bound to cores of their own divide them.
void FindPlaceOnHost(Ranks::Place& place) {
  MPI_Comm host = MPI_COMM_NULL;
  int neighbours = 0;
  Check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place.rank, MPI_INFO_NULL, &host));
  Check(MPI_Comm_rank(host, &place.rank_on_host));
  Check(MPI_Comm_size(host, &neighbours));
  cpu_set_t own{};
  sched_getaffinity(0, sizeof(own), &own);
  std::vector<cpu_set_t> all(neighbours);
  Check(MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, host));
  Check(MPI_Comm_free(&host));
  const auto sharing =
      std::ranges::count_if(all, [&](const cpu_set_t& other) { return CPU_EQUAL(&own, &other); });
  place.cores = std::max(place.cores / static_cast<int>(sharing), 1);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test.
class MpiRanks : public Ranks {
 public:
  using Ranks::Ranks;
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() override {
    const Watchdog watchdog(place().timeout_seconds, DescribeSilence());
    MPI_Finalize();
  }

  int64_t Sum(int64_t own) override { return Reduce(own, MPI_SUM); }
  int64_t Max(int64_t own) override { return Reduce(own, MPI_MAX); }

  void Broadcast(std::span<std::byte> bytes) override {
    Await(
        MPI_Ibcast(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, MPI_COMM_WORLD, NewRequest()));
  }

  std::string Gather(std::string own) override {
    const auto length = static_cast<int>(own.size());
    std::vector<int> lengths(size());
    Await(MPI_Igather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, MPI_COMM_WORLD, NewRequest()));
    std::vector<int> starts(size());
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string all(starts.back() + lengths.back(), 0);
    Await(MPI_Igatherv(own.data(), length, MPI_BYTE, all.data(), lengths.data(), starts.data(), MPI_BYTE, 0,
                       MPI_COMM_WORLD, NewRequest()));
    return all;
  }

  void StartSum(std::span<float> values) override {
    Check(MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_FLOAT, MPI_SUM,
                         MPI_COMM_WORLD, NewRequest()));
  }

  void Advance() override {
    int done = 0;
    Check(MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE));
    if (done != 0) requests_.clear();
  }

  void FinishSums() override {
    const auto start = std::chrono::steady_clock::now();
    for (Advance(); !requests_.empty(); Advance()) {
      ThrowIfTimedOut(start);
      const bool recent = std::chrono::steady_clock::now() - start < std::chrono::seconds(2);
      recent ? std::this_thread::yield() : std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }

  void ExpectAbort() override { alarm(60); }
  void Abort(int status) override {
    ExpectAbort();
    MPI_Abort(MPI_COMM_WORLD, status);
  }

 private:
  MPI_Request* NewRequest() { return &requests_.emplace_back(); }

  void Await(int started) {
    Check(started);
    FinishSums();
  }

  int64_t Reduce(int64_t value, MPI_Op operation) {
    Await(MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, operation, MPI_COMM_WORLD, NewRequest()));
    return value;
  }

  std::vector<MPI_Request> requests_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

std::unique_ptr<Ranks> JoinJob(double timeout_seconds) {
  Ranks::Place place{.timeout_seconds = timeout_seconds};
  const int launched = LaunchedRanks();
  RefuseOtherLaunchers(launched);
  if (launched <= 1) return std::make_unique<Ranks>(place);
  RequirePmixUnderSrun();
  const Watchdog watchdog(timeout_seconds, Ranks(place).DescribeSilence());
  int provided = 0;
  Check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  Check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  Check(MPI_Comm_rank(MPI_COMM_WORLD, &place.rank));
  Check(MPI_Comm_size(MPI_COMM_WORLD, &place.size));
  if (place.size != launched) {
    MPI_Finalize();
    throw Error(
        fmt::format("{} processes were started, but MPI joins {}; use srun --mpi=pmix, or the mpirun of the "
                    "MPI that this program was built with",
                    launched, place.size));
  }
  FindPlaceOnHost(place);
  return std::make_unique<MpiRanks>(place);
}

}  // namespace mlcomply::runners
