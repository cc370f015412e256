#include "runners/data/page_cache.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace mlcomply::runners {
namespace {

// Pages that another process has mapped stay. Linux shows that only to a user who owns the file or
// may write to it; to the others it reports every page as cached.
bool IsSeenInCache(int file, const std::string& path) {
  struct stat info {};
  if (fstat(file, &info) != 0 || (info.st_uid != geteuid() && access(path.c_str(), W_OK) != 0)) return false;
  void* mapping = mmap(nullptr, info.st_size, PROT_READ, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED) return false;
  std::vector<unsigned char> pages(info.st_size / sysconf(_SC_PAGESIZE) + 1);
  const bool known = mincore(mapping, info.st_size, pages.data()) == 0;
  munmap(mapping, info.st_size);
  return known && std::ranges::any_of(pages, [](unsigned char page) { return (page & 1) != 0; });
}

}  // namespace

bool EvictFromPageCache(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  struct statfs system {};
  const bool on_disk =
      fstatfs(file, &system) == 0 && system.f_type != TMPFS_MAGIC && system.f_type != RAMFS_MAGIC;
  // Pages that are not yet written back would stay. Unlike fdatasync, this costs nothing for a million clean
  // files.
  sync_file_range(file, 0, 0,
                  SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
  const bool evicted =
      on_disk && posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0 && !IsSeenInCache(file, path);
  close(file);
  return evicted;
}

}  // namespace mlcomply::runners
