#include "compliance/submission/assembly.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/status.h"
#include "base/text/strings.h"

namespace mlcomply::compliance {

std::string QuoteLeftOut(const std::vector<LeftOut>& left_out) {
  const auto nearest = std::ranges::max_element(left_out, {}, &LeftOut::reason);
  return nearest == left_out.end() ? "" : fmt::format(" ({}: {})", nearest->path, nearest->cause);
}

bool IsValidSystemName(const std::string& name) {
  constexpr size_t kMaxBytes = 200;
  const auto fits = [](char c) {
    return (c > ' ' || (c & 0x80) != 0) && !Contains("\x7F/\\[]{}*?", {&c, 1});
  };
  return !name.empty() && name.size() <= kMaxBytes && !name.starts_with('.') &&
         std::ranges::all_of(name, fits);
}

void ValidateDestination(const std::string& folder, const std::string& system) {
  if (folder.empty() || (PathExists(folder) && !IsFolder(folder)))
    throw Error(fmt::format("'{}' is no folder; give --out the organisation's folder, new or not", folder));
  if (!system.empty() && !IsValidSystemName(system))
    throw Error(
        fmt::format("a system cannot be called '{}'; give --system a name without spaces, slashes, brackets, "
                    "wildcards or a leading dot",
                    system));
}

bool CopyIfMissing(const std::string& from, const std::string& to) {
  if (PathExists(to)) return false;
  RequireRegularFile(from);
  NewFile file(to);
  ReadPieces(from, [&](std::string_view piece) {
    file.Write(piece);
    return true;
  });
  file.Publish();
  return true;
}

}  // namespace mlcomply::compliance
