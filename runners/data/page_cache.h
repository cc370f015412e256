#pragma once

#include <string>

namespace mlcomply::runners {

// Has the kernel drop the file from its page cache, without reading it. False if that failed, or
// cannot work because the file system lives in memory.
bool EvictFromPageCache(const std::string& path);

}  // namespace mlcomply::runners
