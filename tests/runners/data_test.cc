#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "runners/data/data_set.h"
#include "runners/data/idx.h"
#include "runners/data/page_cache.h"
#include "tests/runners/made_up_data.h"

namespace mlcomply::testing {
namespace {

using namespace runners;

std::string Gzipped(const std::string& bytes) {
  const std::string path = ScratchPath("packed.gz");
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return ReadFile(path);
}

std::string ErrorWith(const std::string& name, const std::string& bytes) {
  const std::string folder = MakeEasyData(4, 2);
  WriteFile(folder + "/" + name, bytes);
  std::string message = ErrorOf([&] { FashionMnist(folder)->Load(); });
  EXPECT_CONTAINS(message, folder + "/" + name);
  EXPECT_CONTAINS(message, "--data_dir");
  return message;
}

BOOST_AUTO_TEST_SUITE(data_test)

BOOST_AUTO_TEST_CASE(DebiansDataSetIsRead) {
  const auto data = FashionMnist(kFashionMnistFolder);
  const Splits splits = data->Load();
  BOOST_TEST((splits.train.count == 60000 && splits.eval.count == 10000));
  BOOST_TEST(std::count(splits.eval.labels, splits.eval.labels + 10000, 9) == 1000);
}

BOOST_AUTO_TEST_CASE(AWrongFileIsNamedWithItsCause) {
  const std::string labels = "t10k-labels-idx1-ubyte";
  EXPECT_CONTAINS(ErrorWith(labels, ""), "ends inside its header");
  EXPECT_CONTAINS(ErrorWith(labels, "<html>Not found</html>"), "not an IDX file");
  EXPECT_CONTAINS(ErrorWith(labels, IdxBytes({2}, "\1")), "it has 1 of its 2 values");
  EXPECT_CONTAINS(ErrorWith(labels, IdxBytes({2}, "\1\1\1")), "more than the 2 values");
  EXPECT_CONTAINS(ErrorWith(labels, IdxBytes({3}, "\1\1\1")), "each of the 2 images");
  EXPECT_CONTAINS(ErrorWith(labels, IdxBytes({2}, "\1\12")), "label 2 is 10");
  EXPECT_CONTAINS(ErrorWith(labels, IdxBytes({~0U, ~0U, ~0U}, "")), "limit of 1 GiB");
  EXPECT_CONTAINS(ErrorWith("train-images-idx3-ubyte", IdxBytes({2}, "\1\1")), "not 28x28 images");
  EXPECT_CONTAINS(ErrorOf([] { FashionMnist("nowhere"); }),
                  "nowhere/train-images-idx3-ubyte.gz: there is no such file");
}

BOOST_AUTO_TEST_CASE(AnyArrayIsReadWholeAndNoPartOfItIs) {
  const std::string path = ScratchPath("array");
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<uint32_t> dims(1 + Draw(seed, 0) % 3, 1 + Draw(seed, 1) % 4);
    std::string values(static_cast<size_t>(std::pow(dims[0], dims.size())), 0);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<char>(Draw(seed, i));
    for (const std::string& bytes : {IdxBytes(dims, values), Gzipped(IdxBytes(dims, values))}) {
      WriteFile(path, bytes);
      const IdxArray array = ReadIdx(path);
      BOOST_REQUIRE(std::string(array.values.begin(), array.values.end()) == values &&
                    array.dims.size() == dims.size());
      for (size_t kept = 0; kept < bytes.size(); ++kept) {
        WriteFile(path, bytes.substr(0, kept));
        BOOST_REQUIRE_MESSAGE(ErrorOf([&] { ReadIdx(path); }).starts_with(path),
                              kept << " of " << bytes.size());
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(AnEvictionIsClaimedOnlyIfThePagesAreGone) {
  constexpr size_t kBytes = 1 << 20;
  const std::string path = ScratchPath("cached");
  WriteFile(path, std::string(kBytes, 'x'));
  const bool claimed = EvictFromPageCache(path);
  const int file = open(path.c_str(), O_RDONLY);
  void* mapping = mmap(nullptr, kBytes, PROT_READ, MAP_SHARED, file, 0);
  std::vector<unsigned char> resident(kBytes / 4096);
  BOOST_REQUIRE(mincore(mapping, kBytes, resident.data()) == 0);
  BOOST_TEST(claimed == (std::ranges::count(resident, 1) == 0));
  BOOST_TEST(*static_cast<const char*>(mapping) == 'x');
  BOOST_TEST(!EvictFromPageCache(path));
  munmap(mapping, kBytes);
  close(file);
  BOOST_TEST(!EvictFromPageCache(path + ".missing"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
