#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "tests/logger/recording.h"

namespace {

// If it is set, it runs in place of each sync, and returns that call's errno or 0.
std::function<int()> on_sync;

}  // namespace

// This takes the place of the C library's function in the test's program.
extern "C" int fdatasync(int fildes) {
  if (!on_sync) return static_cast<int>(syscall(SYS_fdatasync, fildes));
  errno = on_sync();
  return errno == 0 ? 0 : -1;
}

namespace mlcomply::testing {
namespace {

void LogSeedTo(const std::string& path, IfExists if_exists = IfExists::kFail) {
  const ScopedLogger guard(true, "bert", {.file = path, .if_exists = if_exists});
  Log(tag::kSeed, 7);
}

bool HoldsOnlyWholeRecords(const std::string& text) {
  const size_t lines = CountOf(text, "\n");
  return text.ends_with("}}\n") && CountOf(text, "}}\n") == lines && CountOf(text, ":::MLLOG {") == lines;
}

class CallbackSink : public Sink {
 public:
  explicit CallbackSink(std::function<Status()> callback) : callback_(std::move(callback)) {}
  Status Write(const Event& /*event*/, std::string_view /*line*/) override { return callback_(); }

 private:
  std::function<Status()> callback_;
};

BOOST_AUTO_TEST_SUITE(sinks_test)

BOOST_AUTO_TEST_CASE(StandardOutputIsTheDefaultAndKeepsItsOrderWithTheHost) {
  const Exit exit = Child([] {
                      const ScopedLogger guard(true, "bert");
                      std::puts("before");
                      return Log(tag::kSeed, 7).ok() ? 0 : 1;
                    }).Wait();
  BOOST_TEST(exit.out.starts_with("before\n:::MLLOG {"));
}

BOOST_AUTO_TEST_CASE(RecordsDoNotCutTheHostsLines) {
  const Exit exit = Child([] {
                      const ScopedLogger guard(true, "bert", {.write_through = false});
                      for (int step = 0; step < 20000; ++step) {
                        std::printf("the host prints step %d\n", step);
                        Log(tag::kTrainLoss, 0.5, Step{step});
                      }
                      return 0;
                    }).Wait();
  BOOST_TEST(CountOf(exit.out, "\n:::MLLOG") == 20000U);
}

BOOST_AUTO_TEST_CASE(AnExistingFileIsTouchedOnlyWhenAsked) {
  const std::string path = ScratchPath("run.log");
  WriteFile(path, "earlier, cut off");
  EXPECT_CONTAINS(ErrorOf([&] { LogSeedTo(path); }), path + " already exists");
  BOOST_TEST(ReadFile(path) == "earlier, cut off");
  LogSeedTo(path, IfExists::kAppend);
  BOOST_TEST(ReadFile(path).starts_with("earlier, cut off\n:::MLLOG {"));
  LogSeedTo(path, IfExists::kOverwrite);
  BOOST_TEST(HoldsOnlyWholeRecords(ReadFile(path)));
  EXPECT_CONTAINS(ErrorOf([&] { LogSeedTo(path + "/inside"); }), "Not a directory");
}

BOOST_AUTO_TEST_CASE(AFullDiskIsReportedToImmediateAndPerStepCalls) {
  ScopedLogger guard(true, "bert", {.file = "/dev/full"});
  EXPECT_CONTAINS(Log(tag::kSeed, 7).message(), "/dev/full: No space left on device");
  BOOST_TEST(Eventually([] { return !Log(tag::kTrainLoss, 1).ok(); }));
  BOOST_TEST(Eventually([] { return !LogStatus().ok(); }));
  BOOST_TEST(!guard.Close().ok());
}

BOOST_AUTO_TEST_CASE(RecordsThatFoundNoRoomFollowWhenThereIsRoomAgain) {
  const std::string path = ScratchPath("run.log");
  const Exit exit = Child([&] {
                      rlimit limit{1000, RLIM_INFINITY};
                      setrlimit(RLIMIT_FSIZE, &limit);
                      const ScopedLogger guard(true, "bert", {.file = path});
                      Status status;
                      for (int i = 0; i < 20; ++i) status = Log(tag::kSeed, i);
                      // The writer's retries lengthen the file for a moment.
                      if (status.ok() || !Eventually([&] { return HoldsOnlyWholeRecords(ReadFile(path)); }))
                        return 1;
                      limit.rlim_cur = RLIM_INFINITY;
                      return setrlimit(RLIMIT_FSIZE, &limit);
                    }).Wait();
  BOOST_TEST(exit.status == 0);
  BOOST_TEST(HoldsOnlyWholeRecords(ReadFile(path)));
  BOOST_TEST(CountOf(ReadFile(path), "\n") == 20U);
}

BOOST_AUTO_TEST_CASE(AClosedPipeIsReportedAndDoesNotEndTheProcess) {
  const Exit exit = Child([] {
                      std::array<int, 2> ends{};
                      if (pipe(ends.data()) != 0) return 2;
                      close(ends[0]);
                      dup2(ends[1], STDOUT_FILENO);
                      const ScopedLogger guard(true, "bert");
                      return Log(tag::kSeed, 7).ok() ? 1 : 0;
                    }).Wait();
  BOOST_TEST(exit.status == 0);
  EXPECT_CONTAINS(exit.err, "standard output: Broken pipe");
}

BOOST_AUTO_TEST_CASE(AfterKillTheFileHoldsWholeLinesAndEveryLifecycleRecord) {
  for (int epochs = 1; epochs < 30; epochs += 7) {
    const std::string path = ScratchPath("run.log");
    const Exit exit = Child([&] {
                        const ScopedLogger guard(true, "bert", {.file = path, .write_through = false});
                        for (int epoch = 1; epoch <= epochs; ++epoch) {
                          for (int step = 0; step < 100; ++step) Log(tag::kTrainLoss, 0.5, Step{step});
                          Log(tag::kEpochStop, {{"epoch_num", epoch}});
                        }
                        Log(tag::kTrainLoss, 0.5);
                        return raise(SIGKILL);
                      }).Wait();
    BOOST_TEST(exit.status == 128 + SIGKILL);
    BOOST_TEST(HoldsOnlyWholeRecords(ReadFile(path)));
    BOOST_TEST(CountOf(ReadFile(path), "epoch_stop") == static_cast<size_t>(epochs));
  }
}

BOOST_AUTO_TEST_CASE(RunStopSyncsTheFileWithEveryRecordInIt) {
  const std::string path = ScratchPath("run.log");
  ScopedLogger guard(true, "bert", {.file = path});
  std::vector<size_t> synced_lines;
  int error = 0;
  on_sync = [&] {
    synced_lines.push_back(CountOf(ReadFile(path), "\n"));
    return error;
  };
  Log(tag::kRunStart);
  Log(tag::kTrainLoss, 0.5, Step{1});
  BOOST_TEST(Log(tag::kRunStop, {{"status", "success"}}).ok());
  BOOST_TEST(synced_lines == std::vector<size_t>{3});
  error = EINVAL;
  BOOST_TEST(Log(tag::kRunStop).ok());
  error = EIO;
  EXPECT_CONTAINS(Log(tag::kRunStop).message(), path + ": Input/output error");
  on_sync = nullptr;
  BOOST_TEST(!guard.Close().ok());
}

BOOST_AUTO_TEST_CASE(ASinkThatThrowsOrLogsFailsTheCallAndSparesTheOtherSinks) {
  const auto recording = std::make_shared<RecordingSink>();
  const auto with = [&](const std::function<Status()>& callback) {
    const ScopedLogger guard(true, "bert", {.sinks = {std::make_shared<CallbackSink>(callback), recording}});
    return Log(tag::kSeed, 7).message();
  };
  EXPECT_CONTAINS(with([]() -> Status { throw Error("broken"); }), "a sink failed: broken");
  EXPECT_CONTAINS(with([] { return Log(tag::kSeed, 8); }), "a sink must not log");
  BOOST_TEST(Joined(recording->keys()) == "seed seed");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
