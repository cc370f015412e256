// The C interface on a machine with two GPUs, and on one whose GPU our kernels were not built for.
#include <dlpack/dlpack.h>

#include <array>
#include <filesystem>
#include <thread>

#include "bindings/c/python.h"
#include "tests/gpu/simulator/simulator.h"
#include "tests/logger/recording.h"

namespace mlcomply::testing {
namespace {

// GPU 1 holds the number 2.5 and a stream. Another thread has set them up, so it is not current.
struct SecondGpu {
  SecondGpu() {
    simulator::devices().count = 2;
    std::thread([this] {
      const float on_host = 2.5;
      cudaSetDevice(1);
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      cudaMalloc(&tensor.data, sizeof on_host);
      cudaMemcpyAsync(tensor.data, &on_host, sizeof on_host, cudaMemcpyDefault, stream);
      cudaStreamSynchronize(stream);
    }).join();
    simulator::devices().selected.clear();
  }
  SecondGpu(const SecondGpu&) = delete;
  SecondGpu& operator=(const SecondGpu&) = delete;
  ~SecondGpu() {
    cudaStreamDestroy(stream);
    cudaFree(tensor.data);
    simulator::devices() = {};
  }

  static bool CallerIsUndisturbed() {
    int current = -1;
    cudaGetDevice(&current);
    return current == 0 && !simulator::devices().selected.contains(0);
  }

  cudaStream_t stream = nullptr;
  DLTensor tensor{nullptr, {kDLCUDA, 1}, 0, {kDLFloat, 32, 1}, nullptr, nullptr, 0};
};

BOOST_FIXTURE_TEST_SUITE(c_devices_test, SecondGpu)

BOOST_AUTO_TEST_CASE(AValueOnAnotherGpuIsLogged) {
  Recording log;
  const mlcomply_site* site = nullptr;
  BOOST_REQUIRE(mlcomply_site_of(&site, "value", MLCOMPLY_HERE) == MLCOMPLY_OK);
  BOOST_TEST(mlcomply_log_device(site, tensor.data, MLCOMPLY_REAL, 32, 1, stream, 7, 1) == MLCOMPLY_OK);
  BOOST_TEST(log.guard.Close().ok());
  BOOST_REQUIRE(log.sink->events().size() == 1U);
  BOOST_TEST(ToJson(log.sink->events()[0].value) == "2.5");
  BOOST_TEST(CallerIsUndisturbed());
}

BOOST_AUTO_TEST_CASE(ATensorOnAnotherGpuIsSummarisedAndDumped) {
  const std::string events = ScratchPath("events");
  mlcomply_summaries* summaries = nullptr;
  BOOST_REQUIRE(mlcomply_summaries_open(events.c_str(), &summaries) == MLCOMPLY_OK);
  BOOST_TEST(mlcomply_summaries_scalar(summaries, "the_scalar", &tensor, stream, 0) == MLCOMPLY_OK);
  BOOST_TEST(mlcomply_summaries_histogram(summaries, "the_histogram", &tensor, stream, 0) == MLCOMPLY_OK);
  BOOST_TEST(mlcomply_summaries_close(summaries) == MLCOMPLY_OK);
  EXPECT_CONTAINS(ReadFile(std::filesystem::directory_iterator(events)->path()), "the_histogram");

  const std::string folder = ScratchPath("dump");
  mlcomply_dump* dump = nullptr;
  BOOST_REQUIRE(mlcomply_dump_open(folder.c_str(), nullptr, &dump) == MLCOMPLY_OK);
  DLTensor on_first = tensor;
  on_first.device.device_id = 0;
  const std::array<const void*, 2> tensors{&tensor, &on_first};
  const char* origin = R"({"name": "y", "inputs": ["x"]})";
  BOOST_TEST(mlcomply_dump_record(dump, origin, tensors.data(), 2, stream) == MLCOMPLY_ERROR);
  EXPECT_CONTAINS(mlcomply_last_error(), "several GPUs");
  BOOST_TEST(mlcomply_dump_record(dump, origin, tensors.data(), 1, stream) == MLCOMPLY_OK);
  BOOST_TEST(mlcomply_dump_close(dump) == MLCOMPLY_OK);
  EXPECT_CONTAINS(ReadFile(folder + "/operators.txt"), "values: [2.5]");
  BOOST_TEST(CallerIsUndisturbed());
}

BOOST_AUTO_TEST_CASE(AskingWhetherAGpuCanBeUsedFailsNoLog) {
  Recording log;
  BOOST_TEST(mlcomply_python_check_device(1) == MLCOMPLY_OK);
  BOOST_TEST(mlcomply_python_check_device(2) == MLCOMPLY_ERROR);
  simulator::devices().run_our_kernels = false;
  BOOST_TEST(mlcomply_python_check_device(1) == MLCOMPLY_ERROR);
  EXPECT_CONTAINS(mlcomply_last_error(), "launch the log's kernel");
  BOOST_TEST(log.guard.Close().ok());
  BOOST_TEST(CallerIsUndisturbed());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
