#include "logger/process.h"

#include <pthread.h>

#include <fstream>
#include <sstream>
#include <string>

namespace mlcomply::internal {
namespace {

bool forked_since_loading = false;
[[maybe_unused]] const int kForkHandler =
    pthread_atfork(nullptr, nullptr, [] { forked_since_loading = true; });

}  // namespace

BlockedSignals::BlockedSignals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &earlier_mask_);
}

BlockedSignals::~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

// Only the kernel knows of a fork before the library was loaded, and under an emulator it does not say.
bool IsForkedChild() {
  if (forked_since_loading) return true;
  constexpr unsigned kForkedWithoutExec = 0x40;  // PF_FORKNOEXEC
  std::string stat;
  std::getline(std::ifstream("/proc/self/stat"), stat, '\0');
  // The flags are the seventh field after the program's name, which may itself hold any character.
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  std::string skipped;
  for (int field = 0; field < 6; ++field) fields >> skipped;
  unsigned flags = 0;
  fields >> flags;
  return (flags & kForkedWithoutExec) != 0;
}

// It is never destroyed: a logger may still be writing while the process exits.
std::mutex& RegistryMutex() {
  static std::mutex* const mutex = [] {
    const auto unlock = [] { RegistryMutex().unlock(); };
    pthread_atfork([] { RegistryMutex().lock(); }, unlock, unlock);
    return new std::mutex;
  }();
  return *mutex;
}

}  // namespace mlcomply::internal
