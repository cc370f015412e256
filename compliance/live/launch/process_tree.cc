#include "compliance/live/launch/process_tree.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fcntl.h>
#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <thread>

namespace mlcomply::compliance {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Process {
  pid_t id = 0;
  pid_t parent = 0;
  uint64_t start_time = 0;
};

// Empty if the process has ended, or is another user's.
std::string ReadProcFile(pid_t id, std::string_view name) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", id, name)).rdbuf();
  return text.str();
}

// All but this one and the zombies, oldest first. proc(5) numbers the fields.
std::vector<Process> ListProcesses() {
  std::vector<Process> processes;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    Process process;
    if (!(std::istringstream(entry.path().filename()) >> process.id) || process.id == getpid()) continue;
    const std::string stat = ReadProcFile(process.id, "stat");
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    char state = 0;
    int threads = 0;
    std::string skipped;
    fields >> state >> process.parent;
    for (int field = 5; field < 20; ++field) fields >> skipped;
    fields >> threads >> skipped >> process.start_time;
    if (fields && (state != 'Z' || threads > 1)) processes.push_back(process);
  }
  std::ranges::sort(processes, {}, [](const Process& each) { return std::pair(each.start_time, each.id); });
  return processes;
}

// The entries of a folder such as "fd". None if the process has ended, or is another user's.
std::vector<std::filesystem::path> ListProcFolder(pid_t id, std::string_view name) {
  std::vector<std::filesystem::path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/{}", id, name), error), end;
       !error && entry != end; entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

// It gives the flags with which a link in /proc/PID/fd was opened, or those for reading if it is closed.
int FlagsOf(const std::filesystem::path& link) {
  std::ifstream info(link.parent_path().parent_path() / "fdinfo" / link.filename());
  int flags = O_RDONLY;
  for (std::string word; info >> word;) {
    if (word == "flags:") return info >> std::oct >> flags, flags;
  }
  return flags;
}

std::vector<pid_t> ListDescendants(pid_t root) {
  std::vector<pid_t> found = {root};
  for (size_t i = 0; i < found.size(); ++i) {
    for (const std::filesystem::path& thread : ListProcFolder(found[i], "task")) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) found.push_back(child);
    }
  }
  found.erase(found.begin());
  return found;
}

}  // namespace

ProcessTree::ProcessTree(pid_t root, std::string marker) : root_(root), marker_(std::move(marker)) {
  for (const Process& process : ListProcesses()) {
    if (process.parent == root_) older_children_.emplace(process.id, process.start_time);
  }
}

std::vector<pid_t> ProcessTree::Living() {
  std::vector<pid_t> living;
  // One pass finds all descendants, since no process is older than its parent.
  for (const Process& process : ListProcesses()) {
    const Identity identity(process.id, process.start_time);
    if (process.id == root_ || older_children_.contains(identity)) continue;
    if (members_.contains(identity) || process.parent == root_ ||
        std::ranges::count(living, process.parent) > 0 ||
        ReadProcFile(process.id, "environ").find(marker_) != std::string::npos) {
      members_.insert(identity);
      living.push_back(process.id);
    }
  }
  return living;
}

std::vector<ProcessTree::OpenFile> ProcessTree::WrittenFiles() {
  const bool lists_children = access("/proc/thread-self/children", R_OK) == 0;
  std::vector<OpenFile> files;
  for (const pid_t id : lists_children ? ListDescendants(root_) : Living()) {
    for (const std::filesystem::path& link :
         id == getpid() ? std::vector<std::filesystem::path>() : ListProcFolder(id, "fd")) {
      std::error_code closed;
      std::string path = std::filesystem::read_symlink(link, closed);
      if (path.starts_with('/') && !path.starts_with("/dev/null") && (FlagsOf(link) & O_ACCMODE) != O_RDONLY)
        files.push_back({std::move(path), link, link.filename() == "1" || link.filename() == "2"});
    }
  }
  return files;
}

bool IsAppendedTo(const ProcessTree::OpenFile& file) { return (FlagsOf(file.link) & O_APPEND) != 0; }

std::vector<pid_t> ProcessTree::Stop() {
  std::vector<pid_t> living = Living();
  const std::optional<pid_t> command = living.empty() ? std::nullopt : std::optional(living.front());
  // A `tee` ends by itself once it has saved the last output, and a trap that prints would die without it.
  for (const pid_t id : living) {
    if (ReadProcFile(id, "comm") != "tee\n") kill(id, SIGTERM), kill(id, SIGCONT);
  }
  // A process that holds a GPU can take many seconds to die.
  const auto begin = Clock::now();
  for (auto deadline = begin + 30s; !living.empty() && Clock::now() < deadline + 30s; living = Living()) {
    if (std::ranges::count(living, command) == 0) deadline = std::min(deadline, Clock::now() + 10s);
    for (const pid_t id : living) {
      if (Clock::now() > deadline) kill(id, SIGKILL);
    }
    std::this_thread::sleep_for(20ms);
  }
  return living;
}

}  // namespace mlcomply::compliance
