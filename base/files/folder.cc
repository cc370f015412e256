#include "base/files/folder.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/files/file_error.h"
#include "base/files/file_reader.h"

namespace mlcomply {

namespace fs = std::filesystem;

bool ComesBefore(const std::string& a, const std::string& b) {
  // Paths share long beginnings, on which strverscmp is slow. It must see a number from its first digit.
  constexpr size_t kStep = 8;
  size_t same = 0;
  while (same + kStep <= std::min(a.size(), b.size()) && std::memcmp(&a[same], &b[same], kStep) == 0)
    same += kStep;
  while (same > 0 && a[same - 1] >= '0' && a[same - 1] <= '9') --same;
  return strverscmp(&a[same], &b[same]) < 0;
}

std::vector<std::string> ListFolder(const std::string& path) {
  std::vector<std::string> names;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
      names.push_back(entry.path().filename());
  } catch (const fs::filesystem_error& error) {
    throw FileError(path,
                    "cannot list it: " + error.code().message() + "; check the path and its permissions");
  }
  std::ranges::sort(names, ComesBefore);
  return names;
}

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool PathExists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void RequireRegularFile(const std::string& path) {
  if (std::error_code ignored; fs::is_other(path, ignored)) throw FileError(path, "it is no regular file");
}

std::string ReadRawBeginning(const std::string& path, size_t most) {
  std::string bytes;
  ReadRawPieces(path, [&](std::string_view piece) {
    return (bytes += piece.substr(0, most - bytes.size())).size() < most;
  });
  return bytes;
}

std::string NameOf(const std::string& path) {
  // Nearly every path ends with a plain name, and normalising one takes longer than opening its file.
  std::string last = path.substr(path.rfind('/') + 1);
  if (!last.empty() && last != "." && last != "..") return last;
  return (fs::absolute(path) / "").lexically_normal().parent_path().filename();
}

}  // namespace mlcomply
