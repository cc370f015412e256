#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

namespace fs = std::filesystem;

std::string NamesBeside(const std::string& path) { return Joined(ListFolder(fs::path(path).parent_path())); }

BOOST_AUTO_TEST_SUITE(files_test)

BOOST_AUTO_TEST_CASE(ANewFileShowsOnlyOnceItIsPublished) {
  const std::string path = ScratchPath("new/table.csv");
  NewFile(path).Write("dropped");
  BOOST_TEST(NamesBeside(path) == "");
  NewFile file(path);
  file.Write("whole");
  BOOST_TEST(!fs::exists(path));
  file.Publish();
  BOOST_TEST(ReadFile(path) == "whole");
  BOOST_TEST(NamesBeside(path) == "table.csv");
}

BOOST_AUTO_TEST_CASE(AFileThatAppearsMeanwhileIsNotOverwritten) {
  const std::string path = ScratchPath("table.csv");
  const std::string error = ErrorOf([&] {
    NewFile file(path);
    WriteFile(path, "another's");
    file.Publish();
  });
  EXPECT_CONTAINS(error, "it exists, and is not overwritten");
  BOOST_TEST(ReadFile(path) == "another's");
  BOOST_TEST(NamesBeside(path) == "table.csv");
}

BOOST_AUTO_TEST_CASE(AReplacedFileKeepsItsModeAndItsLinks) {
  const std::string path = ScratchPath("table.csv");
  const std::string link = ScratchPath("link.csv");
  WriteFile(path, "earlier");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, link);
  ReplaceFile(link, "later");
  BOOST_TEST(ReadFile(path) == "later");
  BOOST_CHECK(fs::is_symlink(link) &&
              fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  const std::string pipe = ScratchPath("pipe.csv");
  BOOST_REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  ReplaceFile(pipe, "text");
  std::string received(4, 0);
  BOOST_CHECK(read(reader, received.data(), received.size()) == 4 && received == "text" && fs::is_fifo(pipe));
  close(reader);
}

BOOST_AUTO_TEST_CASE(AWriteThatFailsOrIsKilledLeavesTheEarlierFile) {
  const std::string path = ScratchPath("table.csv");
  WriteFile(path, "earlier");
  const Child limited([&] {
    const rlimit limit{100, 100};
    setrlimit(RLIMIT_FSIZE, &limit);
    return static_cast<int>(
        CountOf(ErrorOf([&] { ReplaceFile(path, std::string(1000, 'x')); }), "File too large"));
  });
  BOOST_TEST(limited.Wait().status == 1);
  const Child killed([&] {
    RemoveDraftOnSignals();
    NewFile file(path, NewFile::Existing::kReplace);
    file.Write("half");
    return raise(SIGTERM);
  });
  BOOST_TEST(killed.Wait().status == 128 + SIGTERM);
  BOOST_TEST(ReadFile(path) == "earlier");
  BOOST_TEST(NamesBeside(path) == "table.csv");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
