#include "compliance/live/launch/relay.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>

namespace mlcomply::compliance {
namespace {

constexpr size_t kPieceBytes = 256 << 10;

// The real terminal will turn line feeds into its own line ends, so this one must not.
std::pair<Descriptor, Descriptor> OpenTerminal(int like) {
  Descriptor master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "open a terminal for the command");
  unlockpt(master.number());
  Descriptor slave(open(ptsname(master.number()), O_RDWR | O_NOCTTY | O_CLOEXEC),
                   "open a terminal for the command");
  if (termios settings{}; tcgetattr(like, &settings) == 0) {
    settings.c_oflag &= ~OPOST;
    tcsetattr(slave.number(), TCSANOW, &settings);
  }
  return {std::move(master), std::move(slave)};
}

}  // namespace

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EAGAIN && errno != EINTR) return false;
    if (pollfd writable{descriptor, POLLOUT, 0}; count < 0) poll(&writable, 1, -1);
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

bool OutputsAreOne() {
  struct stat out {};
  struct stat error {};
  return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 && out.st_dev == error.st_dev &&
         out.st_ino == error.st_ino;
}

Relay::Relay(int destination, Spool& spool)
    : destination_(destination), spool_(spool), scanner_([this](const MarkedLine& line) {
        Spool::Append(Spool::Kind::kLine, destination_, line, frames_);
      }) {
  std::tie(exit_, entrance_) = isatty(destination) != 0 ? OpenTerminal(destination) : Descriptor::Pipe();
  fcntl(exit_.number(), F_SETPIPE_SZ, 2 * kPieceBytes);
  CopyWindowSize();
}

void Relay::CopyWindowSize() const {
  if (winsize size{}; ioctl(destination_, TIOCGWINSZ, &size) == 0) ioctl(exit_.number(), TIOCSWINSZ, &size);
}

size_t Relay::CopyPiece(std::string& buffer) {
  const ssize_t count = read(exit_.number(), buffer.data(), buffer.size());
  const std::lock_guard lock(mutex_);
  const std::string_view bytes(buffer.data(), std::max<ssize_t>(count, 0));
  const int fault = WriteAll(destination_, bytes) ? 0 : errno;
  // The command learns of a reader that has gone just as it would without the relay.
  if (count <= 0 || fault == EPIPE) exit_.Close();
  lost_ = lost_ || (fault != 0 && fault != EPIPE);
  count > 0 ? scanner_.Feed(bytes) : scanner_.Finish();
  if (count > 0) in_line_ = !bytes.ends_with('\n');
  if ((fault != 0 || scanner_.oversized_line() != 0) && !std::exchange(damaged_, true)) {
    const std::string cause = fault != 0
                                  ? "it could not be written: " + std::generic_category().message(fault)
                                  : "it has a record of over 16 MiB";
    Spool::Append(Spool::Kind::kDamage, destination_, {cause, 0, true}, frames_);
  }
  spool_.Write(frames_);
  frames_.clear();
  return exit_.number() < 0 ? 0 : bytes.size();
}

void Relay::Copy(int stop) {
  std::string buffer(kPieceBytes, 0);
  // After the stop, no more can be waiting than the pipe holds.
  for (auto left = static_cast<int64_t>(2 * kPieceBytes); left > 0;) {
    std::array<pollfd, 2> ready = {{{exit_.number(), POLLIN, 0}, {stop, POLLIN, 0}}};
    if (poll(ready.data(), ready.size(), -1) < 0) continue;
    const size_t count = ready[0].revents != 0 ? CopyPiece(buffer) : 0;
    if (count == 0) return;
    if (ready[1].revents != 0) left -= static_cast<int64_t>(count);
  }
}

void Relay::Detach() {
  if (exit_.number() < 0 || fork() != 0) return;
  close(STDIN_FILENO);
  close(destination_ == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO);
  std::string buffer(kPieceBytes, 0);
  for (ssize_t count = 0; (count = read(exit_.number(), buffer.data(), buffer.size())) > 0;) {
    if (!WriteAll(destination_, {buffer.data(), static_cast<size_t>(count)}) && errno == EPIPE) break;
  }
  _exit(0);
}

bool Relay::Interject(std::string_view message, bool patient) {
  const std::lock_guard lock(mutex_);
  if (in_line_ && exit_.number() >= 0 &&
      (patient || scanner_.unfinished().find(':') != std::string_view::npos))
    return false;
  WriteAll(STDERR_FILENO,
           std::exchange(in_line_, false) ? "\n" + std::string(message) : std::string(message));
  return true;
}

}  // namespace mlcomply::compliance
