#include "compliance/reader/file_reader.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <vector>

#include "logger/status.h"

namespace mlcomply::compliance {

void ReadPieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
  const auto unreadable = [&] {
    return Error(path + ": cannot read it: " + std::generic_category().message(errno) +
                 "; check the path and its permissions");
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw unreadable();
  std::vector<char> piece(size_t{128} << 10);
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    if (!take({piece.data(), static_cast<size_t>(size)})) return;
  }
  int code = Z_OK;
  gzerror(file.get(), &code);
  if (code == Z_ERRNO) throw unreadable();
  if (code != Z_OK) throw Error(path + ": its gzip data is cut off or damaged; copy or pack the log again");
}

}  // namespace mlcomply::compliance
