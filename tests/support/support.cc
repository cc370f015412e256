#include "tests/support/support.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

namespace mlcomply::testing {

std::string ScratchPath(std::string_view name) {
  const char* root = std::getenv("TEST_TMPDIR");
  std::string folder = std::string(root != nullptr ? root : "/tmp") + "/mlcomply-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw Error("cannot create " + folder);
  return folder + "/" + std::string(name);
}

std::string ReadFile(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void WriteFile(const std::string& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

Strings SplitLines(std::string_view text) {
  Strings lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string Joined(const Strings& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

boost::test_tools::assertion_result Contains(std::string_view text, std::string_view part) {
  boost::test_tools::assertion_result result(text.find(part) != std::string_view::npos);
  if (!result) result.message() << "no \"" << part << "\" in: " << text;
  return result;
}

size_t CountOf(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + part.size()))
    ++count;
  return count;
}

void ExpectGolden(const std::string& text, const std::string& path) {
  if (text == ReadFile(path)) return;
  const std::filesystem::path name = std::filesystem::path(path).filename();
  if (const char* outputs = std::getenv("TEST_UNDECLARED_OUTPUTS_DIR")) WriteFile(outputs / name, text);
  BOOST_ERROR("the text differs from " << path << "; compare it with test.outputs/" << name.string()
                                       << " in bazel-testlogs");
}

std::string ErrorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

bool Eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 12000; ++attempt) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

Child::Child(const std::function<int()>& body) {
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw Error("cannot fork");
  if (pid_ != 0) return;
  dup2(creat(out_path_.c_str(), 0600), STDOUT_FILENO);
  dup2(creat(err_path_.c_str(), 0600), STDERR_FILENO);
  for (const int signal : {SIGABRT, SIGSEGV, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  try {
    _exit(body());
  } catch (...) {
    _exit(99);
  }
}

Child::Child(const Strings& command)
    : Child([&] {
        std::vector<char*> arguments;
        for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
        arguments.push_back(nullptr);
        return execvp(arguments[0], arguments.data());
      }) {}

Exit Child::Wait() const {
  int status = 0;
  waitpid(pid_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), ReadFile(out_path_),
          ReadFile(err_path_)};
}

}  // namespace mlcomply::testing
