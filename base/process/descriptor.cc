#include "base/process/descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "base/status.h"

namespace mlcomply {

int OrThrow(int result, const std::string& action) {
  if (result < 0) throw Error("cannot " + action + ": " + std::generic_category().message(errno));
  return result;
}

// It moves above the descriptors that a program is given, so that giving one cannot close another.
Descriptor::Descriptor(int number, const std::string& action) {
  OrThrow(number, action);
  number_ = fcntl(number, F_DUPFD_CLOEXEC, 4);
  const int cause = errno;
  close(number);
  errno = cause;
  OrThrow(number_, action);
}

Descriptor Descriptor::Open(const std::string& path) {
  const std::string action = "read " + path;
  return {open(path.c_str(), O_RDONLY | O_CLOEXEC), action};
}

Descriptor Descriptor::InMemory(std::string_view content) {
  const std::string action = "make a file in memory";
  Descriptor file(memfd_create("mlcomply", MFD_CLOEXEC), action);
  if (pwrite(file.number_, content.data(), content.size(), 0) != std::ssize(content)) OrThrow(-1, action);
  return file;
}

std::pair<Descriptor, Descriptor> Descriptor::Pipe() {
  const std::string action = "make a pipe";
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) OrThrow(-1, action);
  return {Descriptor(ends[0], action), Descriptor(ends[1], action)};
}

void Descriptor::Close() {
  if (number_ >= 0) close(std::exchange(number_, -1));
}

std::string Descriptor::Content() const {
  std::string content;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = pread(number_, piece.data(), piece.size(), std::ssize(content))) > 0;)
    content.append(piece.data(), size);
  return content;
}

}  // namespace mlcomply
