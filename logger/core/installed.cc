#include "logger/core/installed.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "logger/core/logger.h"

namespace mlcomply::internal {
namespace {

struct Process {
  Process();

  std::mutex mutex;
  std::vector<Logger*> loggers;  // The last is the current one.
  std::vector<ThreadState*> threads;
  pthread_key_t thread_exit{};
};

// It is never destroyed: other threads may log while the process exits.
Process& TheProcess() {
  static auto* process = new Process;
  return *process;
}

// A key's destructor runs after those of thread_local objects, which may therefore log.
void ForgetThread(void* erased) {
  const std::unique_ptr<ThreadState> thread(static_cast<ThreadState*>(erased));
  this_thread_state = nullptr;
  fast_path.permitted_epoch = 0;
  if (thread->queue) thread->queue->abandoned = true;
  const std::scoped_lock lock(TheProcess().mutex);
  std::erase(TheProcess().threads, thread.get());
}

// exit() does not unwind the stack, so it closes no guard.
void FlushAtExit() {
  if (inside_sink) return;
  const std::scoped_lock lock(TheProcess().mutex);
  for (Logger* logger : TheProcess().loggers) {
    if (Logger* own = logger->forked() ? logger->in_child() : logger) own->StopQueueing();
  }
}

bool Membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

// Makes every thread's stores visible to this one.
void FenceAllThreads() {
  // A filter on system calls may have come since the registration. No store stays unseen for as long as this.
  if (kernel_fences && !Membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

void AfterForkInChild() {
  Process& process = TheProcess();
  ++forks;
  RevokeFastPaths();
  for (Logger* logger : process.loggers) logger->MarkForked();
  std::erase_if(process.threads, [](const ThreadState* thread) { return thread != this_thread_state; });
  process.mutex.unlock();
}

Process::Process() {
  if (pthread_key_create(&thread_exit, ForgetThread) != 0 || std::atexit(FlushAtExit) != 0 ||
      std::at_quick_exit(FlushAtExit) != 0 ||
      pthread_atfork([] { TheProcess().mutex.lock(); }, [] { TheProcess().mutex.unlock(); },
                     AfterForkInChild) != 0) {
    throw Error("cannot start the logger: the process has no room for its thread key and exit handlers");
  }
  kernel_fences = Membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

}  // namespace

ThreadState& RegisterThisThread() {
  Process& process = TheProcess();
  auto thread = std::make_unique<ThreadState>();
  const std::scoped_lock lock(process.mutex);
  process.threads.push_back(thread.get());
  pthread_setspecific(process.thread_exit, thread.get());
  this_thread_state = thread.release();
  return *this_thread_state;
}

void Install(Logger& logger) {
  Process& process = TheProcess();
  const std::scoped_lock lock(process.mutex);
  // The outer logger may write to the same place, where its queued records belong first.
  if (!process.loggers.empty() && !process.loggers.back()->forked()) process.loggers.back()->Flush();
  process.loggers.push_back(&logger);
  current_logger = &logger;
  RevokeFastPaths();
}

void Uninstall(Logger& logger) {
  Process& process = TheProcess();
  std::unique_lock lock(process.mutex);
  std::erase(process.loggers, &logger);
  current_logger = process.loggers.empty() ? nullptr : process.loggers.back();
  RevokeFastPaths();
  FenceAllThreads();
  for (const ThreadState* thread : process.threads) {
    while (thread->pushing) std::this_thread::yield();
  }
  while (std::ranges::any_of(process.threads,
                             [&](const ThreadState* thread) { return thread->announced == &logger; })) {
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    lock.lock();
  }
}

Status FailedCall(const char* cause) noexcept {
  return Status::Failure(std::string("a record was not logged: ") + cause);
}

Status CallInsideSink() noexcept {
  return FailedCall("a sink must not log, and neither must a signal handler");
}

Status FailWithException(Logger* logger) noexcept {
  Status failure;
  try {
    throw;
  } catch (const std::exception& error) {
    failure = FailedCall(error.what());
  } catch (...) {
    failure = FailedCall("copying its value threw an unknown exception");
  }
  if (logger != nullptr) return logger->Fail(failure.message());
  Notify(failure.message());
  return failure;
}

Logger& InThisProcess(Logger& logger) { return logger.forked() ? logger.InChild() : logger; }

}  // namespace mlcomply::internal
