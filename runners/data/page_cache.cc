#include "runners/data/page_cache.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace mlcomply::runners {

bool EvictFromPageCache(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  struct statfs system {};
  const bool on_disk =
      fstatfs(file, &system) == 0 && system.f_type != TMPFS_MAGIC && system.f_type != RAMFS_MAGIC;
  // Pages that are not yet written back would stay.
  fdatasync(file);
  const bool evicted = on_disk && posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0;
  close(file);
  return evicted;
}

}  // namespace mlcomply::runners
