// Chooses what goes into an archive.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "compliance/submission/assembly.h"

namespace mlcomply::compliance {

struct Member {
  bool operator==(const Member&) const = default;

  std::string name;  // It is the path from the archive's base on.
  unsigned mode;
  // Any change to a file shows in one of these. They are 0 for a folder.
  uint64_t inode = 0;
  int64_t size = 0;
  int64_t changed_ns = 0;
};

struct Members {
  std::vector<Member> taken{};
  std::vector<LeftOut> left_out{};
};

// Lists the folders `tops` of `base` with all below them, but for what is private by its name and is not
// among the paths `cleared`. Throws an Error for what cannot be listed.
Members ListMembers(const std::filesystem::path& base, const std::vector<std::string>& tops,
                    const std::vector<std::string>& cleared);

// Throws an Error for a link that would lead nowhere once the archive is unpacked. With `bare_links`, only
// the links that an audit follows count.
void RefuseLinksOut(const std::filesystem::path& base, const Members& members, bool bare_links);

// Throws an Error that names each file with a key, a token or the password in it, unless it is among
// `cleared`. Returns the names of those that could not be searched, such as a zip archive.
std::vector<std::string> RefuseSecrets(const std::filesystem::path& base, const Members& members,
                                       const std::string& password, const std::vector<std::string>& cleared,
                                       int jobs);

}  // namespace mlcomply::compliance
